"""A plot has pyqtgraph axes around marks that are given in data units and painted in pixels."""
