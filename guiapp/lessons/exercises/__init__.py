"""This package turns a lesson's steps into one student's exercises."""
