"""The report for a site owner: one HTML file, with no script and no outside request."""
