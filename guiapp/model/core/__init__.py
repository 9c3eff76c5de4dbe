"""This package defines what every learner and hypothesis declares, and the defaults that they get."""
