"""The policy and value network. CPython runs it as it is, and the compiler takes it whole.

All its weights are rows of one matrix. The first layer sums the rows of the features that are not zero, as
NNUE does. A second layer is added to it, and each output is the dot product of that sum with a row. An
action has no output of its own: its logit is the sum of those of its *keys*, the move and each argument.
"""

from __future__ import annotations

import math
from typing import Final

from playtable.compiler.primitives import Buffer, Floats, add_scaled, clear, dot, hot, refuel
from playtable.rl.stepper import Stepper

WIDTH: Final = 128

# The matrix's rows. After the values, one for each seat from the observer on, come keys and then features.
FIRST_BIAS: Final = 0
SECOND_BIAS: Final = 1
SECOND_LAYER: Final = 2
VALUES: Final = SECOND_LAYER + WIDTH

MOST_FEATURES: Final = 1 << 14
"""In one observation. Any more are ignored."""
MOST_VALUES: Final = 4096
"""Trajectory this many, the values of an argument share keys."""

EXACT_LEVELS: Final = 24
LEVEL_STEP: Final = 4
LEVELS: Final = 48
"""A lone number is also given as a flag for its level: one for each of the first values, then for ranges."""

# The caller's scratch array begins with an observation's values.
_FIRST: Final = MOST_FEATURES
_SECOND: Final = _FIRST + WIDTH
_TOP: Final = _SECOND + WIDTH
_TOP_ERROR: Final = _TOP + WIDTH
_SECOND_ERROR: Final = _TOP_ERROR + WIDTH
_FIRST_ERROR: Final = _SECOND_ERROR + WIDTH
SCRATCH: Final = _FIRST_ERROR + WIDTH

PART_COLUMNS: Final = 6
"""A part of an action: its block's first number and the one after its last, the part's stride and size,
the row of its first key, and whether it is a seat. The parts of one block are adjacent."""

_LINEAR_RANGE: Final = 3.0
"""Inputs beyond this grow only as their logarithm."""
_NEGLIGIBLE: Final = 1e-4
_LEAST_GRADIENT: Final = 0.05
"""A row whose gradient over a batch is smaller than this takes a smaller step."""
_MEMORY: Final = 0.99
"""How much of a row's mean squared gradient outlasts a step."""


class Network:
    """Evaluates decisions of one game. The weights and the scratch array are the caller's.

    `rows` and `inputs` hold observations end to end, and `actions` the legal actions, so that a decision is
    a range of each. The caller truncates them.
    """

    def __init__(self) -> None:
        self.players = 0
        self.rows: list[int] = []
        self.inputs: list[float] = []
        self.actions: list[int] = []
        self.chances: list[float] = []
        """The policy at the decision last evaluated."""
        self.log_chances: list[float] = []

        self.parts: list[int] = []
        self.levelled: list[int] = []
        """The features that have levels. The flags of those are the last features, in this order."""
        self.row_of: list[int] = []
        """For each feature. It is -1 until the feature is given a row."""
        self.centres: list[float] = []
        self.scales: list[float] = []
        self.centred: list[int] = []
        self.unknown: list[float] = []
        """For each feature without a row: how often it was seen, its sum, and its sum of squares."""

        self.totals: list[float] = []
        self.keys: list[int] = []
        self.key_ends: list[int] = []
        self.distinct_keys: list[int] = []
        self.of_key: list[float] = []
        """Each distinct key's output, and then its error."""
        self.stamps: list[int] = []
        self.stamp = 0
        self.active = [0] * WIDTH
        self.active_count = 0
        self.is_touched: list[bool] = []
        self.touched: list[int] = []
        self.input_sums: list[float] = []
        """For each row, the sum of its input over the batch."""
        self.batch_size = 0

    def configure(
        self,
        players: int,
        height: int,
        parts: Buffer,
        levelled: Buffer,
        row_of: Buffer,
        centres: Floats,
        scales: Floats,
    ) -> None:
        """Take a model's tables. `height` is the number of its rows."""
        self.players, self.batch_size = players, 0
        self.forget(0, 0)
        for numbers in (self.parts, self.levelled, self.row_of, self.centred, self.stamps, self.touched):
            numbers.clear()
        for reals in (self.centres, self.scales, self.unknown, self.totals, self.of_key, self.input_sums):
            reals.clear()
        self.is_touched.clear()
        for word in range(len(parts)):
            self.parts.append(parts[word])
        for place in range(len(levelled)):
            self.levelled.append(levelled[place])
        for feature in range(len(row_of)):
            self.row_of.append(row_of[feature])
            self.centres.append(centres[feature])
            self.scales.append(scales[feature])
            self.totals.append(0.0)
            for _ in range(3):
                self.unknown.append(0.0)
            if centres[feature] != 0:
                self.centred.append(feature)
        for _ in range(height):
            self.stamps.append(0)
            self.of_key.append(0.0)
            self.input_sums.append(0.0)
            self.is_touched.append(False)

    # Reading a decision

    def forget(self, features: int, actions: int) -> None:
        """Truncate the observations and the actions to these lengths."""
        del self.rows[features:]
        del self.inputs[features:]
        del self.actions[actions:]

    def list_actions(self, game: Stepper, seat: int) -> int:
        """Append the actions that a bot may take, and return how many they are."""
        fallback = game.action(0) if game.list_actions(seat) > 0 else -1
        count = game.list_bot_actions(seat)
        for index in range(count):
            self.actions.append(game.action(index))
        if count == 0:
            self.actions.append(fallback)
        return max(count, 1)

    def observe(self, game: Stepper, seat: int, indexes: Buffer, scratch: Floats) -> None:
        """Append a seat's observation, centred and scaled."""
        count = min(game.list_features(seat, indexes, scratch), len(indexes))
        totals = self.totals
        for place in range(count):
            totals[indexes[place]] += scratch[place]
        flags = len(totals) - LEVELS * len(self.levelled)
        for feature in self.levelled:
            if totals[feature] > 0 and count < len(indexes):
                level = math.ceil(min(totals[feature], 1e6)) - 1
                if level > EXACT_LEVELS:
                    level = min(EXACT_LEVELS + (level - EXACT_LEVELS) // LEVEL_STEP, LEVELS - 1)
                indexes[count], totals[flags + level] = flags + level, 1.0
                count += 1
            flags += LEVELS
        for feature in self.centred:
            totals[feature] -= self.centres[feature]
            self._take(feature)
        for place in range(count):
            self._take(indexes[place])

    @hot
    def _take(self, feature: int) -> None:
        total = self.totals[feature]
        if total == 0:
            return
        self.totals[feature] = 0.0
        row = self.row_of[feature]
        if row < 0:
            self.unknown[3 * feature] += 1
            self.unknown[3 * feature + 1] += total
            self.unknown[3 * feature + 2] += total * total
            return
        value = total * self.scales[feature]
        if abs(value) > _LINEAR_RANGE:
            value = math.copysign(_LINEAR_RANGE + math.log(abs(value) - _LINEAR_RANGE + 1), value)
        self.rows.append(row)
        self.inputs.append(value)

    def find_keys(self, seat: int, first: int, last: int) -> None:
        """List the keys of `actions[first:last]`, which are in ascending order."""
        parts, block = self.parts, 0
        self.keys.clear()
        self.key_ends.clear()
        for place in range(first, last):
            number = self.actions[place]
            while number >= parts[block + 1]:
                block += PART_COLUMNS
            base, part = parts[block], block
            while part < len(parts) and parts[part] == base:
                size = parts[part + 3]
                digit = (number - base) // parts[part + 2] % size if size > 1 else 0
                if parts[part + 5] and digit < self.players:
                    digit = (digit - seat) % self.players
                self.keys.append(parts[part + 4] + digit % MOST_VALUES)
                part += PART_COLUMNS
            self.key_ends.append(len(self.keys))

    # Evaluating

    def forward(self, weights: Floats, scratch: Floats, first: int, last: int) -> None:
        """Run the hidden layers on the observation in `rows[first:last]`."""
        refuel()
        clear(scratch, _FIRST, 3 * WIDTH)
        add_scaled(scratch, _FIRST, weights, FIRST_BIAS * WIDTH, 2 * WIDTH, 1.0)
        for place in range(first, last):
            add_scaled(scratch, _FIRST, weights, self.rows[place] * WIDTH, WIDTH, self.inputs[place])
        active, count = self.active, 0
        for unit in range(WIDTH):
            # Half the units are off, at random, so a branch here would cost more than the layer.
            value = scratch[_FIRST + unit]
            active[count] = unit
            count += int(value > 0)
            scratch[_TOP + unit] = (value + abs(value)) / 2
        self.active_count = count
        for place in range(count):
            unit = active[place]
            add_scaled(scratch, _SECOND, weights, (SECOND_LAYER + unit) * WIDTH, WIDTH, scratch[_TOP + unit])
        for unit in range(WIDTH):
            value = scratch[_SECOND + unit]
            scratch[_TOP + unit] += (value + abs(value)) / 2
        scratch[_TOP] = 1.0  # The outputs' bias.

    @hot
    def value(self, weights: Floats, scratch: Floats, distance: int) -> float:
        """After `forward`, return the expected reward of the seat this far after the observer."""
        return dot(weights, (VALUES + distance) * WIDTH, scratch, _TOP, WIDTH)

    def policy(self, weights: Floats, scratch: Floats, seat: int, first: int, last: int) -> None:
        """After `forward`, fill `chances` and `log_chances` for `actions[first:last]`."""
        self.find_keys(seat, first, last)
        self.stamp += 1
        self.distinct_keys.clear()
        chances, logits = self.chances, self.log_chances
        chances.clear()
        logits.clear()
        start, highest = 0, -math.inf
        for end in self.key_ends:
            logit = 0.0
            for place in range(start, end):
                key = self.keys[place]
                if self.stamps[key] != self.stamp:
                    self.stamps[key] = self.stamp
                    self.distinct_keys.append(key)
                    self.of_key[key] = dot(weights, key * WIDTH, scratch, _TOP, WIDTH)
                logit += self.of_key[key]
            logit = logit if math.isfinite(logit) else 0.0
            logits.append(logit)
            start, highest = end, max(highest, logit)
        total = 0.0
        for logit in logits:
            chances.append(math.exp(max(logit - highest, -60.0)))
            total += chances[-1]
        shift = highest + math.log(total)
        for index in range(len(logits)):
            chances[index] /= total
            logits[index] -= shift

    # Learning

    def backward(
        self,
        weights: Floats,
        gradient: Floats,
        scratch: Floats,
        first: int,
        last: int,
        logit_errors: list[float],
        value_errors: list[float],
    ) -> None:
        """After `forward` and `policy`, add to the gradient, given the loss's slope at each output."""
        for key in self.distinct_keys:
            self.of_key[key] = 0.0
        start = 0
        for index, end in enumerate(self.key_ends):
            for place in range(start, end):
                self.of_key[self.keys[place]] += logit_errors[index]
            start = end
        clear(scratch, _TOP_ERROR, 3 * WIDTH)
        for key in self.distinct_keys:
            self._back_from_output(weights, gradient, scratch, key, self.of_key[key])
        for distance, error in enumerate(value_errors):
            self._back_from_output(weights, gradient, scratch, VALUES + distance, error)
        scratch[_TOP_ERROR] = 0.0
        for unit in range(WIDTH):
            scratch[_SECOND_ERROR + unit] = scratch[_TOP_ERROR + unit] * int(scratch[_SECOND + unit] > 0)
        self._add(gradient, SECOND_BIAS, scratch, _SECOND_ERROR, 1.0)
        for place in range(self.active_count):
            unit = self.active[place]
            row = SECOND_LAYER + unit
            through = dot(weights, row * WIDTH, scratch, _SECOND_ERROR, WIDTH)
            scratch[_FIRST_ERROR + unit] = scratch[_TOP_ERROR + unit] + through
            self._add(gradient, row, scratch, _SECOND_ERROR, scratch[_FIRST + unit])
        self._add(gradient, FIRST_BIAS, scratch, _FIRST_ERROR, 1.0)
        for place in range(first, last):
            self._add(gradient, self.rows[place], scratch, _FIRST_ERROR, self.inputs[place])
            self.input_sums[self.rows[place]] += self.inputs[place]
        self.batch_size += 1

    @hot
    def _back_from_output(
        self, weights: Floats, gradient: Floats, scratch: Floats, row: int, error: float
    ) -> None:
        if abs(error) > _NEGLIGIBLE:
            add_scaled(scratch, _TOP_ERROR, weights, row * WIDTH, WIDTH, error)
            self._add(gradient, row, scratch, _TOP, error)

    @hot
    def _add(self, gradient: Floats, row: int, scratch: Floats, start: int, factor: float) -> None:
        add_scaled(gradient, row * WIDTH, scratch, start, WIDTH, factor)
        if not self.is_touched[row]:
            self.is_touched[row] = True
            self.touched.append(row)

    def descend(self, weights: Floats, gradient: Floats, moments: Floats, rate: float) -> None:
        """Take a step of RMSProp, with one second moment for each row, and zero the gradient.

        The first layer steps as if its inputs were centred on the batch's means, which they cannot be and
        stay sparse. Otherwise all the features that play keeps steady would move as one huge bias.
        """
        bias = FIRST_BIAS * WIDTH
        for row in self.touched:
            at, mean = row * WIDTH, self.input_sums[row] / self.batch_size
            if mean != 0:
                add_scaled(gradient, at, gradient, bias, WIDTH, -mean)
            square = dot(gradient, at, gradient, at, WIDTH) / WIDTH
            moments[row] = _MEMORY * moments[row] + (1 - _MEMORY) * square if moments[row] > 0 else square
            step = -rate / (math.sqrt(moments[row]) + _LEAST_GRADIENT)
            add_scaled(weights, at, gradient, at, WIDTH, step)
            if mean != 0:
                add_scaled(weights, bias, gradient, at, WIDTH, -step * mean)
        for row in self.touched:
            clear(gradient, row * WIDTH, WIDTH)
            self.is_touched[row], self.input_sums[row] = False, 0.0
        self.touched.clear()
        self.batch_size = 0


def sharpen(chances: list[float], has_secrets: bool) -> None:
    """Turn a policy that explores into weights to play by.

    Where there are secrets it must go on mixing, so only its unlikely actions are dropped.
    """
    highest = max(chances)
    for index, chance in enumerate(chances):
        share = chance / highest
        chances[index] = (share if share > 0.25 else 0.0) if has_secrets else share**8


def draw(weights: list[float], fraction: float) -> int:
    """Return the index on which a fraction of the weights' total falls."""
    left, found = fraction * sum(weights), 0
    for index, weight in enumerate(weights):
        if weight > 0:
            found, left = index, left - weight
            if left < 0:
                break
    return found
