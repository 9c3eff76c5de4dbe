"""This package reads and checks lesson files, and the decks that ship."""
