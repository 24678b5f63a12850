"""Making a game depend on its seed and its actions alone, and refusing rules for which it cannot."""
