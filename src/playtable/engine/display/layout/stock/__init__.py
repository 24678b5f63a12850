"""Sorting a seat's projection into the boards, zones and facts of an automatic table."""
