"""This package records what the rows have been used for, and decides whether an error on them is fair."""
