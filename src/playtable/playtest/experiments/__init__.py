"""What a full report does beyond its games: picking players, testing cards and comparing strategies."""
