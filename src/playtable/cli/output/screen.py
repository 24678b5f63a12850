"""A game's position, log and result, in colour."""

from __future__ import annotations

import itertools
import re
import string
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, Final

from rich.cells import cell_len
from rich.text import Text

from playtable.cli.output.terminal import counted, out, plain, say
from playtable.engine import State
from playtable.engine.internals import length_of

_PALETTE: Final = ("cyan", "magenta", "green", "yellow", "blue", "red")
_NAMED_COLOURS: Final = {colour: colour for colour in _PALETTE} | {
    "orange": "dark_orange",
    "pink": "hot_pink",
    "purple": "medium_purple1",
}
_LEGEND_SYMBOLS: Final = "XOYZ" + string.ascii_uppercase
_WITHOUT_WINNERS = {"draw": "Drawn", "loss": "Everybody loses", "cut-off": "Cut off", "stuck": "Stuck"}
_LONGEST_DETAIL: Final = 200


def seat_styles(names: Sequence[str]) -> list[str]:
    """A colour for each seat: its own, if it is named after one that shows on any background."""
    named = [_NAMED_COLOURS.get(name.casefold()) for name in names]
    spare = itertools.cycle([colour for colour in _PALETTE if colour not in named] or _PALETTE)
    return [f"bold {colour or next(spare)}" for colour in named]


def seat_label(state: State, seat: int) -> Text:
    """Return a seat's name in its colour."""
    names = state.game.seat_names
    return Text.assemble(plain(names[seat], seat_styles(names)[seat]))


def show_position(state: State, seat: int | None) -> None:
    """Print the position as a seat or a spectator sees it."""
    description = state.describe(seat)
    if description.strip():
        say()
        out.print(coloured(description, state.game.seat_names))
        width = max(map(cell_len, description.splitlines()))
        if out.is_terminal and width > out.width:
            say(f"This needs {width} columns. Widen the window to see it unbroken.", "yellow")


def coloured(description: str, names: Sequence[str]) -> Text:
    """Return a position's description in colour.

    A description is plain text, so names, pieces and highlights are picked out by their look.
    """
    styles = seat_styles(names)
    pieces = _piece_styles(description, names, styles)
    lines = plain(description).split(allow_blank=True)
    for line in lines:
        words = re.findall(r"[^\s\[\]]+", line.plain)
        single = [word for word in words if len(word) == 1]
        if len(single) > 1 and "".join(single).lower() in string.ascii_lowercase:
            continue  # The letters of the columns.
        if 2 * len(single) >= len(words):
            for found in re.finditer(r"(?<![^\s\[])\S(?![^\s\]])", line.plain):
                line.stylize(pieces.get(found[0].upper(), "dim" if found[0] == "." else ""), *found.span())
            line.highlight_regex(r"\[[^.\s]\]", "reverse")
        for name, style in zip(names, styles, strict=True):
            if len(name) > 1:
                line.highlight_regex(rf"(?i)(?<!\w){re.escape(name)}(?!\w)", style)
    return Text("\n").join(lines)


def _piece_styles(description: str, names: Sequence[str], styles: Sequence[str]) -> dict[str, str]:
    """Return the style of each piece's symbol.

    A seat's pieces are shown by the symbol that a legend gives, or else by the initial of its name.
    """
    symbols = list(dict.fromkeys(_LEGEND_SYMBOLS))[: len(names)]
    if not all(f"{symbol} {name}" in description for symbol, name in zip(symbols, names, strict=False)):
        symbols = [name[:1].upper() for name in names]
    return dict(zip(symbols, styles, strict=False)) if len(set(symbols)) == len(symbols) else {}


def show_log(state: State, entries: Iterable[Mapping[str, Any]]) -> None:
    """Print entries of a game's log."""
    for entry in entries:
        if "action" in entry:
            number = plain(f"{entry['step']:>3}. ", "dim")
            action = plain("(in secret)", "dim") if entry["action"] is None else plain(entry["action"])
            say(Text.assemble(number, seat_label(state, entry["seat"]), ": ", action))
        else:
            say("\n".join(f"     {line}" for line in entry["text"].splitlines()))


def show_standing(state: State) -> None:
    """Who is to act, or how the game ended."""
    result = state.result
    length = counted(length_of(state), "action")
    say()
    if result is None:
        say(Text.assemble(f"Unfinished after {length}, with ", _listed(state, state.seats), " to act."))
        return
    if result.winners:
        verdict = _listed(state, result.winners) + (" wins" if len(result.winners) == 1 else " win")
    else:
        is_solo = state.game.players == 1 and result.outcome == "draw"
        verdict = Text("Finished" if is_solo else _WITHOUT_WINNERS[result.outcome])
    say(Text.assemble(verdict, f" after {length}.", style="bold"))
    if result.outcome == "stuck":
        say("Nobody can move, and no rule ends the game.")
        return
    if result.returns != result.scores and not set(result.returns) <= {-1, 0, 1}:
        stakes = (seat_label(state, seat) + f" {stake:+,.12g}" for seat, stake in enumerate(result.returns))
        say(Text.assemble("Returns: ", Text(", ").join(stakes)))
    if result.scores is not None:
        scores = (seat_label(state, seat) + f" {score:,.12g}" for seat, score in enumerate(result.scores))
        say(Text.assemble("Scores: ", Text(", ").join(scores)))
    for name, value in result.details.items():
        words = _in_words(value)
        words = words if len(words) <= _LONGEST_DETAIL else words[:_LONGEST_DETAIL] + "..."
        say(f"  {name.replace('_', ' ')}: {words}", "dim")


def _listed(state: State, seats: Sequence[int]) -> Text:
    *others, last = [seat_label(state, seat) for seat in seats]
    return Text.assemble(Text(", ").join(others), " and " if others else "", last)


def _in_words(value: object, depth: int = 0) -> str:
    if isinstance(value, dict):
        words = ", ".join(f"{key} {_in_words(item, 1)}" for key, item in value.items())
        return words if depth == 0 else f"({words})"
    if not isinstance(value, list):
        return str(value)
    if any(isinstance(item, dict) for item in value):
        return "; ".join(_in_words(item) for item in value)
    if any(isinstance(item, list) for item in value):
        return " ".join(_in_words(item, 1) for item in value)
    words = ", ".join(map(str, value))
    return (words or "none") if depth == 0 else f"({words})"
