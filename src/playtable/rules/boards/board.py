"""Pieces on the cells of a topology."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import ClassVar, Generic, TypeVar

from playtable.compiler.primitives import Bits, bit, has_bit, rare, same
from playtable.errors import RulesError
from playtable.rules.boards.topology import Cell, Cells, Line, Topology

T = TypeVar("T")


class Board(Generic[T]):
    """At most one piece on each cell. A piece may be any value but None, such as a seat.

    Pieces that are equal and can be hashed count as the same piece.
    """

    _has_fixed_order: ClassVar[bool] = True
    """Tells the compiler that it does not show in which order cells were assigned."""

    topology: Topology
    _occupied: Bits
    # One bit set for each different piece. An emptied one is used again. The first two have attributes of
    # their own, which spares the many games with two kinds of piece every loop and list.
    _first_piece: T | None
    _first: Bits
    _second_piece: T | None
    _second: Bits
    _pieces: list[T]
    _groups: list[Bits]

    def __init__(self, topology: Topology) -> None:
        self.topology = topology
        self._occupied = 0
        self._first_piece = None
        self._first = 0
        self._second_piece = None
        self._second = 0
        self._pieces = []
        self._groups = []

    def __repr__(self) -> str:
        return f"<Board {{{', '.join(f'{cell}: {piece!r}' for cell, piece in self.items())}}}>"

    def __getitem__(self, cell: Cell) -> T | None:
        return self._piece_at(self.topology._index(cell))

    def __setitem__(self, cell: Cell, piece: T | None) -> None:
        bits = bit(self.topology._index(cell))
        self._lift(bits)
        if piece is not None:
            self._put(bits, piece)

    def items(self) -> Iterator[tuple[Cell, T]]:
        """Each occupied cell with its piece, in ascending order."""
        for cell in self.occupied:
            piece = self._piece_at(cell.index)
            if piece is not None:  # The caller's loop may have taken it off.
                yield cell, piece

    @property
    def occupied(self) -> Cells:
        return Cells(self.topology, self._occupied)

    @property
    def empty(self) -> Cells:
        return Cells(self.topology, self.topology._all ^ self._occupied)

    def is_full(self) -> bool:
        return self._occupied == self.topology._all

    def cells_of(self, piece: T) -> Cells:
        if _is_piece(self._first_piece, piece):
            return Cells(self.topology, self._first)
        if _is_piece(self._second_piece, piece):
            return Cells(self.topology, self._second)
        return Cells(self.topology, self._bits_of_another(piece) if self._pieces else 0)

    def cells_where(self, test: Callable[[T], bool]) -> Cells:
        """The cells whose piece passes the test."""
        found: Bits = 0
        for group in range(-2, len(self._groups)):
            bits = self._first if group == -2 else self._second if group == -1 else self._groups[group]
            piece = (
                self._first_piece
                if group == -2
                else self._second_piece
                if group == -1
                else self._pieces[group]
            )
            if bits and piece is not None and test(piece):
                found |= bits
        return Cells(self.topology, found)

    def fill(self, cells: Cells, piece: T) -> None:
        """Put the piece on each of these cells, in place of whatever is there."""
        bits = self.topology._bits(cells)
        self._lift(bits)
        self._put(bits, piece)

    def clear(self, cells: Cells) -> None:
        self._lift(self.topology._bits(cells))

    def move(self, source: Cell, target: Cell) -> None:
        """Move a piece, in place of whatever is on the target."""
        origin = self.topology._index(source)
        landing = bit(self.topology._index(target))
        piece = self._piece_at(origin)
        if piece is None:
            raise RulesError(f"There is no piece on {source} to move to {target}.")
        self._lift(bit(origin) | landing)
        self._put(landing, piece)

    def copy(self) -> Board[T]:
        """Another board with the same pieces, on which to try a move."""
        board: Board[T] = Board(self.topology)
        board._occupied = self._occupied
        board._first_piece, board._first = self._first_piece, self._first
        board._second_piece, board._second = self._second_piece, self._second
        board._pieces = self._pieces.copy()
        board._groups = self._groups.copy()
        return board

    def line_through(self, cell: Cell, length: int = 4) -> Cells:
        """Every straight run through the cell of at least `length` of its piece; empty if there is none."""
        return Cells(self.topology, self._alike(cell)).line_through(cell, length)

    def completes_line(self, cell: Cell) -> bool:
        """Whether the cell's piece fills one of the topology's named lines through it."""
        return self.topology._line_table.any_covered(self._alike(cell), cell.index)

    def completed_lines(self, cell: Cell) -> list[Line]:
        """The named lines through the cell that its piece fills."""
        table = self.topology._line_table
        return [self.topology.lines[number] for number in table.covered(self._alike(cell), cell.index)]

    def flanking(self, piece: T) -> Cells:
        """The empty cells from which this piece would trap a straight run of other pieces."""
        own = self.cells_of(piece)
        return own.flanking(self.occupied - own)

    def flanked(self, cell: Cell, piece: T) -> Cells:
        """The other pieces that lie in straight runs between the cell and a piece like this one."""
        own = self.cells_of(piece)
        return own.flanked(cell, self.occupied - own)

    def _alike(self, cell: Cell) -> Bits:
        """The cells that hold the same piece as this one."""
        index = self.topology._index(cell)
        if has_bit(self._first, index):
            return self._first
        if has_bit(self._second, index):
            return self._second
        found: Bits = 0
        for bits in self._groups:
            found = bits if has_bit(bits, index) else found
        return found

    def _piece_at(self, index: int) -> T | None:
        if has_bit(self._first | self._second, index):
            return self._first_piece if has_bit(self._first, index) else self._second_piece
        if self._groups and has_bit(self._occupied, index):
            for group, bits in enumerate(self._groups):
                if has_bit(bits, index):
                    return self._pieces[group]
        return None

    def _group_of(self, piece: T) -> int:
        for group, known in enumerate(self._pieces):
            if same(known, piece):
                return group
        return -1

    @rare
    def _bits_of_another(self, piece: T) -> Bits:
        group = self._group_of(piece)
        return 0 if group < 0 else self._groups[group]

    def _put(self, bits: Bits, piece: T) -> None:
        self._occupied |= bits
        if _is_piece(self._first_piece, piece):
            self._first |= bits
        elif _is_piece(self._second_piece, piece):
            self._second |= bits
        elif self._first_piece is None:
            self._first_piece, self._first = piece, bits
        elif self._second_piece is None:
            self._second_piece, self._second = piece, bits
        else:
            self._put_another(bits, piece)

    @rare
    def _put_another(self, bits: Bits, piece: T) -> None:
        group = self._group_of(piece)
        if group >= 0:
            self._groups[group] |= bits
        elif not self._first:
            self._first_piece, self._first = piece, bits
        elif not self._second:
            self._second_piece, self._second = piece, bits
        else:
            for group, others in enumerate(self._groups):
                if not others:
                    self._pieces[group], self._groups[group] = piece, bits
                    return
            self._pieces.append(piece)
            self._groups.append(bits)

    def _lift(self, bits: Bits) -> None:
        if self._occupied & bits:
            self._occupied = self._occupied & ~bits
            self._first = self._first & ~bits
            self._second = self._second & ~bits
            for group in range(len(self._groups)):
                self._groups[group] = self._groups[group] & ~bits


def _is_piece(known: T | None, piece: T) -> bool:
    return known is not None and same(known, piece)
