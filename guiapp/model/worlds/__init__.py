"""Examples come from worlds, which are distributions with a known truth."""
