"""Overfit Lab: why machines can learn, and why they overfit."""

__version__ = "1.0.2"
