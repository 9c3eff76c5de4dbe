"""This package draws the charts, the plane and the tree diagram."""
