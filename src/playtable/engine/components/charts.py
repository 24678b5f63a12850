"""The maps, tracks and score sheets that a game's rules imply, as the automatic table finds them."""

from __future__ import annotations

import math
from collections.abc import Iterable
from typing import Final

from playtable.engine.components.box import BoardPlan, Components, Token, Track
from playtable.engine.display.layout.usage import usage_of
from playtable.engine.game import LoadedGame
from playtable.engine.internals import build_of
from playtable.rules.boards import Graph, Links
from playtable.rules.schema.nodes import Kind, Node, titled
from playtable.scene.faces.face import in_words

_SCORE_TRACK: Final = Track("Score track", 49, {}, True)
_LONGEST_TRACK: Final = 200


def add_charts(game: LoadedGame, found: Components) -> None:
    """Add the networks, tracks and score sheets, with the markers for them."""
    build = build_of(game)
    usage, seats = usage_of(build), range(game.players)
    graphs = [each.graph if isinstance(each, Links) else each for each in build.schema.topologies]
    for graph in dict.fromkeys([*graphs, *([usage.routes.graph] if usage.routes else [])]):
        if isinstance(graph, Graph) and graph.has_links:
            if all(board.topology is not graph for board in found.boards):
                found.boards.append(BoardPlan("Map", graph))
            # A player may well own half as many links again as the others do.
            markers = min(graph.links.size, math.ceil(1.5 * graph.links.size / game.players))
            for seat in seats:
                found.tokens[Token(seat, "")] = max(found.tokens[Token(seat, "")], markers)
    counted = [node for node in usage.nodes if node.kind is Kind.NUMBER and node.is_owned and node.can_change]
    for name, race in usage.races.items():
        if race.last <= _LONGEST_TRACK:
            found.tracks.append(Track(titled(name), race.last, race.notes, race.is_loop))
            pawns = max(_numbers_each(node, usage.nodes) for node in counted if node.attribute == name)
            found.tokens.update([Token(seat, titled(name).removesuffix("s")) for seat in seats] * pawns)
    scores = (node for node in counted if node.attribute.removesuffix("s") in ("score", "point"))
    if any(node.attribute not in usage.races and node.steps.count("[]") == 1 for node in scores):
        found.tracks.append(_SCORE_TRACK)
        found.tokens.update(Token(seat, "Score") for seat in seats)
    for node in usage.nodes:
        is_of_numbers = node.kind is Kind.MAP and node.item is not None and node.item.kind is Kind.NUMBER
        has_blanks = node.item is not None and node.item.may_be_none and usage.keys_of(node.attribute)
        if is_of_numbers and (has_blanks or node.attribute in usage.filled_in):
            boxes = usage.keys_of(node.attribute)
            found.score_sheets[titled(node.attribute)] = [titled(in_words(box)) for box in boxes]


def _numbers_each(node: Node, nodes: Iterable[Node]) -> int:
    """Return how many of a number one seat has, as when it races a list of pawns."""
    return next((each.length or 1 for each in nodes if each.item is node and each.kind is Kind.LIST), 1)
