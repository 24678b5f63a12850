"""Statements, expressions and calls, by kind of node."""
