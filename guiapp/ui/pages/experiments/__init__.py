"""The parts that the Bounds and Capacity pages share."""
