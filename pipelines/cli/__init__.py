"""The `keras-nli` command, one subcommand a module. Each imports TensorFlow only when it runs."""
