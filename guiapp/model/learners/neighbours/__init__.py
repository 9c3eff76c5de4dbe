"""This package implements the vote of the k nearest examples."""
