"""This package is the Bias and variance page."""
