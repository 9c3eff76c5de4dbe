"""This package implements logistic regression on polynomial terms."""
