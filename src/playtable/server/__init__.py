"""Online tables."""
