"""Showing a position to one seat: as data, as text and as a picture."""
