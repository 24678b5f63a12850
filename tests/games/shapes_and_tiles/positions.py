"""Building and comparing positions in a short notation.

`C S T` are red's shapes and `c s t` blue's, in slot order, with `-` for a gap. `5[-Ts]` is the tile at
position 5, `5=lion[C]` puts Lion there, and a `*` after it is a cooldown. `R1` and `B2` are red's first and
blue's second power. `banks[CS/t]` and `score[1/0]` read red/blue. The rest are `name=value`.
"""

import re
from dataclasses import dataclass

import playtable
from playtable.games.shapes_and_tiles import Kind, Shape

SEATS = {"red": 0, "blue": 1}
KINDS = dict(zip("CST", Kind, strict=True))
USUAL = """
    1=king[] 2=duke[] 3=prince[] 4=geometry[] 5=calculus[] 6=algebra[] 7=waterfalls[] 8=boron[] 9=jester[]
    R1=well[] R2=garden[] R3=quarry[] B1=well[] B2=garden[] B3=quarry[]
    banks[CST/cst] score[0/0] round=1 first=red passed=nobody
"""
# None of these scores on an empty board, and only the round's own is ever reached.
SPARE_BONUSES = ["columns", "ruled-tiles", "presence-points", "peak-points", "chain-points", "peak-circles"]


@dataclass(frozen=True)
class Holder:
    name: str
    shapes: str
    cooling: bool


def read(text, before=None):
    """The facts that `text` states, on top of those `before`."""
    facts = dict(before or {})
    for word in text.split():
        if found := re.fullmatch(r"([RB]?\d)(?:=([\w-]+))?\[([CSTcst-]*)\](\*?)", word):
            key, name, shapes, star = found.groups()
            facts[key] = Holder(name or facts[key].name, shapes, bool(star))
            if name and key[0] == "R":
                facts["B" + key[1]] = Holder(name, "", False)
        else:
            key, value = re.fullmatch(r"([\w.-]+)[=\[](.*?)\]?", word).groups()
            facts[key] = value
    return facts


def facts_of(state):
    """Everything about a position that the notation can state."""
    rules = state.rules
    red, blue = rules.sides
    facts = {
        "banks": f"{_bank(red)}/{_bank(blue).lower()}",
        "score": f"{red.score}/{blue.score}",
        "round": str(rules.round),
        "first": list(SEATS)[rules.first_player],
        "passed": "+".join(name for name, seat in SEATS.items() if rules.sides[seat].passed) or "nobody",
    }
    for site in rules.board.sites:
        facts[str(site.position)] = Holder(site.tile.key(), _letters(site.slots), not site.ready)
    for seat, side in enumerate(rules.sides):
        for number, grave in enumerate(side.graveyard, 1):
            shapes = [None if kind is None else Shape(seat, kind) for kind in grave.slots]
            facts[f"{'RB'[seat]}{number}"] = Holder(grave.power.key(), _letters(shapes), not grave.ready)
    return facts


def _bank(side):
    return "".join(letter * side.bank[kind] for letter, kind in KINDS.items())


def _letters(shapes):
    return "".join(
        "-" if shape is None else ("CST", "cst")[shape.owner][shape.kind] for shape in shapes
    ).rstrip("-")


def start(position="", engine="interpreted", game="shapes-and-tiles"):
    """A state in this position, which may set `bonus`, `turn`, `turn_limit` and `ash.points` or the like."""
    facts = read(position, read(USUAL))
    bonus = facts.get("bonus", "rows")
    bonuses = [name for name in SPARE_BONUSES if name != bonus][:5]
    bonuses.insert(int(facts["round"]) - 1, bonus)
    numbers = {}
    for key, value in facts.items():
        if "." in key:
            card, number = key.split(".")
            numbers.setdefault(card, {})[number] = int(value)
    options = {
        "tiles": [facts[str(position)].name for position in range(1, 10)],
        "powers": [facts[f"R{number}"].name for number in (1, 2, 3)],
        "bonuses": bonuses,
        "turn_limit": int(facts.get("turn_limit", 50)),
        "numbers": numbers,
    }
    loaded = playtable.load(game, options=options, engine=engine)
    return loaded.start(seed=0, arrange=lambda rules: _arrange(rules, facts))


def _arrange(rules, facts):
    for site in rules.board.sites:
        holder = facts[str(site.position)]
        site.ready = not holder.cooling
        for slot, letter in enumerate(holder.shapes):
            if letter != "-":
                site.put(slot, Shape(int(letter.islower()), KINDS[letter.upper()]))
    for name, seat in SEATS.items():
        side = rules.sides[seat]
        side.bank = [facts["banks"].split("/")[seat].upper().count(letter) for letter in KINDS]
        side.score = int(facts["score"].split("/")[seat])
        side.passed = facts["passed"] == name
        for number, grave in enumerate(side.graveyard, 1):
            holder = facts[f"{'RB'[seat]}{number}"]
            grave.ready = not holder.cooling
            for slot, letter in enumerate(holder.shapes):
                grave.slots[slot] = KINDS.get(letter.upper())
    rules.round = int(facts["round"])
    rules.first_player = SEATS[facts["first"]]
    rules.first_to_pass = SEATS.get(facts["passed"], rules.first_player)
    if facts.get("turn") == "blue":
        rules.give_turn(SEATS["blue"])
        rules.end_turn()


def play(state, moves):
    """Play moves separated by commas. Each is red's unless it begins with `blue`."""
    for move in filter(None, map(str.strip, moves.split(","))):
        assert state.seats == (int(move.startswith("blue ")),), move
        state.apply(move.removeprefix("blue "))
    return state


def legal(state):
    return sorted(str(action) for action in state.legal_actions())


@dataclass(frozen=True)
class Case:
    """`changes` is everything that differs afterwards, and `then` who decides next or how the game ended."""

    position: str
    moves: str
    changes: str
    then: str
    legal_now: str = ""
    legal: str = ""
    not_legal: str = ""

    def check(self, engine="interpreted", game="shapes-and-tiles"):
        state = start(self.position, engine, game)
        before = facts_of(state)
        stated = read(self.position, read(USUAL))
        assert before == {key: stated[key] for key in before}
        play(state, self.moves)
        assert facts_of(state) == read(self.changes, before)
        if self.then in SEATS:
            assert state.result is None
            assert state.seats == (SEATS[self.then],)
            offered = legal(state)
            assert not self.legal_now or offered == sorted(_split(self.legal_now))
            assert set(_split(self.legal)) <= set(offered)
            assert not set(_split(self.not_legal)) & set(offered)
        else:
            assert state.result.winners == {"red wins": (0,), "blue wins": (1,), "draw": ()}[self.then]
            assert state.result.outcome == ("draw" if self.then == "draw" else "win")
            assert "/".join(f"{score:g}" for score in state.result.scores) == facts_of(state)["score"]


def _split(moves):
    return moves.split(", ") if moves else []
