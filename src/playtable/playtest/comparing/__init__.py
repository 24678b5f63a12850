"""Two versions of a game, played on the same seeds."""
