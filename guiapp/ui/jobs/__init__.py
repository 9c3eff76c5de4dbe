"""This package runs work off the interface thread."""
