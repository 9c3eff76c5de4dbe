"""This package holds what a deck of scenes needs to know about documents."""
