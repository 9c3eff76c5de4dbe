"""Opening, saving and recovering the user's work."""

from guiapp.ui.filing.filing import Filing
from guiapp.ui.filing.pair import open_columns

__all__ = ["Filing", "open_columns"]
