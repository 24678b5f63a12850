"""The default templates of a card's front and back."""

from __future__ import annotations

import math
import re
from typing import Final, NamedTuple

from playtable.rules.schema.nodes import titled
from playtable.scene.faces.face import Face, is_file_name
from playtable.scene.faces.fonts import text_width
from playtable.scene.faces.icons import ICONS, draw_icon, icon_named
from playtable.scene.faces.parts import PRINT_INK, SMALLEST, art, paragraph, text_height
from playtable.scene.faces.setting import Problem, current_setting
from playtable.scene.paint import COLOURS, Gradient, mixed, named_colour
from playtable.scene.shapes import Circle, Group, Path, Polygon, Rect, Shape

PAPER: Final = "#fffcf3"
_MARGIN: Final = 13
"""Just over an eighth of an inch, which a cut may wander."""
_CORNER: Final = 13
_HEADER: Final = 42
_RIBBON: Final = 24
_TEXT_SIZE: Final = 21
_NUMBERS_HIGH: Final = 46
_SIGNS: Final = re.compile(r"(?:\{\w+\} ?){1,4}")
_FRENCH: Final = ("heart", "diamond", "spade", "club")
_COURTS: Final = {"1": "A", "11": "J", "12": "Q", "13": "K", "14": "A"}
_COURT_NAMES: Final = ("Ace", "Jack", "Queen", "King")
_RANK_WORDS: Final = ("Two", "Three", "Four", "Five", "Six", "Seven", "Eight", "Nine", "Ten")
_PIPS: Final = {
    2: ((), (-1, 1)),
    3: ((), (-1, 0, 1)),
    4: ((-1, 1), ()),
    5: ((-1, 1), (0,)),
    6: ((-1, 0, 1), ()),
    7: ((-1, 0, 1), (-0.5,)),
    8: ((-1, 0, 1), (-0.5, 0.5)),
    9: ((-1, -1 / 3, 1 / 3, 1), (0,)),
    10: ((-1, -1 / 3, 1 / 3, 1), (-2 / 3, 2 / 3)),
}
"""The heights of the pips in the two outer columns, and in the middle one."""


def ink_on(colour: str) -> str:
    """Return white or near-black, whichever is easier to read on a `#rrggbb` colour."""
    red, green, blue = bytes.fromhex(colour[1:7])
    return PRINT_INK if 0.3 * red + 0.59 * green + 0.11 * blue > 140 else "#ffffff"


def _dark(colour: str) -> str:
    return mixed(colour, "#000000", 0.25 if ink_on(colour) != PRINT_INK else 0.55)


def front(face: Face, width: float, height: float) -> list[Shape]:
    """Draw a face: its cost and name, then art, its kind, its text and its numbers."""
    if face.is_picture:
        return [Rect(0, 0, width, height, _CORNER, fill=PAPER), art(face.art, 0, 0, width, height)]
    if face.rank:
        return _ranked(face, width, height)
    if face.edges and not (face.text or face.flavour or face.art):
        return _tile(face, width, height)
    left, inner, bottom = _MARGIN, width - 2 * _MARGIN, height - _MARGIN
    has_header = bool(face.name or face.cost)
    top: float = _MARGIN + (_HEADER + 4) * has_header
    shapes = [
        Rect(0, 0, width, height, _CORNER, fill=face.colour),
        *_header(face, inner),
        Rect(left, top, inner, bottom - top, 6, fill=PAPER),
    ]
    rows = math.ceil(len(face.numbers) / (inner // 44))
    floor = bottom - rows * _NUMBERS_HIGH
    free = floor - top - (_RIBBON if face.kind else 0)
    if free < 0:
        advice = f"its {len(face.numbers)} numbers do not fit. Leave some out, or use larger cards."
        current_setting().problems.append(Problem(face.numbers[-1][1], advice))
    # Art keeps its place while the text shrinks, within reason. An emblem gives way.
    blocks = _blocks(face, inner - 16, free * (0.58 if face.art else 1), 11, _TEXT_SIZE if has_header else 30)
    if _tall(blocks) > free * (0.58 if face.art else 1):
        blocks = _blocks(face, inner - 16, free * (0.75 if face.art else 1), SMALLEST)
    window = max(free * 0.25 if face.art else 0, min(free - _tall(blocks), free * 0.56 if blocks else free))
    if face.art or (window >= 36 and face.name):
        shapes += _window(face, left, top, inner, window)
        top += window
    if face.kind:
        shapes.append(Rect(left, top, inner, _RIBBON, fill=_dark(face.colour)))
        shapes.append(paragraph(face.kind, left + 6, top + 1, inner - 12, 22, 16, fill="#ffffff", bold=True))
        top += _RIBBON
    spare = floor - top - _tall(blocks)
    top += 5 + max(0, spare) / 2
    longest = max(blocks, key=lambda block: block.height, default=None)
    for block in blocks:
        # If they do not all fit, the longest is the one to blame.
        tall = max(1, block.height + (spare if spare < 0 and block is longest else 0))
        fill, box = "#55524b" if block.italic else PRINT_INK, (left + 8, top, inner - 16, tall)
        shapes.append(paragraph(block.text, *box, block.size, fill=fill, italic=block.italic))
        top += tall
    return [*shapes, *_numbers(face, left, floor, inner, rows)]


class _Block(NamedTuple):
    text: str
    size: float
    italic: bool
    height: float


def _tall(blocks: list[_Block]) -> float:
    return sum(block.height for block in blocks) + (10 if blocks else 0)


def _blocks(
    face: Face, width: float, room: float, smallest: float, largest: float = _TEXT_SIZE
) -> list[_Block]:
    """Return the text, details and flavour, made smaller together until they fit or reach `smallest`."""
    cost = [("Cost", face.cost)] if len(face.cost) > 3 and not _SIGNS.fullmatch(face.cost) else []
    edges = [("Edges", ", ".join(face.edges))] if face.edges else []
    details = "\n".join(
        f"**{heading}:** {words}" if words else f"**{heading}**"
        for heading, words in (*cost, *face.details, *edges)
    )
    while True:
        blocks = []
        for text, share, italic in (
            (face.text, 1, False),
            (details, 0.78, False),
            (face.flavour, 0.68, True),
        ):
            if text:
                size = max(largest * share, min(largest, 10))
                blocks.append(_Block(text, size, italic, text_height(text, width, size, italic=italic) + 5))
        if _tall(blocks) <= room or largest <= smallest:
            return blocks
        largest = max(smallest, largest * min(0.94, (room / _tall(blocks)) ** 0.4 if room > 0 else 0))


def _header(face: Face, inner: float) -> list[Shape]:
    badge: list[Shape] = []
    taken: float = _HEADER + 3
    if _SIGNS.fullmatch(face.cost):
        taken = 25.5 * face.cost.count("{") + 4
        badge = [paragraph(face.cost.replace(" ", ""), _MARGIN, _MARGIN, taken - 3, _HEADER - 2, 22)]
    elif 0 < len(face.cost) <= 3:
        x = y = _MARGIN + _HEADER / 2 - 1
        badge = [
            Circle(x, y, 19.5, fill="#f7d774", stroke="#6b4e0e", stroke_width=2),
            paragraph(face.cost, x - 16, y - 16, 32, 32, 26, bold=True),
        ]
    taken = taken if badge else 0
    name = face.name if face.name != face.name.lower() else face.name[:1].upper() + face.name[1:]
    is_centred = text_width(name, True) * 28 < inner - 2 * taken
    room = inner - taken * (2 if is_centred else 1)
    ink = ink_on(face.colour)
    return [*badge, paragraph(name, _MARGIN + taken, _MARGIN - 1, room, _HEADER, 28, fill=ink, bold=True)]


def _window(face: Face, x: float, y: float, width: float, height: float) -> list[Shape]:
    """Draw the card's art, or in its place an emblem among rays."""
    if is_file_name(face.art):
        return [art(face.art, x, y, width, height)]
    pale, middle = mixed(face.colour, "#ffffff", 0.84), (x + width / 2, y + height / 2)

    def on_edge(turn: float) -> tuple[float, float]:
        across, down = math.cos(turn * math.tau / 32), math.sin(turn * math.tau / 32)
        reach = 1 / max(abs(across), abs(down))
        return middle[0] + across * reach * width / 2, middle[1] + down * reach * height / 2

    rays = [point for turn in range(0, 32, 2) for point in (middle, on_edge(turn), on_edge(turn + 1))]
    shapes: list[Shape] = [
        Rect(x, y, width, height, fill=pale),
        Polygon(rays, fill=mixed(face.colour, "#ffffff", 0.76)),
    ]
    if face.art:
        return [*shapes, paragraph(face.art, x + 8, y + 4, width - 16, height - 8, 15, italic=True)]
    radius = min(height * 0.42, 62)
    shapes.append(Circle(*middle, radius, fill=PAPER, stroke=face.colour, stroke_width=radius / 14))
    words = re.findall(r"\w+", f"{face.name} {' '.join(reversed(face.kind.split()))} {face.family}")
    if emblem := next((name for name in map(icon_named, words) if name and name != "card"), None):
        return [*shapes, draw_icon(emblem, *middle, radius * 1.3)]
    if face.name.casefold() in COLOURS:
        return [*shapes, Circle(*middle, radius * 0.78, fill=face.colour)]
    short = (
        face.name
        if re.fullmatch(r"(?=.*\d)\S{1,4}", face.name)
        else next(filter(str.isalnum, face.name), "").upper()
    )
    if len(face.numbers) == 1 and not (face.text or face.details):
        short = face.numbers[0][1]  # It is all that tells this card from others of its name.
    box = (middle[0] - radius * 0.8, middle[1] - radius * 0.8, radius * 1.6, radius * 1.6)
    return [*shapes, paragraph(short, *box, radius * 1.25, fill=_dark(face.colour), bold=True)]


def _numbers(face: Face, left: float, top: float, width: float, rows: int) -> list[Shape]:
    if not rows:
        return []
    tint, tall = mixed(face.colour, "#ffffff", 0.88), rows * _NUMBERS_HIGH
    shapes: list[Shape] = [Rect(left, top, width, tall, 6, fill=tint), Rect(left, top, width, 8, fill=tint)]
    each = math.ceil(len(face.numbers) / rows)
    for row in range(rows):
        numbers, y = face.numbers[row * each : (row + 1) * each], top + row * _NUMBERS_HIGH
        cell = min(110, width / max(1, len(numbers)))
        for place, (heading, number) in enumerate(numbers):
            x = left + (width - cell * len(numbers)) / 2 + cell * place + 2
            symbol = next(filter(None, map(icon_named, reversed(heading.split()))), None)
            value = f"{number}{{{symbol}}}" if symbol else number
            shapes.append(paragraph(value, x, y + 2, cell - 4, 27, 22, bold=True))
            shapes.append(paragraph(heading, x, y + 26.5, cell - 4, 18.5, 12.5, fill="#45433e"))
    return shapes


def _ranked(face: Face, width: float, height: float) -> list[Shape]:
    """Draw a playing card, with its rank and suit in two corners."""
    suit, rank, x, y = icon_named(face.suit), face.rank, width / 2, height / 2
    ink = ICONS[suit][0] if suit in _FRENCH else _dark(face.colour)
    if suit in _FRENCH:
        rank = rank[0] if rank in _COURT_NAMES else _COURTS.get(rank, rank)
        rank = str(_RANK_WORDS.index(rank) + 2) if rank in _RANK_WORDS else rank

    def pip(across: float, down: float, size: float) -> Shape:
        assert suit is not None
        plain = Group([Path(ICONS[suit][1], fill=ink)], scale=size / 21)
        sign = plain if suit in _FRENCH else draw_icon(suit, 0, 0, size)
        return Group([sign], across, down, rotate=180 if down > y + 1 else 0)

    corner = [
        paragraph(rank, 11, 11, 44 if len(rank) < 3 else 110, 50, 41, fill=ink, bold=True),
        pip(33, 76, 30) if suit else None,
    ]
    shapes: list[Shape] = [
        Rect(0, 0, width, height, _CORNER, fill=PAPER),
        Group(corner),
        Group(corner, width, height, rotate=180),
    ]
    if suit in _FRENCH and rank.isdecimal() and int(rank) in _PIPS:
        outer, middle = _PIPS[int(rank)]
        places = [*((side, at) for side in (-1, 1) for at in outer), *((0, at) for at in middle)]
        return shapes + [pip(x + side * width * 0.165, y + at * height * 0.29, 46) for side, at in places]
    if suit in _FRENCH and rank == "A":
        return [*shapes, pip(x, y, 120)]
    panel = (60, 64, width - 120, height - 128)
    shapes.append(Rect(*panel, 10, fill=mixed(ink, "#ffffff", 0.88) if suit else face.colour))
    if suit in _FRENCH:
        letter = paragraph(rank, 64, y - 52, width - 128, 104, 86, fill=ink, bold=True)
        return [*shapes, draw_icon("crown", x, y - 70, 54), letter, pip(x, y + 72, 44)]
    ink = ink if suit else ink_on(face.colour)
    shapes.append(paragraph(rank, 66, y - 70, width - 132, 120, 96, fill=ink, bold=True))
    return [*shapes, paragraph(face.suit, 66, y + 50, width - 132, 40, 24, fill=ink, bold=True)]


def _tile(face: Face, width: float, height: float) -> list[Shape]:
    """Draw a tile as the table does, with a label for whatever else it says."""
    from playtable.scene.parts.tiles import TILE, tile  # The parts draw cards with this module.

    x, y, is_hex = width / 2, height / 2, len(face.edges) == 6
    flags = tuple(heading.lower() for heading, words in face.details if not words)
    scale = min(width, height) / TILE * (math.cos(math.pi / 6) if is_hex else 1)
    ground = named_colour("field") if width == height and not is_hex else PAPER
    shapes: list[Shape] = [
        Rect(0, 0, width, height, fill=ground),
        Group([tile(face.edges, flags)], x, y, scale=scale),
    ]
    facts = [f"{heading} {words}" for heading, words in (*face.numbers, *face.details) if words]
    name = "" if face.name.lower() in (face.family.lower(), *flags) else f"**{titled(face.name)}**"
    if lines := list(filter(None, [name, face.kind, face.cost and f"Cost {face.cost}", *facts])):
        # It lies off the middle of every side, where roads run.
        wide, tall = 70, min(64, 4 + 15 * len(lines))
        left, top = (x - wide / 2, y - tall / 2) if is_hex else (x + 21, y + 22)
        shapes.append(Rect(left, top, wide, tall, 6, fill="#fffcf3dd"))
        shapes.append(paragraph("\n".join(lines), left + 3, top + 1, wide - 6, tall - 2, 12))
    return shapes


def back(title: str, colour: str, width: float, height: float) -> list[Shape]:
    """Draw a back: a picture if `title` names one, or else a lattice with the title across it."""
    ground = Rect(0, 0, width, height, _CORNER, fill=colour)
    if is_file_name(title):
        return [ground, art(title, 0, 0, width, height)]
    x, y, line = width / 2, height / 2, mixed(colour, "#ffffff", 0.55)
    inset, glow = _MARGIN + 3, Gradient((mixed(colour, "#ffffff", 0.16), colour), radial=True)
    columns, rows = round((width - 2 * inset) / 36), round((height - 2 * inset) / 50)
    across, down = (width - 2 * inset) / columns, (height - 2 * inset) / rows
    lattice = "".join(
        f"M{inset} {inset + (row + 0.5) * down:.1f}"
        + f"l{across / 2:.2f} {way * down / 2:.2f} {across / 2:.2f} {-way * down / 2:.2f}" * columns
        for row in range(rows)
        for way in (1, -1)
    )
    shapes: list[Shape] = [
        ground,
        Rect(inset, inset, width - 2 * inset, height - 2 * inset, 5, fill=glow, stroke=line, stroke_width=2),
        Path(lattice, stroke=mixed(colour, "#ffffff", 0.26), stroke_width=1.3),
    ]
    if title:
        shapes.append(Rect(30, y - 40, width - 60, 80, 8, fill=colour, stroke=line, stroke_width=2))
        shapes.append(paragraph(title, 38, y - 35, width - 76, 70, 30, fill=ink_on(colour), bold=True))
    else:
        shapes.append(Circle(x, y, 30, fill=colour, stroke=line, stroke_width=2))
    return shapes
