"""The bar that says what to do and holds the buttons, and the account of the game's end."""

from __future__ import annotations

from typing import Final

from playtable.games.shapes_and_tiles.game import CONVERSIONS, price
from playtable.games.shapes_and_tiles.picture import art
from playtable.games.shapes_and_tiles.picture.moment import Moment
from playtable.games.shapes_and_tiles.shapes import BLUE, RED, Kind, Shape
from playtable.scene import (
    ACCENT,
    Button,
    Click,
    Column,
    Dialog,
    Play,
    Remember,
    Row,
    Select,
    Text,
    Tiles,
    Undo,
    Widget,
    reused,
)

_DRAWN: Final = {
    "convert",
    "place",
    "trump",
    "use",
    "power",
    "pass",
    "shape",
    "tile",
    "bury",
    "replace",
    "skip",
}
"""The kinds of action that have controls of their own. Any that an author adds gets a plain button."""


def action_bar(now: Moment) -> Widget | None:
    if now.viewer.result is not None or not now.viewer.live:
        return None
    urgent = now.viewer.prompt is not None or now.held is not None
    words = Text(_instruction(now), 17 if urgent else 14, bold=urgent, colour=ACCENT if urgent else None)
    buttons = _buttons(now)
    if now.is_small:
        words.size, words.align = 12, "center"
        for button in buttons:
            button.pad = (6, 2)
        free = now.viewer.prompt is None
        return Column([words, Tiles(buttons, min(len(buttons), 5 if free else 4) or 1, gap=5)], gap=5)
    words.grow = 1
    return Row([words, *buttons], gap=6, pad=(4, 12), height=50, fill="#3a3116" if urgent else art.SHELF)


def _instruction(now: Moment) -> str:
    viewer = now.viewer
    if viewer.prompt is not None:
        return viewer.prompt
    if not viewer.actions:
        return f"Waiting for {now.name(viewer.acting[0])}."
    if now.held is not None:
        trumping = any(action.startswith(f"trump {now.held}") for action in viewer.actions)
        return f"Pick a tile for the {now.held}{', or a shape to trump' * trumping}."
    if now.game.must_pass:
        return "You have had all your turns this round, so you must pass."
    options = ["pick a shape to place"] * any(map(now.can_hold, Kind))
    options += ["use a tile"] * any(action.startswith("use") for action in viewer.actions)
    options += ["use a power"] * any(action.startswith("power") for action in viewer.actions)
    text = f"{', '.join(options)} or pass.".capitalize() if options else "Nothing is left to place or use."
    return text + " Tap a tile to read it." * now.is_small


def _passing(now: Moment) -> Play | None:
    """A pass gives up the whole round, so it is confirmed while there is a shape to place."""
    warning = "You still have a shape to place, and a pass ends your turns for this round."
    return Play("pass", warning=warning * any(map(now.can_hold, Kind))) if now.viewer.can("pass") else None


def _buttons(now: Moment) -> list[Button]:
    viewer = now.viewer
    if viewer.seat is None:
        return []
    if now.held is not None:
        return [Button("Take back", Select())]
    buttons = [Button(action, Play(action)) for action in viewer.actions if action.split()[0] not in _DRAWN]
    if viewer.prompt is None:
        buttons += [_conversion(now, *kinds) for kinds in CONVERSIONS]
        return [*buttons, Button("Pass", _passing(now))]
    for number, grave in enumerate(now.game.sides[viewer.seat].graveyard, 1):
        for verb, words in (("bury", "Bury on"), ("replace", "Replace on")):
            if click := now.first_legal(f"{verb} {number}"):
                tip = "The square takes the place of a circle." * (verb == "replace")
                buttons.append(
                    Button([Text(f"{words} {grave.power}", 11 if now.is_small else 14)], click, tip=tip)
                )
    if now.in_use is not None:
        buttons.append(Button("Take back", Undo()))
    if viewer.can("skip"):
        buttons.append(Button("Skip", Play("skip")))
    return buttons


@reused(by=lambda now, old, new: (now.near, old, new, now.viewer.can(f"convert {old} {new}")))
def _conversion(now: Moment, old: Kind, new: Kind) -> Button:
    count, click = price(old, new), now.first_legal(f"convert {old} {new}")
    spent, gained = (art.piece_icon(Shape(now.near, kind), 15) for kind in (old, new))
    spent.opacity = gained.opacity = 1 if click else 0.4
    words = f"Convert {old.counted(count)} to a {new}"
    return Button([f"{count}", spent, "→", gained], click, label=words, tip=words)


def shortcuts(now: Moment) -> dict[str, Click | None]:
    """C, S and T pick up a shape, and a digit does whatever can be done with the tile at that position."""
    keys: dict[str, Click | None] = {
        str(kind)[0]: Select({"kind": str(kind)}) for kind in Kind if now.can_hold(kind)
    }
    for site in now.game.board.sites:
        keys[str(site.position)] = now.picking(site) if now.held is None else now.placing(site)
    if now.held is not None:
        keys["Escape"] = Select()
    return keys


def _verdict(now: Moment) -> str:
    assert now.viewer.result is not None
    low, high = sorted(side.score for side in now.game.sides)
    if winners := now.viewer.result["winners"]:
        return f"{now.name(winners[0])} wins, {high} to {low}."
    return f"A draw, {high} all." if now.viewer.result["outcome"] == "draw" else "The game was cut off."


def ending(now: Moment) -> Dialog | None:
    """Each Final effect, between the scores before and after them all."""
    result = now.viewer.result
    if result is None or now.viewer.memory.get("ending") == "closed":
        return None
    scores = [side.score for side in now.game.sides]
    before, finals = scores.copy(), []
    for site in now.game.board.sites if result["outcome"] != "cut-off" else ():
        if site.ruler is not None and (points := site.tile.final_score(site)):
            before[site.ruler] -= points
            title = Text([art.emblem(site.tile.key(), 18, "#e6cf9a"), f"  {site}"])
            finals.append(_line(title, [f"{points:+}" if seat == site.ruler else "" for seat in (RED, BLUE)]))
    rows = [
        _line(Text(""), ["Red", "Blue"]),
        _line(Text("Before Final effects", colour=art.FADED), [str(points) for points in before]),
        *finals,
        Row([], height=1, fill=art.EDGE),
        _line(Text("Score", 20, bold=True, serif=True), [str(points) for points in scores], 24),
    ]
    return Dialog(_verdict(now), rows, close=Remember({"ending": "closed"}))


def _line(title: Text, cells: list[str], size: float = 15) -> Widget:
    title.grow = 1
    figures = [
        Text(cell, size, bold=True, align="end", width=58, colour=art.lighter(colour, 0.35))
        for cell, colour in zip(cells, art.SEAT_COLOURS, strict=True)
    ]
    return Row([title, *figures])
