"""Typed Python to machine code. It knows no game."""
