"""What a balance report says in words, each finding with its evidence and its baseline."""
