"""Arranging cards, tokens and boards on sheets of paper."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Final

from playtable.errors import UsageError
from playtable.printing.artwork import Drawn
from playtable.printing.pictures import Page, Picture, Placed, picture_of
from playtable.scene import Group, Label, Path, Rect, Shape
from playtable.scene.faces.templates import Size

PAPERS: Final[dict[str, Size]] = {"a4": (21000 / 25.4, 29700 / 25.4), "letter": (850, 1100)}
_MARGIN: Final = 25
"""Most printers leave a quarter of an inch blank."""
_BOARD_MARGIN: Final = 36
_GAP: Final = 2
_MARK: Final = 12
_GREY: Final = "#55585f"


@dataclass(frozen=True)
class _Grid:
    """Equal cells in the middle of a page. Being centred, it lies on its own mirror image."""

    paper: Size
    cell: Size
    columns: int
    rows: int

    @property
    def left(self) -> float:
        return (self.paper[0] - self.columns * self.cell[0]) / 2

    @property
    def top(self) -> float:
        return (self.paper[1] - self.rows * self.cell[1]) / 2

    def middle(self, place: int) -> tuple[float, float]:
        row, column = divmod(place, self.columns)
        return self.left + (column + 0.5) * self.cell[0], self.top + (row + 0.5) * self.cell[1]

    def crop_marks(self, bleed: float) -> Shape:
        """Draw a short line in the margins at each end of every cut."""
        (width, height), (across, down) = self.paper, self.cell
        xs = {
            round(self.left + at * across + x, 2)
            for at in range(self.columns)
            for x in (bleed, across - bleed)
        }
        ys = {round(self.top + at * down + y, 2) for at in range(self.rows) for y in (bleed, down - bleed)}
        data = [
            f"M{x} {self.top - _GAP:.2f}v{-_MARK}M{x} {height - self.top + _GAP:.2f}v{_MARK}"
            for x in sorted(xs)
        ]
        data += [
            f"M{self.left - _GAP:.2f} {y}h{-_MARK}M{width - self.left + _GAP:.2f} {y}h{_MARK}"
            for y in sorted(ys)
        ]
        return Path("".join(data), stroke="#000000", stroke_width=0.5)


def _grid_for(paper: Size, cell: Size) -> _Grid:
    columns, rows = (int((paper[side] - 2 * _MARGIN + 0.01) // cell[side]) for side in (0, 1))
    return _Grid(paper, cell, columns, rows)


def _whole(picture: Picture) -> Placed:
    return Placed(picture, picture.width / 2, picture.height / 2)


def _caption(grid: _Grid, words: str) -> Shape:
    """Draw a line outside the crop marks, in the wider margin."""
    if grid.top >= grid.left:
        return Label(grid.paper[0] / 2, grid.paper[1] - grid.top + 24, words, 8.5, fill=_GREY)
    return Group([Label(0, 0, words, 8.5, fill=_GREY)], grid.left - 23, grid.paper[1] / 2, rotate=-90)


def _page(grid: _Grid, placed: list[Placed], shapes: Sequence[Shape]) -> Page:
    return Page(*grid.paper, [*placed, _whole(picture_of(shapes, *grid.paper))])


def cut_out_pages(
    items: Sequence[Drawn], paper: Size, bleed: float, caption: str
) -> Iterator[tuple[Page, Page | None]]:
    """Yield pages with every copy of some things of one size, each with the page of their backs.

    The backs are mirrored, for paper that is turned over its long edge.

    Raises:
        UsageError: If not even one fits on the paper.
    """
    width, height = items[0].front.width, items[0].front.height
    upright, sideways = _grid_for(paper, (width, height)), _grid_for(paper, (height, width))
    grid = max(upright, sideways, key=lambda each: each.columns * each.rows)
    turn, each_page = 0 if grid is upright else 90, grid.columns * grid.rows
    if not each_page:
        raise UsageError(f"A card of {width / 100:g} by {height / 100:g} inches does not fit on the paper.")
    copies = [item for item in items for _ in range(item.copies)]
    marks, count = grid.crop_marks(bleed), math.ceil(len(copies) / each_page)
    for number in range(count):
        fronts, backs, edges = [], [], []
        for place, item in enumerate(copies[number * each_page : (number + 1) * each_page]):
            x, y = grid.middle(place)
            fronts.append(Placed(item.front, x, y, turn))
            if item.back is not None:
                backs.append(Placed(item.back, paper[0] - x, y, -turn))
            # Where neighbours share a cut and a colour, nothing else would show the scissors the way.
            corner = (x - grid.cell[0] / 2, y - grid.cell[1] / 2)
            edges += [] if bleed else [Rect(*corner, *grid.cell, stroke="#00000066", stroke_width=0.4)]
        words = f"{caption} · {number + 1} of {count} · Print at 100%"
        front = _page(grid, fronts, [*edges, marks, _caption(grid, words)])
        note = _caption(grid, f"Backs of sheet {number + 1} · Print on both sides, and flip on the long edge")
        yield front, _page(grid, backs, [marks, note]) if backs else None


def board_pages(board: Drawn, paper: Size, caption: str) -> Iterator[Page]:
    """Yield a board at its full size in equal parts, turned if that takes fewer pages."""
    picture = board.front

    def parts(size: Size) -> tuple[int, int]:
        across, down = (math.ceil(size[side] / (paper[side] - 2 * _BOARD_MARGIN)) for side in (0, 1))
        return across, down

    upright, sideways = (picture.width, picture.height), (picture.height, picture.width)
    size = min(upright, sideways, key=lambda each: math.prod(parts(each)))
    columns, rows = parts(size)
    grid = _Grid(paper, (size[0] / columns, size[1] / rows), 1, 1)
    (width, height), left, top = grid.cell, grid.left, grid.top
    mask = Path(f"M0 0H{paper[0]}V{paper[1]}H0ZM{left} {top}v{height}h{width}v{-height}Z", fill="#ffffff")
    for row in range(rows):
        for column in range(columns):
            middle = (left - column * width + size[0] / 2, top - row * height + size[1] / 2)
            part = (
                f" · Row {row + 1} of {rows}, column {column + 1} of {columns}" if rows * columns > 1 else ""
            )
            edge = Rect(left, top, width, height, stroke="#00000066", stroke_width=0.4)
            shapes = [mask, edge, grid.crop_marks(0), _caption(grid, f"{caption}{part} · Print at 100%")]
            yield _page(grid, [Placed(picture, *middle, 0 if size is upright else 90)], shapes)


def blank_page(paper: Size) -> Page:
    """Return the back of a page that has nothing there."""
    words = Label(paper[0] / 2, paper[1] - 40, "Left blank for printing on both sides", 8.5, fill=_GREY)
    return Page(*paper, [_whole(picture_of([words], *paper))])
