"""The Canonical behaviors page."""
