"""This package implements AdaBoost on stumps."""
