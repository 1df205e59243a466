"""Flows around a page, routes to a goal, and comparisons."""
