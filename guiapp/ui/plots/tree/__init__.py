"""This package draws the tree diagram."""
