"""Syntax trees to the typed intermediate form. Types are inferred on the way.

Imports point down the folders: `syntax`, `library`, `values`, `core`.
"""
