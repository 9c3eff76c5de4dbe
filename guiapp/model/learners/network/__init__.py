"""This package implements a small neural network."""
