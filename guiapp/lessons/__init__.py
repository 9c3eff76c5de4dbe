"""Loads lessons, checks answers and grades hand-ins."""
