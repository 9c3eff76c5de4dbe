"""This package holds the user's work: a frozen Document, pure edits, undo, and the analyses that views draw."""
