"""This package reads and writes the program's own files: sessions, decks and autosaves."""
