"""From events to sessions: page-view rules, robots, splitting and page names."""
