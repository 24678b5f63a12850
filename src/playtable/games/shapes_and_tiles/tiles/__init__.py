"""The 39 tiles, grouped by what they mainly do."""
