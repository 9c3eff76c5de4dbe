"""This package writes numbers as text, and reads the numbers that people type."""
