"""From events to sessions: the page-view rules, sessionizing, and the Sessions type."""
