"""What surrounds every page, and whose work it shows."""
