"""Usability studies: how each task went, where people went wrong, and designs side by side."""
