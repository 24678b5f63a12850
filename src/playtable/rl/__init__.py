"""Games as learning environments."""
