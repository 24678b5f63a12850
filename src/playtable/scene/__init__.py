"""Drawings of a position."""
