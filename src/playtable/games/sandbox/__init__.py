"""The table for a sheet of cards that has no rules yet."""
