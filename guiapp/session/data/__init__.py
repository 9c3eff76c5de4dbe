"""This package holds the points, their roles, and the table or world that they came from."""
