"""A table for a game that has no drawing of its own, laid out from its boards and piles."""

from playtable.engine.display.layout.arranging import automatic_cover, automatic_scene

__all__ = ["automatic_cover", "automatic_scene"]
