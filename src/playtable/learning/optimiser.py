"""The optimiser: SOAP (Vyas and others, 2024), which is Adam in the eigenbasis of Shampoo's preconditioner.

A game's features are strongly correlated, and some matter far more often than others. In that basis every
direction is learnt at about the same rate.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import Final

import numpy as np

from playtable.learning.encoding import Encoding, Reals, aligned
from playtable.learning.model import Model, Tables
from playtable.learning.network import NARROW, NARROW_KEYS, VALUES, WIDTH

_MOMENTUM: Final = 0.5
_MEMORY: Final = 0.98
"""How much of a second moment outlasts a step."""
_DAMPING: Final = 0.03
"""A direction whose gradient is below this share of its block's usual one takes a smaller step."""
_DECAY: Final = 0.01
_STEPS_PER_BASIS: Final = 32
_BLOCK: Final = 256
_ROTATED_ROWS: Final = 768
"""Of each group. The commonest features come first, and the rest are stepped by plain Adam."""


class Optimiser:
    """Steps the weights of one model, whose tables may grow."""

    def __init__(self, encoding: Encoding) -> None:
        self._encoding = encoding
        self._blocks: dict[tuple[int, int], _Block] = {}
        self.steps = 0

    def step(self, model: Model, gradient: Reals, rate: float) -> Model:
        """Return the model after a step against a gradient."""
        tables, self.steps = model.tables, self.steps + 1
        stepped = Model(tables, aligned(tables.size))
        np.multiply(model.weights, np.float32(1 - rate * _DECAY), out=stepped.weights)
        gradients = tables.split(gradient)
        for matrix, start, stop, is_rotated in self._partition(tables):
            if start < stop:
                if (matrix, start) not in self._blocks:
                    self._blocks[matrix, start] = _Block(gradients[matrix].shape[1], is_rotated)
                change = self._blocks[matrix, start].direction(gradients[matrix][start:stop])
                stepped.matrices[matrix][start:stop] -= np.multiply(change, np.float32(rate), out=change)
        return stepped

    def work(self, tables: Tables) -> float:
        """Return about how many seconds of one core a step takes."""
        shapes = [
            (stop - start, (WIDTH, NARROW)[matrix])
            for matrix, start, stop, is_rotated in self._partition(tables)
            if is_rotated and start < stop
        ]
        return (
            6e-4 + 6e-9 * tables.size + 8e-11 * sum(rows * width * (rows + width) for rows, width in shapes)
        )

    def _partition(self, tables: Tables) -> Iterator[tuple[int, int, int, bool]]:
        """Yield each block's matrix, its first row and the one after its last, and if it is rotated."""
        encoding, channels = self._encoding, len(self._encoding.narrow_rows)
        groups = [(0, start, start + WIDTH, WIDTH, WIDTH) for start in range(0, VALUES, WIDTH)]
        groups += [
            (0, VALUES, encoding.bias, _BLOCK // 2, _ROTATED_ROWS // 2),
            (0, encoding.bias, tables.height, _BLOCK, _ROTATED_ROWS),
            (1, 0, NARROW_KEYS, WIDTH, WIDTH),
            (1, NARROW_KEYS, encoding.first_slot, _BLOCK, 0),
            (1, encoding.first_slot, channels, _BLOCK // 2, _ROTATED_ROWS // 2),
            (1, channels, tables.narrow_height, _BLOCK, _ROTATED_ROWS),
        ]
        for matrix, start, stop, size, rotated in groups:
            for first in range(start, start + rotated, size):
                yield matrix, first, min(first + size, stop), True
            yield matrix, start + rotated, stop, False


class _Block:
    """The moments of some rows. They are kept in the rotated basis."""

    def __init__(self, width: int, is_rotated: bool) -> None:
        self._is_rotated = is_rotated
        self._steps = 0
        self._first = self._second = np.zeros((0, width), np.float32)
        self._is_met = np.zeros(0, np.bool_)
        self._covariances = [np.zeros((0, 0), np.float32), np.zeros((width, width), np.float32)]
        self._left, self._right = np.eye(0, dtype=np.float32), np.eye(width, dtype=np.float32)

    def direction(self, gradient: Reals) -> Reals:
        """Return the step for a gradient, whose entries are at most about 1."""
        if len(gradient) > len(self._first):
            self._grow(len(gradient))
        if not self._is_met.all():
            self._is_met |= gradient.any(axis=1)
            if not self._is_met.any():
                return np.zeros_like(gradient)
        self._steps += 1
        if self._is_rotated:
            self._follow(gradient)
            gradient = self._left.T @ gradient @ self._right
        self._first = self._first + np.float32(1 - _MOMENTUM) * (gradient - self._first)
        self._second = self._second + np.float32(max(1 - _MEMORY, 1 / self._steps)) * (
            gradient**2 - self._second
        )
        usual = self._second.mean() * len(gradient) / self._is_met.sum()
        damping = np.float32((_DAMPING if self._is_rotated else 4 * _DAMPING) ** 2 * usual + 1e-20)
        step: Reals = self._first / np.sqrt(self._second + damping)
        if self._is_rotated:
            step = self._left @ np.clip(step, -1, 1) @ self._right.T
            step[~self._is_met] = 0
        return step

    def _follow(self, gradient: Reals) -> None:
        """Keep up the covariances of the rows and the columns, and now and then their eigenvectors."""
        is_early = self._steps < _STEPS_PER_BASIS
        if is_early or self._steps % 2 == 0:
            for covariance, side in zip(self._covariances, (gradient, gradient.T), strict=True):
                covariance *= np.float32(_MEMORY)
                covariance += side @ side.T
        if self._steps.bit_count() == 1 or self._steps % (_STEPS_PER_BASIS << (self._steps > 512)) == 0:
            first = self._left @ self._first @ self._right.T
            left, right = (np.linalg.eigh(each)[1][:, ::-1].copy() for each in self._covariances)
            self._second = (left.T @ self._left) ** 2 @ self._second @ (self._right.T @ right) ** 2
            self._first, self._left, self._right = left.T @ first @ right, left, right

    def _grow(self, height: int) -> None:
        old, more = len(self._first), height - len(self._first)
        self._first, self._second = (
            np.pad(each, ((0, more), (0, 0))) for each in (self._first, self._second)
        )
        self._is_met = np.pad(self._is_met, (0, more))
        if self._is_rotated:
            self._covariances[0], self._left = (
                np.pad(each, (0, more)) for each in (self._covariances[0], self._left)
            )
            self._left[old:, old:] = np.eye(more)
