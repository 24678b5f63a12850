"""The games that a server offers."""
