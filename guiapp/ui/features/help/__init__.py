"""The Help menu opens the glossary, the shortcut sheet and About."""
