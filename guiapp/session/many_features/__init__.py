"""This package shows a model of many features: its pictures on the plane, and which features matter."""
