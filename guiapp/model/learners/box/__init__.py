"""This package finds the rectangle with the fewest mistakes."""
