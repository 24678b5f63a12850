"""What a comparison found, as plain data that is also its JSON."""

from __future__ import annotations

import json
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Final, Literal

from playtable.engine import LoadedGame
from playtable.engine.internals import build_of
from playtable.engine.loading.options import as_json, fingerprint, plain_options
from playtable.engine.loading.rules_version import digest_of, stamps_of
from playtable.playtest.comparing.pairs import (
    DEALT,
    FOLLOWED,
    INVENTORIED,
    STAKED,
    Paired,
    Pairing,
    PairTally,
)
from playtable.playtest.forms import framed, json_of
from playtable.playtest.measuring.rows import table
from playtable.playtest.measuring.subjects import Subjects
from playtable.playtest.statistics.estimates import CONFIDENCE, Estimate, rate, z_for
from playtable.playtest.wording import capitalised
from playtable.rules.sheets import Rows

FORMAT: Final = 1

Kind = Literal[
    "wins",
    "bot",
    "draws",
    "losses",
    "cut-off",
    "stuck",
    "length",
    "score",
    "infinite",
    "return",
    "move",
    "card",
    "kept",
    "dealt",
    "dealt stake",
    "match-up",
]

_SHARES: Final = ("wins", "bot", "draws", "losses", "cut-off", "stuck", "infinite", "dealt", "match-up")
_USES: Final = ("move", "card")


@dataclass(frozen=True)
class Version:
    """One of the two versions that were compared."""

    game: str
    title: str
    rules: str
    """A bundled name, or a file's name without its folder."""
    digest: str
    options: dict[str, Any]


@dataclass(frozen=True)
class Edit:
    """Something that differs between the versions: an option, a row or cell of a sheet, or a file."""

    name: str
    kind: Literal["value", "added", "removed", "file"]
    before: Any = None
    after: Any = None


@dataclass(frozen=True)
class Change:
    """One figure under both versions. Moves and cards are counted as times taken in a game."""

    kind: Kind
    subject: str
    """The seat, bot, move, card or dealt thing, if it is about one."""
    label: str
    is_share: bool
    games: int
    before: Estimate
    after: Estimate
    difference: Estimate
    """After less before. A comparison's differences all lie in their intervals together, 95 % of the time."""
    is_clear: bool
    """Whether that interval leaves out zero."""


@dataclass(frozen=True, repr=False)
class Comparison:
    """What changed between two versions of a game. In a notebook it shows itself as its page."""

    before: Version
    after: Version
    edits: tuple[Edit, ...]
    players: int
    bots: tuple[str, ...]
    rotate: bool
    seed: int
    requested_games: int
    interrupted: bool
    games: int
    """Of each version."""
    confidence: float
    changes: tuple[Change, ...]

    def __repr__(self) -> str:
        from playtable.playtest.comparing.wording import verdicts_on

        heading = f"<Comparison of {self.after.title}: {self.games:,} pairs of games, seed {self.seed}>"
        return "\n".join([heading, *(f"- {verdict.headline}" for verdict in verdicts_on(self))])

    def as_json(self) -> dict[str, Any]:
        return json_of(self, "compare", FORMAT)

    def as_html(self) -> str:
        """Return the comparison as a page that needs no other file."""
        from playtable.playtest.comparing import wording
        from playtable.playtest.page.writing import templates

        page = templates().get_template("comparison.html").render(comparison=self, words=wording)
        return page.encode(errors="replace").decode()

    def _repr_html_(self) -> str:
        return framed(self.as_html(), "Comparison", 600)


def comparison_of(pairing: Pairing, tally: PairTally, requested: int) -> Comparison:
    """Return the comparison of two series, from their paired totals."""
    before, after, lineup = pairing.before.game, pairing.after.game, pairing.before.lineup
    return Comparison(
        before=_version_of(before),
        after=_version_of(after),
        edits=tuple(_edits(before, after)),
        players=before.players,
        bots=tuple(map(str, lineup.specs)),
        rotate=lineup.rotate,
        seed=pairing.before.seed,
        requested_games=requested,
        interrupted=tally.games < requested,
        games=tally.games,
        confidence=CONFIDENCE,
        changes=tuple(_changes(pairing, tally)) if tally.games else (),
    )


def _version_of(game: LoadedGame) -> Version:
    options = plain_options(game.options)
    rules = build_of(game).source.reference.replace("\\", "/").rpartition("/")[2]
    return Version(game.name, game.title, rules, digest_of(game), options)


def _edits(before: LoadedGame, after: LoadedGame) -> Iterator[Edit]:
    old, new = _version_of(before).rules, _version_of(after).rules
    if old != new:
        yield Edit("rules", "value", old, new)
    else:
        files: list[Mapping[Path, object]] = [stamps_of(before), stamps_of(after)]
        differing = set.symmetric_difference(
            *({(path.name, stamp) for path, stamp in each.items()} for each in files)
        )
        yield from (Edit(name, "file") for name in sorted({name for name, _ in differing}))
    yield from _edits_within("", _outline(before.options), _outline(after.options))


def _outline(value: object) -> Any:
    """Options as nested mappings, by the names that `--set` takes."""
    if isinstance(value, Rows):
        return dict(zip(value.names, as_json(value), strict=True))
    if isinstance(value, Mapping):
        return {str(as_json(key) if fingerprint(key) else key): _outline(item) for key, item in value.items()}
    return as_json(value) if fingerprint(value) else repr(value)


def _edits_within(path: str, before: Mapping[str, Any], after: Mapping[str, Any]) -> Iterator[Edit]:
    for key in {**before, **after}:
        name, old, new = f"{path}{key}", before.get(key), after.get(key)
        if key not in before or key not in after:
            yield Edit(name, "added" if key in after else "removed", old, new)
        elif isinstance(old, dict) and isinstance(new, dict):
            yield from _edits_within(f"{name}.", old, new)
        elif old != new:
            yield Edit(name, "value", old, new)


def _changes(pairing: Pairing, tally: PairTally) -> Iterator[Change]:
    results = [
        figure for figure in _results(pairing, tally) if figure[-1].before.count and figure[-1].after.count
    ]
    named = [
        (kind, subject, paired)
        for name, paired in sorted(tally.figures.items())
        for kind, *subjects in [json.loads(name)]
        for subject in subjects
    ]
    counted = dict.fromkeys(_USES, FOLLOWED) | {"kept": INVENTORIED}
    uses = [
        (kind, subject, subject, paired.with_zeros_up_to(tally.figures[counted[kind]].change.count))
        for kind, subject, paired in named
        if kind in counted
    ]
    # What every game ends with alike, such as a piece that is never taken, is no figure.
    uses = [
        use
        for use in uses
        if use[0] != "kept" or use[-1].before.least != use[-1].after.most or use[-1].change.squares
    ]
    label = Subjects.of(build_of(pairing.after.game)).label
    wordings = {"dealt": "{} wins", "dealt stake": "Return of {}", "match-up": "{}"}
    dealt = [
        (kind, subject, wordings[kind].format(label(subject)), paired)
        for kind, subject, paired in named
        if kind in DEALT and paired.before.count and paired.after.count
    ]
    # The families share the risk equally, so that a long list of cards cannot drown the results.
    families = [family for family in (results, dealt, uses) if family]
    for family in families:
        z = z_for((1 - CONFIDENCE) / len(families), len(family))
        yield from (_change(kind, subject, words, paired, z) for kind, subject, words, paired in family)


def _results(pairing: Pairing, tally: PairTally) -> Iterator[tuple[Any, str, str, Paired]]:
    figures, kinds = defaultdict(Paired, tally.figures), pairing.before.lineup.kinds
    seats = list(enumerate(pairing.after.game.seat_names))
    wins = [figures[table("wins", seat)] for seat, _ in seats]
    draws = figures[table("draws")]
    is_for_score = figures[table("score", 0)].after.count > 0 and draws.before.least == draws.after.least == 1
    is_together = all(each == wins[0] for each in wins) and not figures[table("draws")].after.total
    if is_together and figures[table("losses")].ever_happened:
        yield "wins", "", "Wins", wins[0]
    elif not is_for_score:
        yield from (("wins", name, f"{capitalised(name)} wins", wins[seat]) for seat, name in seats)
    for kind in kinds if len(kinds) > 1 else ():
        yield "bot", str(kind), f"{kind} wins", figures[table("bot", str(kind))]
    for ending, label in (
        ("draws", "Draws"),
        ("losses", "All lose"),
        ("cut-off", "Cut off"),
        ("stuck", "Stuck"),
    ):
        if (paired := figures[table(ending)]).ever_happened and not is_for_score:
            yield ending, "", label, paired
    yield "length", "", "Length in actions", figures[table("length")]
    for seat, name in seats:
        if (infinite := figures[table("infinite", seat)]).ever_happened:  # Then the scores have no mean.
            yield "infinite", name, f"Infinite score of {name}", infinite
        else:
            yield "score", name, f"Score of {name}", figures[table("score", seat)]
    for seat, name in seats if figures[STAKED].ever_happened else ():
        yield "return", name, f"Return of {name}", figures[table("return", seat)]


def _change(kind: Kind, subject: str, label: str, paired: Paired, z: float) -> Change:
    is_share = kind in _SHARES
    before, after = (
        rate(float(each.total), each.count) if is_share else each.mean()
        for each in (paired.before, paired.after)
    )
    difference = paired.difference(z, least_step=1 if is_share else 0)
    assert (
        before is not None
        and after is not None
        and difference.low is not None
        and difference.high is not None
    )
    is_clear = difference.low > 0 or difference.high < 0
    if is_share:
        difference = Estimate(difference.value, max(-1.0, difference.low), min(1.0, difference.high))
    games = min(paired.before.count, paired.after.count)
    return Change(kind, subject, label, is_share, games, before, after, difference, is_clear)
