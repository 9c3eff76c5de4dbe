"""This package brings a user's tables and learner files into the document."""
