"""The tree diagram."""
