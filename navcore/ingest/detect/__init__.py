"""Recognising formats, columns and times."""
