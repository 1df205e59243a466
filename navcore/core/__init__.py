"""Sessions, counting, statistics, settings, and the small helpers that every layer uses."""
