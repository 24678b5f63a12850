"""The icons that a card's text may name, as in `Gain 2 {coin}`."""

from __future__ import annotations

from typing import Final

from playtable.scene.paint import mixed
from playtable.scene.shapes import Group, Path, Shape

_DISC: Final = "M-9.5 0a9.5 9.5 0 1 0 19 0a9.5 9.5 0 1 0-19 0Z"

ICONS: Final = {
    "coin": ("#e8b23a", _DISC, "M-6.3 0a6.3 6.3 0 1 0 12.6 0a6.3 6.3 0 1 0-12.6 0M0-3 2.4 0 0 3-2.4 0Z"),
    "star": ("#f0c040", "M0-10 2.9-3.6 9.8-2.9 4.7 1.8 6.1 8.7 0 5.2-6.1 8.7-4.7 1.8-9.8-2.9-2.9-3.6Z", ""),
    "heart": ("#cc3333", "M0 9C-14-1-9-10-4.5-9-2-8.5-.7-7 0-5 .7-7 2-8.5 4.5-9 9-10 14-1 0 9Z", ""),
    "diamond": ("#cc3333", "M0-10Q3.5-4 8 0 3.5 4 0 10-3.5 4-8 0-3.5-4 0-10Z", ""),
    "spade": ("#20242e", "M0-10C13 0 9 6 5 6Q2 6 1 3.5 1 8 4 10H-4Q-1 8-1 3.5-2 6-5 6C-9 6-13 0 0-10Z", ""),
    "club": (
        "#20242e",
        "M-2.5-1.8A4.6 4.6 0 1 1 2.5-1.8 4.6 4.6 0 1 1 1 4Q1 8 4 10H-4Q-1 8-1 4A4.6 4.6 0 1 1-2.5-1.8Z",
        "",
    ),
    "card": ("#dfe7f5", "M-5-9H5Q7-9 7-7V7Q7 9 5 9H-5Q-7 9-7 7V-7Q-7-9-5-9Z", "M0-4.5 3.2 0 0 4.5-3.2 0Z"),
    "bolt": ("#f2a516", "M3-10-7 1.8H-1.2L-3 10 7-2.2H1.2Z", ""),
    "bag": (
        "#c08f58",
        "M-4.5-9.5H4.5L2.5-4.5C11 1 10 9.5 4 9.5H-4C-10 9.5-11 1-2.5-4.5Z",
        "M-3.5-4.5H3.5",
    ),
    "sword": (
        "#b9c3d0",
        "M9.5-9.5 8.6-4.6-1 4 1.4 6.4-.4 8.2-3.4 5.6-7.5 9.7-9.7 7.5-5.6 3.4-8.2.4-6.4-1.4-4 1 4.6-8.6Z",
        "M-4 1-1 4M-1 1 6-6",
    ),
    "shield": ("#6f9bd1", "M0-10Q4-7 8.5-7C8.5 2 6 7 0 10-6 7-8.5 2-8.5-7Q-4-7 0-10Z", "M0-6V6M-5-2H5"),
    "die": (
        "#f6f3ea",
        "M-5.5-8.5H5.5Q8.5-8.5 8.5-5.5V5.5Q8.5 8.5 5.5 8.5H-5.5Q-8.5 8.5-8.5 5.5V-5.5Q-8.5-8.5-5.5-8.5Z",
        "M-4.8-4a.8.8 0 1 0 0-.1M-.8 0a.8.8 0 1 0 0-.1M3.2 4a.8.8 0 1 0 0-.1",
    ),
    "arrow": ("#6cbf84", "M-9.5-3H1V-8L10 0 1 8V3H-9.5Z", ""),
    "target": ("#f08a7a", _DISC, "M-5.5 0a5.5 5.5 0 1 0 11 0a5.5 5.5 0 1 0-11 0M-1.2 0a1.2 1.2 0 1 0 0-.1"),
    "wood": (
        "#b57f45",
        "M-6-5H6C11-5 11 5 6 5H-6C-11 5-11-5-6-5Z",
        "M6-5C1 -5 1 5 6 5M6-1V1M-6-1.8H-1M-4.5 1.8H0",
    ),
    "stone": ("#a3a7ad", "M-10 4-7-4 0-8 7-5 10 3 6 8H-6Z", "M-7-4-1 0 7-5M-1 0 1 8"),
    "brick": ("#cf7550", "M-10-6.5H10V6.5H-10Z", "M-10 0H10M0-6.5V0M-5 0V6.5M5 0V6.5"),
    "wheat": (
        "#e2bd55",
        "M0-10Q3-7 1.5-4.5 3-6 6-6 6-2 2.5-.5 4-1 6.5-1 6 4.5 .8 5V10H-.8V5Q-6 4.5-6.5-1-4-1-2.5-.5"
        "-6-2-6-6-3-6-1.5-4.5-3-7 0-10Z",
        "M0-4V5",
    ),
    "fish": ("#6db7cf", "M-10 0Q-2-10 5.5-1.5L10-5.5V5.5L5.5 1.5Q-2 10-10 0Z", "M-3-3Q-1.5 0-3 3"),
    "leaf": ("#62b05c", "M-8 8C-11-4-2-9 9-9 9 2 4 11-8 8Z", "M-9.5 9.5 4-4"),
    "drop": ("#58a6e6", "M0-10C3-5 7-1 7 3A7 7 0 0 1-7 3C-7-1-3-5 0-10Z", "M-3.5 3Q-3.5 6-.5 6.5"),
    "fire": (
        "#ee7433",
        "M0-10C2-5 8-3 8 3A8 7 0 0 1-8 3Q-8-1-5-4-4.5-1-3 0-3-6 0-10Z",
        "M0 2C4 6 2 8 0 8-2 8-4 6 0 2",
    ),
    "gem": ("#b27de0", "M-5-7.5H5L10-2 0 9.5-10-2Z", "M-10-2H10M-2-7.5-4-2 0 9.5 4-2 2-7.5"),
    "crown": ("#e8b23a", "M-8.5 7.5-10-5-4.5 0 0-8 4.5 0 10-5 8.5 7.5Z", "M-8.5 4H8.5"),
    "skull": (
        "#ece8dd",
        "M-4.5 9.5V5.5A8.5 8.2 0 1 1 4.5 5.5V9.5Z",
        "M-4.8-1a1.3 1.3 0 1 0 0-.1M2.2-1a1.3 1.3 0 1 0 0-.1M-1.5 6.5V9M1.5 6.5V9",
    ),
    "person": ("#d9a066", "M-2.5-2.5A4.2 4.2 0 1 1 2.5-2.5Q8-1 8 9.5H-8Q-8-1-2.5-2.5Z", ""),
    "house": ("#d9b38c", "M0-9.5 10 0H7V9H-7V0H-10Z", "M-2.2 9V3H2.2V9"),
    "clock": ("#f6f3ea", _DISC, "M0-6V0L4 3"),
    "moon": ("#8fb2e6", "M3-9.5A10 10 0 1 0 9.5 4 8 8 0 0 1 3-9.5Z", ""),
    "sun": (
        "#f2a516",
        "M0-10 2.3-5.5 7-7 5.5-2.3 10 0 5.5 2.3 7 7 2.3 5.5 0 10-2.3 5.5-7 7-5.5 2.3-10 0"
        "-5.5-2.3-7-7-2.3-5.5Z",
        "M-3 0a3 3 0 1 0 6 0a3 3 0 1 0-6 0",
    ),
}
"""Each icon's colour, outline and inner lines, in a square from -10 to 10."""

_OTHER_NAMES: Final = {
    "coin": "gold money cash treasure cost price",
    "star": "vp point victory score prestige",
    "heart": "health hp life",
    "card": "draw",
    "bolt": "action energy lightning",
    "bag": "buy",
    "sword": "attack atk damage strength power combat",
    "shield": "armour armor defence defense def block reaction toughness",
    "die": "dice",
    "arrow": "speed move movement",
    "target": "range reach",
    "wood": "timber lumber",
    "stone": "ore rock",
    "brick": "clay",
    "wheat": "grain food",
    "drop": "water mana",
    "gem": "crystal",
    "skull": "curse poison",
    "person": "worker meeple faction role character",
    "house": "building",
    "clock": "time",
}
_BY_WORD: Final = {name: name for name in ICONS} | {
    word: name for name, words in _OTHER_NAMES.items() for word in words.split()
}


def icon_named(word: str) -> str | None:
    """Return the icon that a word such as `Coins` or `timber` means, if there is one."""
    word = word.strip().casefold()
    return _BY_WORD.get(word) or _BY_WORD.get(word.removesuffix("s"))


def draw_icon(name: str, x: float, y: float, size: float) -> Group:
    """Draw one of `ICONS` with its middle at a point."""
    colour, outline, lines = ICONS[name]
    parts: list[Shape] = [Path(outline, fill=colour), *([Path(lines)] if lines else [])]
    edge = mixed(colour, "#000000", 0.55)
    return Group(parts, x, y, scale=size / 21, stroke=edge, stroke_width=1.2 if size < 50 else 0.7)
