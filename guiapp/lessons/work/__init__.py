"""This package keeps, merges and grades one student's work."""
