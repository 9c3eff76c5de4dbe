"""This package opens, saves and recovers the user's work."""

from guiapp.ui.features.files.filing import Filing

__all__ = ["Filing"]
