"""Straight lines that are found step by step: by the perceptron's rule, or by gradient descent."""
