"""This package holds the command line, and `guiapp.show`."""
