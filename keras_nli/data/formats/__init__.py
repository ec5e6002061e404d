"""One file format a module, each read into rows. `detection` chooses among them."""
