"""Exact sums over games, and the estimates that are read from them."""
