"""The ChaCha20 key stream (RFC 8439) as a random generator, in the compiled subset.

A live table draws from it, since players who see some outcomes cannot work out the rest.
"""

from __future__ import annotations

from typing import Final

from playtable.compiler.primitives import rare, wrapping_add, wrapping_multiply

_MASK: Final = 0xFFFFFFFF
_CONSTANTS: Final = (0x61707865, 0x3320646E, 0x79622D32, 0x6B206574)
_COUNTER: Final = 12


def _rotated(word: int, places: int) -> int:
    return (word << places | word >> (32 - places)) & _MASK


@rare
def _quarter_round(words: list[int], a: int, b: int, c: int, d: int) -> None:
    for first, second in ((16, 12), (8, 7)):
        words[a] = (words[a] + words[b]) & _MASK
        words[d] = _rotated(words[d] ^ words[a], first)
        words[c] = (words[c] + words[d]) & _MASK
        words[b] = _rotated(words[b] ^ words[c], second)


class ChaCha20:
    """The stream of a key of eight 32-bit words, with a nonce of zero, from block 0."""

    def __init__(self, key: list[int]) -> None:
        self.input = [*_CONSTANTS, *key, 0, 0, 0, 0]
        self.block: list[int] = []
        """What is left of the current block."""

    @rare
    def word(self) -> int:
        """Return the next eight bytes of the stream, as a little-endian signed integer."""
        if not self.block:
            self._next_block()
        low = self.block.pop(0)
        return wrapping_add(low, wrapping_multiply(self.block.pop(0), 1 << 32))

    def _next_block(self) -> None:
        words = self.input.copy()
        for step in range(80):
            # Rounds alternate between the columns and the diagonals of a square of four by four.
            column, slant = step & 3, step >> 2 & 1
            b, c, d = (column + slant) & 3, (column + 2 * slant) & 3, (column + 3 * slant) & 3
            _quarter_round(words, column, 4 + b, 8 + c, 12 + d)
        for place in range(16):
            self.block.append((words[place] + self.input[place]) & _MASK)
        self.input[_COUNTER] += 1
