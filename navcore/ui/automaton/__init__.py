"""The Automaton page."""
