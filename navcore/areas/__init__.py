"""A site's areas: groups of pages that make a large site readable."""
