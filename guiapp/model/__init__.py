"""The mathematics. Arrays in, immutable values out. No Qt and no files."""
