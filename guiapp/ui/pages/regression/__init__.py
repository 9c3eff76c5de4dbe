"""This package is the Regression page."""

TAKE_COLUMNS = "take_columns_action"
"""This names the window's action that reads a table for this page. The files feature supplies it."""
