"""Flows around a page, routes to a goal, comparisons, and the findings drawn from them."""
