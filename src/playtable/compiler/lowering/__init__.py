"""Syntax trees to the typed intermediate form. Types are inferred on the way."""
