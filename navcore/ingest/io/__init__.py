"""Sources, archives, lines and size limits."""
