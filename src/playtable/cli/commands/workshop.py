"""Commands for starting a game, comparing two versions and tuning options."""
