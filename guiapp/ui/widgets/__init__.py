"""This package holds buttons, labels and the controls that edit the document."""
