"""Refusing a game that is too large, before anything is made for it."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from playtable.bagel import limits, model
from playtable.bagel.model.moves import AnyMove
from playtable.bagel.problems import Problem, quoted

# Each kind has a copy of its definition, so a small file can describe a great deal.
_RULE_CHARACTERS = 5 * limits.FILE_BYTES


def oversized(game: model.Game) -> list[Problem]:
    """Only what is sure to be too large. Play has its own limit for what depends on play."""
    if not game.seats:
        return [Problem(("minPlayers",), f"this is more than maxPlayers, which is {game.max_players}.")]
    entities = list(_too_many_kinds(game)) or list(_bad_grids(game)) or list(_too_many_entities(game))
    return [*entities, *_too_many_moves(game)]


def _too_many_moves(game: model.Game) -> Iterator[Problem]:
    offered = 0
    # How often each move runs because of the written-out lists of the ForEach moves around it.
    runs: dict[int, int] = {}
    for node in game.walk():
        if isinstance(node, model.Game | model.Phase | model.Stage):
            offered += len(node.moves or {})
            if offered > limits.MOVES:
                yield Problem((*node.at, "moves"), f"this makes more than {limits.MOVES} moves for players.")
                return
        times = runs.get(id(node), 1)
        if isinstance(node, AnyMove):
            runs |= dict.fromkeys(map(id, node.then), times)
        if isinstance(node, model.ForEach):
            targets = node.arguments.targets.value
            runs[id(node.move)] = times * (len(targets.items) if isinstance(targets, model.ListOf) else 1)
            if runs[id(node.move)] > limits.COUNT:
                yield Problem(node.at, f"these nested loops run more than {limits.COUNT:,} times.")
                return


def _copies(game: model.Game, definition: model.Definition) -> int:
    return game.seats[-1] if definition.per_player else 1


def _too_many_kinds(game: model.Game) -> Iterator[Problem]:
    kinds = characters = 0
    for definition in game.entities:
        more = _copies(game, definition) * len(definition.variants or [definition])
        kinds += more
        characters += more * len(str(definition.rule))
        if kinds > limits.ENTITIES:
            yield Problem(definition.at, f"this makes more than {limits.ENTITIES:,} kinds of entity.")
            return
        if characters > _RULE_CHARACTERS:
            yield Problem(definition.at, "this has too many properties to copy into so many kinds.")
            return


def _bad_grids(game: model.Game) -> Iterator[Problem]:
    for definition in game.entities:
        for variant, rule in zip(definition.variants or [definition], definition.rules, strict=False):
            if rule.get("entityType") != "Grid":
                continue
            bad = [key for key in ("width", "height") if type(rule.get(key)) is not int or rule[key] < 1]
            for key in bad:
                at = variant.at if key in variant.rule else definition.at
                if key in rule:
                    yield Problem(
                        (*at, key), f"expected a whole number from 1, but found {quoted(rule[key])}."
                    )
                else:
                    yield Problem(at, f'"{key}" is missing, and a Grid needs it.')
            if not bad and _size(rule) > limits.ENTITIES:
                shape = f"{rule['width']:,} by {rule['height']:,}"
                yield Problem(
                    variant.at, f"a grid of {shape} is over the limit of {limits.ENTITIES:,} entities."
                )


def _size(rule: Mapping[str, Any]) -> int:
    return 1 + int(rule["width"] * rule["height"] if rule.get("entityType") == "Grid" else 0)


def _too_many_entities(game: model.Game) -> Iterator[Problem]:
    total = 0
    for node, count in _made_at_setup(game):
        total += count
        if total > limits.ENTITIES:
            yield Problem(node.at, f"this brings the set-up to more than {limits.ENTITIES:,} entities.")
            return


def _made_at_setup(game: model.Game) -> Iterator[tuple[model.Node, int]]:
    seats = game.seats[-1]
    smallest: dict[object, int] = {}
    supplies: dict[object, list[tuple[int, float]]] = {}
    for definition in game.entities:
        for rule in definition.rules:
            name, size = rule.get("name"), _size(rule)
            smallest[name] = min(size, smallest.get(name, size))
            supplies.setdefault(name, []).append(
                (size * _copies(game, definition), float(rule.get("count", 1)))
            )
        if game.shared_board is None:
            yield definition, _copies(game, definition) * sum(map(_size, definition.rules))
    placed = [(matcher, seats) for matcher in game.personal_board or ()]
    placed += [(matcher, 1) for matcher in game.shared_board or ()]
    for placement in game.initial_placements:
        placed.append((placement.entity, seats if _name(placement.destination) == "personalBoard" else 1))
    for matcher, times in placed:
        yield matcher, times * smallest.get(_name(matcher) or (), 1)
    for move in game.initial_moves:
        if isinstance(move, model.PlaceNew) and move.match_multiple and not move.conditions:
            count = move.count.value if isinstance(move.count, model.Constant) else 1
            kinds = supplies.pop(_only_name(move.entity.conditions) or (), [])
            if move.all_copies:
                yield move, sum(size * int(min(supply, limits.COUNT)) for size, supply in kinds)
            else:
                yield move, sum(size * count for size, supply in kinds if supply >= count)


def _name(matcher: model.Matcher) -> str | None:
    name = matcher.fields.get("name")
    return name.value if isinstance(name, model.Constant) and isinstance(name.value, str) else None


def _only_name(conditions: Iterable[model.Condition]) -> str | None:
    match list(conditions):
        case [model.Is(target=None, entity=None, matcher=model.Matcher() as matcher)] if (
            len(matcher.fields) == 1
        ):
            return _name(matcher)
    return None
