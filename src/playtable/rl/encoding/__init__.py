"""Working out a game's observation, and the code that fills it in for either engine."""
