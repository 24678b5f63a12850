"""Which way round the coordinates of a map of tiles go, and which way its tiles turn."""

from __future__ import annotations

import dataclasses
from collections.abc import Sequence
from typing import Final

from playtable.engine.display.layout.inventory import Face, TileMap
from playtable.scene.parts.tiles import HEX_STEPS, SQUARE_STEPS, Step

SIDES: Final = ("north", "east", "south", "west")


def steps_of(tiles: TileMap) -> tuple[Step, ...]:
    """Return the step across each side: the rules' own, or else the first way round in which edges match."""
    edged = [(at, face.edges) for at, faces in tiles.tiles.items() for face in faces if face.edges]
    is_hex = len(edged[0][1]) == 6 if edged else tiles.axes == "hexes" or len(tiles.directions) == 6
    ring: tuple[Step, ...] = HEX_STEPS if is_hex else SQUARE_STEPS
    ring = tuple((y, x) for x, y in ring) if tiles.axes == "rows" and not is_hex else ring
    ways = [way[start:] + way[:start] for way in (ring, ring[::-1]) for start in range(len(ring))]
    # Where edges need not match, counting those that do would turn the map from move to move.
    if not edged or tiles.directions in ways:
        return tiles.directions if edged else ring
    matching = (steps for steps in ways if not any(_mismatches(steps, tiles, *each) for each in edged))
    return next(matching, ring)


def _mismatches(steps: Sequence[Step], tiles: TileMap, at: Step, edges: Sequence[str]) -> int:
    """Count the edges that would differ from those that they touch."""
    sides, count = len(steps), 0
    for side, (x, y) in enumerate(steps if len(edges) == sides else ()):
        for other in tiles.tiles.get((at[0] + x, at[1] + y), ()):
            count += len(other.edges) == sides and other.edges[(side + sides // 2) % sides] != edges[side]
    return count


def turnings(tiles: TileMap, at: Step, face: Face, turns: Sequence[int]) -> list[Face]:
    """Return a tile as each of those turns would lay it: clockwise, unless only the other way fits."""
    sides, steps = len(face.edges), steps_of(tiles)
    unit = 360 // sides if max(turns) >= 360 // sides else 1
    ways = [
        [face.edges[(start := way * turn // unit % sides) :] + face.edges[:start] for turn in turns]
        for way in (-1, 1)
    ]
    fitting = (laid for laid in ways if not any(_mismatches(steps, tiles, at, edges) for edges in laid))
    return [dataclasses.replace(face, edges=edges) for edges in next(fitting, ways[0])]
