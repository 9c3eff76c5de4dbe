"""This package lets the user pick and edit outside learners, and asks before their code runs."""
