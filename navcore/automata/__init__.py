"""Probabilistic automata learned by state merging."""
