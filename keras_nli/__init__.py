"""Natural language inference for Keras 3."""
