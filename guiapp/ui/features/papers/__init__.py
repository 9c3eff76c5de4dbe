"""Exam papers and their keys, as PDFs that read well in black and white."""
