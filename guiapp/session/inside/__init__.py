"""This package works out the views of what is inside a fitted learner."""
