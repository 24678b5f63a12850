"""The command that runs the online table."""
