"""Files in, one table of events out."""
