"""The Journeys page."""
