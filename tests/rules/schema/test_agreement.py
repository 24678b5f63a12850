"""The table, the text and the observation agree on whose each thing is, and on who sees it.

The expected owners are written here from the rules. What a seat has seen comes from the piles themselves.
"""

import re
from pathlib import Path

import numpy as np
import pytest

import playtable
from playtable import rl
from playtable.engine.display.layout.stock.sorting import take_stock
from playtable.engine.display.layout.usage import usage_of
from playtable.engine.display.text import Wording
from playtable.games import BUNDLED
from playtable.rules.schema.nodes import Kind
from playtable.rules.schema.project import project
from tests.rl.games import random_states
from tests.shared import PROTOTYPES, needs_shared

EXAMPLES = Path(__file__).parents[3] / "examples"
PER_SEAT = {
    **dict.fromkeys(BUNDLED, ""),
    "hearts": "hands passing taken points",
    "shapes-and-tiles": "sides",
    EXAMPLES / "hex.py": "",
    EXAMPLES / "cheat.py": "lives hands",
    EXAMPLES / "dice_market.py": "traders bids",
    **{
        PROTOTYPES / f"{name}.py": attributes
        for name, attributes in {
            "breakthrough": "",
            "breakthrough_sets": "",
            "caravan": "roles votes deeds goods",
            "chess": "",
            "first-drafts/guilds": "guilds",
            "first-drafts/shires": "spare scores",
            "guilds": "guilds",
            "kuhn": "hands paid",
            "pig/pig": "banked",
            "shires": "spare scores",
            "skirmish/skirmish": "",
            "tidewater/tidewater": "clans",
        }.items()
    },
}
GAMES = [
    pytest.param(game, marks=[needs_shared] if PROTOTYPES in Path(game).parents else []) for game in PER_SEAT
]


def sightings(spec):
    """For each seat of a game under way: its projection, its table and its observation."""
    game = playtable.load(spec, engine="interpreted")
    observer = rl.observer(game)
    *_, state = random_states(game, seed=1, most=8)
    for seat in range(game.players):
        position = project(game._build.schema, state.rules, seat)
        table = take_stock(position, usage_of(game._build), game.seat_names, seat)
        yield game, seat, position, table, observer.split(observer.observe(state, seat))


@pytest.mark.parametrize("spec", GAMES, ids=lambda spec: "/".join(Path(spec).parts[-2:]))
def test_table_text_and_observation_agree_on_owner_and_visibility(spec):
    for game, seat, position, table, observation in sightings(spec):
        wording = Wording(game.seat_names, seat)
        shares = {name: part for name, part in position.items() if part.kind is Kind.PER_SEAT}
        assert list(shares) == PER_SEAT[spec].split()
        for name, share in shares.items():
            assert re.findall(r"(?:^|, )([\w ]+): ", wording.of(share, outermost=True)) == list(
                game.seat_names
            )
            for owner, entry in share.items():
                row = (owner - seat) % game.players
                for path, part in entry.walk(name):
                    if part.kind is Kind.NUMBER and "[" not in path:
                        assert observation[path][row] == part.value
                        assert any(
                            fact.seat == owner and fact.text == str(part.value) for fact in table.facts
                        )
                    elif part.kind in (Kind.PILE, Kind.HAND):
                        known = part.value.known_to(seat)
                        seen = len(known) - known.count(None)
                        assert (observation[path][row].sum(), observation[f"{path}.size"][row]) == (
                            seen,
                            len(known),
                        )
                        assert (seen, len(known)) in cards_on(table, owner)
                        assert unseen_in(wording.of(part)) == len(known) - seen
        for name, part in position.items():
            if part.kind is Kind.PILE or part.node.is_shuffled:
                known = part.value.known_to(seat) if part.kind is Kind.PILE else [None] * len(part.parts)
                seen = len(known) - known.count(None)
                assert (np.sum(observation.get(name, 0)), observation[f"{name}.size"][0]) == (
                    seen,
                    len(known),
                )
                assert (seen, len(known)) in cards_on(table, None)
                assert unseen_in(wording.of(part)) == len(known) - seen
            elif (
                board := part if part.kind is Kind.BOARD else part.as_board()
            ) and board.node.item.kind is Kind.SEAT:
                (area,) = table.areas
                for owner in range(game.players):
                    count = sum(piece.value == owner for piece in board.parts)
                    assert observation[name][..., (owner - seat) % game.players].sum() == count
                    assert (
                        sum(face.owner == owner for faces in area.pieces.values() for face in faces) == count
                    )


def cards_on(table, owner):
    zones = [zone.faces for zone in table.zones if zone.seat == owner]
    return [(len(faces) - faces.count(None), len(faces)) for faces in zones]


def unseen_in(text):
    return text.count("?") + sum(map(int, re.findall(r"(\d+) unseen", text)))


@pytest.mark.parametrize("file", sorted((EXAMPLES / "json").glob("*.json")), ids=lambda file: file.name)
def test_they_agree_for_games_in_json(file):
    for game, seat, position, table, observation in sightings(file):
        for name, part in position.parts[0].items():
            if part.kind is Kind.PILE and part.node.address == name and f"{name}.size" in observation:
                is_open = part.node.seen_by == "everyone" or (
                    part.node.seen_by == "its owner" and part.owner == seat
                )
                (zone,) = [zone for zone in table.zones if zone.name == name]
                own = name if part.owner is None else f"{name[:-3]}[{(part.owner - seat) % game.players}]"
                assert zone.seat == part.owner and observation[f"{own}.size"] == [len(zone.faces)]
                assert zone.faces.count(None) == (0 if is_open else len(zone.faces))
            elif part.kind is Kind.BOARD:
                mine = sum(face.owner == seat for faces in table.areas[0].pieces.values() for face in faces)
                assert observation[name][..., 0].sum() == mine > 0
