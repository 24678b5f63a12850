"""A network's weights, and the tables that say which features and channels have rows among them."""

from __future__ import annotations

import functools
import math
from dataclasses import dataclass
from typing import Any, Final

import numpy as np

from playtable.engine.running.backends import Runner
from playtable.learning.encoding import Encoding, Integers, Reals, aligned, flat, runs
from playtable.learning.network import NARROW, NARROW_KEYS, VALUES, WIDTH

MOST_INPUTS: Final = 4096
"""How many features may have rows. The commonest come first."""
_MOST_NARROW_ROWS: Final = 1 << 15
_RAREST: Final = 1 / 2_000
"""A feature gets a row once it is in this share of some decisions."""
_MOST_LINKS: Final = 800
"""A board's features reach as far as they can while they reach about this many cells in all."""


@dataclass(frozen=True, eq=False)
class Tables:
    """Where a model's rows are. They only grow, so an earlier model's rows keep their numbers."""

    height: int
    narrow_height: int
    row_of: Integers
    """For each feature, its wide row or -1. An input is the feature less its centre, times its scale."""
    centres: Reals
    scales: Reals
    channel_rows: Integers
    """For each channel: its first narrow row, how many offsets have one, and its scale or else zero."""
    reaches: Integers
    channel_scales: Reals

    @staticmethod
    def blank(encoding: Encoding) -> Tables:
        features, channels = len(encoding.features), len(encoding.entities.channels)
        return Tables(
            len(encoding.wide_rows),
            len(encoding.narrow_rows),
            np.full(features, -1, np.int64),
            np.zeros(features, np.float32),
            np.zeros(features, np.float32),
            np.zeros(channels, np.int64),
            np.zeros(channels, np.int64),
            np.zeros(channels, np.float32),
        )

    @property
    def size(self) -> int:
        return self.height * WIDTH + self.narrow_height * NARROW

    def split(self, weights: Reals) -> tuple[Reals, Reals]:
        """Return views of the wide rows and the narrow ones."""
        return weights[: self.height * WIDTH].reshape(-1, WIDTH), weights[self.height * WIDTH :].reshape(
            -1, NARROW
        )

    def packed(self, encoding: Encoding) -> tuple[Any, Any]:
        """Return the arguments of `Network.configure`."""
        words = [encoding.reader_words, runs(self.row_of), encoding.network_words]
        words += [runs(self.channel_rows, self.reaches), np.array([self.height], np.int64)]
        return flat(np.concatenate(words)), flat(
            np.concatenate([self.centres, self.scales, self.channel_scales])
        )

    def is_new_to(self, runner: Runner, network: object) -> bool:
        """Return whether one of a runner's networks is yet to be configured, and take it that it will be."""
        is_new = runner.companions.get((Tables, network)) is not self
        runner.companions[Tables, network] = self
        return is_new


@dataclass(frozen=True, eq=False)
class Model:
    """A network for one encoding. Its arrays never change."""

    tables: Tables
    weights: Reals

    @staticmethod
    def blank(encoding: Encoding, rng: np.random.Generator | None = None) -> Model:
        """Return a model that knows no feature and plays uniformly at random. With `rng`, it can learn."""
        tables = Tables.blank(encoding)
        model = Model(tables, aligned(tables.size))
        if rng is not None:
            wide, narrow = model.matrices
            for rows, deviation in (
                (wide[:VALUES], WIDTH**-0.5),
                (wide[encoding.bias + 1 :], 0.03),
                (narrow[NARROW_KEYS : encoding.first_entity], 0.2),
                (narrow[encoding.first_slot :], NARROW**-0.5),
            ):
                rows[:] = rng.normal(0, deviation, rows.shape)
        return model

    @functools.cached_property
    def matrices(self) -> tuple[Reals, Reals]:
        return self.tables.split(self.weights)

    def laid_out(self, tables: Tables) -> Model:
        """Return a model that plays alike, by tables that have grown from this one's."""
        if tables is self.tables:
            return self
        grown = Model(tables, aligned(tables.size))
        for target, source in zip(grown.matrices, self.matrices, strict=True):
            target[: len(source)] = source
        return grown

    def admitting(self, encoding: Encoding, census: Reals, decisions: int, rng: np.random.Generator) -> Model:
        """Return a model that has rows for newly seen features and channels, and plays as this one does.

        Args:
            encoding: The game's.
            census: A row of `CENSUS_COLUMNS` for each feature.
            decisions: How many observations those come from.
            rng: Draws the first rows. Later ones start at zero.
        """
        old, (counts, sums, squares, firsts) = self.tables, census.astype(float).T
        decisions, known = max(decisions, int(counts.max()), 1), int((old.row_of >= 0).sum())
        fresh = np.flatnonzero(counts > _RAREST * decisions)
        fresh = fresh[np.argsort(-counts[fresh], kind="stable")][: (MOST_INPUTS - known) // 2]
        # A feature that is nearly always there often keeps its first value, and is then zero once centred.
        centres = np.where(counts > 0.9 * decisions, firsts, 0)[fresh]
        spreads = np.where(
            centres,
            (squares[fresh] - 2 * centres * sums[fresh]) / decisions + centres**2,
            squares[fresh] / counts[fresh],
        )
        row_of, all_centres, scales = old.row_of.copy(), old.centres.copy(), old.scales.copy()
        row_of[fresh], all_centres[fresh], scales[fresh] = (
            old.height + np.arange(len(fresh)),
            centres,
            _scale(spreads),
        )
        narrow_height, *by_channel = self._with_channels(encoding, counts / decisions, squares / decisions)
        if not len(fresh) and narrow_height == old.narrow_height:
            return self
        grown = self.laid_out(
            Tables(old.height + len(fresh), narrow_height, row_of, all_centres, scales, *by_channel)
        )
        if not known:
            wide, narrow = grown.matrices[0][old.height :], grown.matrices[1][old.narrow_height :]
            wide[:] = rng.normal(0, 0.5 / math.sqrt(max(4.0, counts.sum() / decisions)), wide.shape)
            narrow[:] = rng.normal(0, 0.15, narrow.shape)
        return grown

    def _with_channels(self, encoding: Encoding, counts: Any, squares: Any) -> tuple[int, Any, Any, Any]:
        """Return the narrow height and the channels' tables, given each feature's means over decisions."""
        old, entities = self.tables, encoding.entities
        rows, reaches, scales = old.channel_rows.copy(), old.reaches.copy(), old.channel_scales.copy()
        features = np.flatnonzero(entities.channel_of >= 0)
        counts, squares = (
            np.bincount(entities.channel_of[features], each[features], len(rows))
            for each in (counts, squares)
        )
        reach_of = {}
        for kind in entities.kinds:
            is_own = np.array([each is kind for _, each in entities.channels], np.bool_)
            sizes = np.cumsum([len(ring) for ring in kind.rings()])
            fitting = max(2, int((sizes * counts[is_own].sum() <= _MOST_LINKS).sum()))
            reach_of[kind] = int(reaches[is_own].max(initial=0) or sizes[:fitting][-1])
        height = old.narrow_height
        for channel in np.argsort(-counts, kind="stable"):
            reach = reach_of[entities.channels[channel][1]]
            if counts[channel] > 0 and not reaches[channel] and height + reach <= _MOST_NARROW_ROWS:
                rows[channel], reaches[channel], height = height, reach, height + reach
                scales[channel] = _scale(squares[channel] / counts[channel])
        return height, rows, reaches, scales


def _scale(mean_squares: Any) -> Any:
    return np.maximum(mean_squares, 1) ** -0.5
