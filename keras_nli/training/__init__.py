"""The papers' training recipes, as Keras callbacks."""
