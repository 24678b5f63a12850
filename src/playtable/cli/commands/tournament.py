"""The command that rates bots against each other."""
