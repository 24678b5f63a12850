"""Turning played games into the exact sums from which a balance report is read."""
