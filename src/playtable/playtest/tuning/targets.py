"""What tuning aims at: figures of a playtest, each with the band that it should lie in."""

from __future__ import annotations

import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Final, Literal, TypeAlias

from playtable.engine import LoadedGame
from playtable.errors import UsageError, quoted, suggest
from playtable.playtest.measuring.deals import Holders
from playtable.playtest.running.lineup import Lineup
from playtable.playtest.running.series import Series, random_games
from playtable.playtest.statistics.estimates import Estimate, high_of, low_of, rate
from playtable.playtest.statistics.tally import Tally
from playtable.playtest.tuning.things import Reader, Things
from playtable.playtest.wording import capitalised
from playtable.rules.annotations import folded

Verdict: TypeAlias = Literal["met", "likely", "missed"]

SHARE_TOLERANCE: Final = 0.03
AMOUNT_TOLERANCE: Final = 0.05
"""As a part of the amount."""

_FIGURES: Final = (
    "even",
    "length",
    "draws",
    "losses",
    "cut-off",
    "stuck",
    "wins",
    "score",
    "return",
    "taken",
    "kept",
)
_OTHER_NAMES: Final = {
    "even-seats": "even",
    "fair": "even",
    "draw": "draws",
    "cutoff": "cut-off",
    "win": "wins",
}
_NUMBER: Final = r"\s*([-+]?(?:\d{1,18}(?:\.\d{1,18})?|\.\d{1,18}))\s*(%?)\s*"
_FORMS: Final = "Write it like even, length=40, length=30..50, draws<5% or wins.0=45..55%."
_OUTSIDE: Final = 10.0
"""Added for leaving a band, so that settings within every band beat any that are not."""
_UNKNOWN: Final = 1e12


@dataclass(frozen=True)
class Target:
    """A figure of a playtest, and the band that it should lie in."""

    label: str
    is_share: bool
    low: float | None
    high: float | None
    read: Reader
    needs: Literal["", "choices", "replays"] = ""
    """What has to be measured in each game, beyond its result."""

    def loss(self, tally: Tally) -> float:
        """Return how far the figure misses.

        0 at the band's middle and 1 at its edge. With one edge, the middle is a tolerance inside.
        """
        if (estimate := self.read(tally)) is None:
            return _UNKNOWN
        if self.low is not None and self.high is not None:
            distance = abs(2 * estimate.value - self.low - self.high) / (self.high - self.low)
        else:
            edge, sign = (self.high or 0, 1) if self.low is None else (self.low, -1)
            distance = max(0.0, 1 + sign * (estimate.value - edge) / _tolerance(edge, self.is_share))
        return min(distance, math.sqrt(_UNKNOWN)) ** 2 + _OUTSIDE * (not self._holds(estimate.value))

    def verdict(self, estimate: Estimate | None) -> Verdict:
        """Return "met" if the whole interval lies in the band, and "likely" if only the figure does."""
        if estimate is None or not self._holds(estimate.value):
            return "missed"
        return "met" if self._holds(estimate.low) and self._holds(estimate.high) else "likely"

    def _holds(self, value: float | None) -> bool:
        if value is None:
            return False
        return (self.low is None or value >= self.low - 1e-12) and (
            self.high is None or value <= self.high + 1e-12
        )


def _tolerance(aim: float, is_share: bool) -> float:
    return SHARE_TOLERANCE if is_share else AMOUNT_TOLERANCE * abs(aim) or 0.5


def targets_of(game: LoadedGame, lineup: Lineup, written: str | Sequence[str]) -> list[Target]:
    """Parse targets such as "even" or "length=30..50"."""
    texts = [written] if isinstance(written, str) else written
    if not isinstance(texts, Sequence) or not texts or not all(isinstance(text, str) for text in texts):
        raise UsageError(f"A target is text, not {quoted(written)}. {_FORMS}")
    parts = [part for text in texts for part in re.split(r",(?!\d)", text)]
    return [target for part in parts for target in _parsed(game, lineup, part.strip())]


def _parsed(game: LoadedGame, lineup: Lineup, text: str) -> Iterator[Target]:
    name, sign, rest = [*re.split(r"(<=?|>=?|=)", text, maxsplit=1), "", ""][:3]
    figure, _, who = name.strip().partition(".")
    figure = _OTHER_NAMES.get(folded(figure), folded(figure))
    if figure not in _FIGURES or (who and figure not in ("even", "wins", "score", "return", "taken", "kept")):
        raise UsageError(f"There is no target {quoted(name)}. {suggest(figure, _FIGURES)} {_FORMS}")
    if figure == "even" and who:
        yield from _even_things(game, who, _leeway(game, text, sign, rest))
        return
    if figure == "even":
        yield from _even_seats(game, lineup, text, sign, rest)
        return
    is_share = figure not in ("length", "score", "return", "taken", "kept")
    found = _reader_of_thing(game, lineup, figure, who)
    label, read = found or _reader(game, lineup, figure, who)
    needs: Literal["choices", "replays"] = "replays" if figure == "kept" else "choices"
    yield Target(label, is_share, *_band(text, sign, rest, is_share), read, needs if found else "")


def _reader_of_thing(game: LoadedGame, lineup: Lineup, figure: str, who: str) -> tuple[str, Reader] | None:
    """Return the label and the reader of a figure about a card or a dealt thing, if it is one."""
    players = [*game.seat_names, *map(str, lineup.kinds), *map(str, range(game.players))]
    if not who or (figure not in ("taken", "kept") and folded(who) in map(folded, players)):
        return None
    things = Things(game)
    if figure in ("taken", "kept"):
        return things.taken(who) if figure == "taken" else things.kept(who)
    first, _, second = who.partition(".")
    name, other = things.dealt_named(first), things.dealt_named(second)
    if name is None or (second and (other is None or figure != "wins")):
        names = [*players[: -game.players], *things.dealt]
        noun = "seat, bot or dealt thing" if things.dealt else "seat or bot"
        raise UsageError(f"There is no {noun} {quoted(who)}. {suggest(who, names)}")
    if other is not None:
        return f"{things.label(name)} wins against {things.label(other)}", things.match_up(name, other)
    if figure == "wins":
        return f"{things.label(name)} wins", things.holders(name, lambda holders: holders.wins.rate())
    read = things.holders(
        name, lambda holders: (holders.scores if figure == "score" else holders.returns).mean()
    )
    return f"{capitalised(figure)} of {things.label(name)}", read


def _even_things(game: LoadedGame, family: str, tolerance: float) -> Iterator[Target]:
    """Yield a target for each thing of a family: that its holders win as often as an average seat."""
    things, even = Things(game), 1 / game.players

    def share(holders: Holders) -> Estimate | None:
        wins, scale = holders.wins.rate(), holders.wins.trials * even / (holders.par or math.inf)
        return wins and Estimate(wins.value * scale, low_of(wins) * scale, high_of(wins) * scale)

    for name in things.members_of(family):
        label = f"Share of wins for {things.label(name)}"
        yield Target(label, True, even - tolerance, even + tolerance, things.holders(name, share), "choices")


def _leeway(game: LoadedGame, text: str, sign: str, rest: str) -> float:
    """Return how far from an even share a target allows."""
    tolerance = SHARE_TOLERANCE
    if sign:
        given = re.fullmatch(_NUMBER, rest)
        tolerance = _value(text, given[1], given[2], True) if given and sign[0] != ">" else 0
    if not 0 < tolerance < 1 / game.players:
        raise UsageError(f"{quoted(text)}: say how far a seat may be from an even share, as in even=2%.")
    return tolerance


def _even_seats(game: LoadedGame, lineup: Lineup, text: str, sign: str, rest: str) -> Iterator[Target]:
    """Yield a target for each seat's share of the wins, draws aside."""
    if game.players < 2:
        raise UsageError(
            f"{game.title} has one seat, so there are none to even out. Try the target wins=50%."
        )
    # Random players may all lose a game that bots contest.
    if (
        random_games(game, 32, 0).is_cooperative
        and not Series(game, lineup, 0).games(0, 8, bool).is_contested
    ):
        raise UsageError(
            f"In trial games of {game.title}, all seats win or lose together, so they are always even. "
            "Try the target wins=40..60%, or wins.0=50% for one seat."
        )
    tolerance = _leeway(game, text, sign, rest)

    def share_of(seat: int) -> Reader:
        return lambda tally: rate(tally.seats[seat].wins, sum(each.wins for each in tally.seats))

    # With two seats, the second's share says nothing more.
    for seat, name in enumerate(game.seat_names[: 1 if game.players == 2 else None]):
        even = 1 / game.players
        yield Target(
            f"{capitalised(name)}'s share of wins", True, even - tolerance, even + tolerance, share_of(seat)
        )


def _reader(game: LoadedGame, lineup: Lineup, figure: str, who: str) -> tuple[str, Reader]:
    if who:
        names = [*game.seat_names, *map(str, lineup.kinds)]
        places = {str(seat): seat for seat in range(game.players)} | {
            folded(n): at for at, n in enumerate(names)
        }
        place = places[folded(who)]
        if figure == "score":
            return f"Score of {names[place]}", lambda t: (*t.seats, *t.bots)[place].mean_score()
        if figure == "return":
            return f"Return of {names[place]}", lambda t: (*t.seats, *t.bots)[place].returns.mean()
        label = names[place] if place >= game.players else capitalised(names[place])
        return f"{label} wins", lambda t: rate((*t.seats, *t.bots)[place].wins, t.games)
    readers: dict[str, tuple[str, Reader]] = {
        "length": ("Length in actions", lambda t: t.lengths.mean()),
        "draws": ("Draws", lambda t: rate(t.draws, t.games)),
        "losses": ("All lose", lambda t: rate(t.losses, t.games)),
        "cut-off": ("Cut off", lambda t: rate(t.cut_off, t.games)),
        "stuck": ("Stuck", lambda t: rate(t.stuck, t.games)),
        "wins": ("Games won", lambda t: rate(t.won, t.games)),
    }
    if figure not in readers:
        if example := {"taken": "taken.buy.silver<3", "kept": "kept.silver=1..3"}.get(figure):
            raise UsageError(f"Say what is {figure}, as in {example}.")
        raise UsageError(f"Say whose {figure} is meant, as in {figure}.0=20..30.")
    return readers[figure]


def _band(text: str, sign: str, rest: str, is_share: bool) -> tuple[float | None, float | None]:
    if sign == "=" and (span := re.fullmatch(rf"{_NUMBER}\.\.\.?{_NUMBER}", rest)):
        low, high = (
            _value(text, span[1], span[2] or span[4], is_share),
            _value(text, span[3], span[4], is_share),
        )
        if low < high:
            return low, high
    elif sign and (given := re.fullmatch(_NUMBER, rest)):
        value = _value(text, given[1], given[2], is_share)
        reach = _tolerance(value, is_share)
        return {"<": (None, value), ">": (value, None), "=": (value - reach, value + reach)}[sign[0]]
    raise UsageError(f"{quoted(text)} is not a target. {_FORMS}")


def _value(text: str, digits: str, percent: str, is_share: bool) -> float:
    value = float(digits) / (100 if percent else 1)
    if is_share and not 0 <= value <= 1:
        raise UsageError(f"{quoted(text)}: a share of the games is written like 5% or 0.05.")
    if percent and not is_share:
        raise UsageError(f"{quoted(text)}: this figure is an amount, and takes no %.")
    return value
