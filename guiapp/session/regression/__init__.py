"""The Regression page: its part of the document, in `state`, and the results that follow from it."""
