"""Models in the forms that servers load."""
