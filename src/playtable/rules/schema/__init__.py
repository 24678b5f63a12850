"""The description of a game's state, which every reader of a position shares."""
