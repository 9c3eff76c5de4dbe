"""This package reads and writes the disk safely, and knows the program's own folders."""
