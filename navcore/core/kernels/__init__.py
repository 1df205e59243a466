"""Compiled loops for counting."""
