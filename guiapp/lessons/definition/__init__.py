"""This package defines what a lesson file can say: steps, scenes, conditions and markup."""
