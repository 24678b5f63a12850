"""Reading a decision from the game, as the network's inputs. The compiler takes this whole."""

from __future__ import annotations

import math
from typing import Final

from playtable.compiler.primitives import Buffer, Floats, hot
from playtable.rl.stepper import Stepper

MOST_FEATURES: Final = 1 << 14
"""In one observation. Any more are ignored."""
MOST_VALUES: Final = 4096
"""Past this many, the values of an argument share keys."""

EXACT_LEVELS: Final = 24
LEVEL_STEP: Final = 4
LEVELS: Final = 48
"""A lone number is also given as a flag for its level: one for each of the first values, then for ranges."""

# The columns of the table of actions' parts. The parts of one block of actions are adjacent.
_BASE: Final = 0
_END: Final = 1
_STRIDE: Final = 2
_SIZE: Final = 3
_FIRST: Final = 4
"""The part's first key or, if it has a slot, where its entities begin in `named`."""
_IS_SEAT: Final = 5
_SLOT: Final = 6
PART_COLUMNS: Final = 7

CENSUS_COLUMNS: Final = 4
"""For a feature without a row: how often it was seen, its sum, its sum of squares and its first value."""

_LINEAR_RANGE: Final = 3.0
"""Inputs beyond this grow only as their logarithm."""


class Decision:
    """A seat's choice: what the network is told of it, and then what it makes of it."""

    def __init__(self) -> None:
        self.seat = 0
        # For each feature that has a row of the first layer:
        self.rows: list[int] = []
        self.inputs: list[float] = []
        # For each feature of an entity:
        self.entities: list[int] = []
        self.channels: list[int] = []
        self.amounts: list[float] = []

        self.actions: list[int] = []
        self.keys: list[int] = []
        self.key_ends: list[int] = []
        self.mentions: list[int] = []
        """For each entity that an action names, its place in `references`."""
        self.mention_ends: list[int] = []
        self.references: list[int] = []
        """The slot and the entity of each distinct mention."""
        self.distinct_keys: list[int] = []
        self.has_interplay = False
        """Whether an action has several arguments."""

        # The network's activations lie on the caller's tape, in these runs.
        self.start = 0
        self.head = 0
        self.end = 0
        self.live: list[int] = []
        """The entities that some feature reaches, in their order on the tape."""
        self.sources: list[int] = []
        """For each reference, where its entity lies on the tape, or -1."""
        self.values: list[float] = []
        """The expected reward of each seat, from the decider on."""
        self.chances: list[float] = []
        self.log_chances: list[float] = []

        self.choice = 0
        self.is_trial = False
        """Whether the choice was imposed, and not the policy's."""

    def has_key(self, index: int, key: int) -> bool:
        for place in range(self.key_ends[index - 1] if index > 0 else 0, self.key_ends[index]):
            if self.keys[place] == key:
                return True
        return False


class Reader:
    """Fills in decisions by one model's tables. `Tables.packed` writes what `configure` reads."""

    def __init__(self) -> None:
        self.players = 0
        self.parts: list[int] = []
        self.named: list[int] = []
        """The entity that each value of an argument names, or -1."""
        self.levelled: list[int] = []
        """The features that have levels. The flags of those are the last features, in this order."""
        # For each feature:
        self.entity_of: list[int] = []
        """It is -1 for none, and below that for the entity at which holder `-2 - entity` stands."""
        self.channel_of: list[int] = []
        self.holder_of: list[int] = []
        """The holder that the feature puts at its entity, or -1."""
        self.row_of: list[int] = []
        self.centres: list[float] = []
        self.scales: list[float] = []
        self.totals: list[float] = []

        self.channel_scales: list[float] = []
        """Zero for a channel that has no rows yet."""
        self.centred: list[int] = []
        self.places: list[int] = []
        """Where each holder stands, or -1."""
        self.strangers: list[int] = []
        self.stranger_values: list[float] = []
        self.stamp = 0
        self.key_stamps: list[int] = []
        self.reference_stamps: list[int] = []
        self.reference_places: list[int] = []

    def configure(self, words: Buffer, reals: Floats) -> int:
        """Take the tables, and return how many of the words were read."""
        self.players = words[0]
        at = read_words(words, 3, self.parts)
        for table in (
            self.named,
            self.levelled,
            self.entity_of,
            self.channel_of,
            self.holder_of,
            self.row_of,
        ):
            at = read_words(words, at, table)
        count = len(self.row_of)
        for numbers in (self.centres, self.scales, self.totals, self.channel_scales):
            numbers.clear()
        self.centred.clear()
        for feature in range(count):
            self.centres.append(reals[feature])
            self.scales.append(reals[count + feature])
            self.totals.append(0.0)
            if reals[feature] != 0:
                self.centred.append(feature)
        for place in range(2 * count, len(reals)):
            self.channel_scales.append(reals[place])
        fill(self.key_stamps, words[1], 0)
        fill(self.places, words[2], -1)
        fill(self.reference_stamps, len(self.named), 0)
        fill(self.reference_places, len(self.named), 0)
        return at

    def list_actions(self, game: Stepper, seat: int, decision: Decision) -> int:
        """Begin a decision with the actions that a bot may take, and return how many they are."""
        decision.seat = seat
        decision.actions.clear()
        fallback = game.action(0) if game.list_actions(seat) > 0 else -1
        for index in range(game.list_bot_actions(seat)):
            decision.actions.append(game.action(index))
        if not decision.actions:
            decision.actions.append(fallback)
        return len(decision.actions)

    def find_keys(self, decision: Decision) -> None:
        """List the keys and the mentions of the decision's actions, which are in ascending order."""
        parts, block = self.parts, 0
        for numbers in (
            decision.keys,
            decision.key_ends,
            decision.distinct_keys,
            decision.mentions,
            decision.mention_ends,
            decision.references,
        ):
            numbers.clear()
        decision.has_interplay = False
        self.stamp += 1
        for number in decision.actions:
            while number >= parts[block + _END]:
                block += PART_COLUMNS
            base, part, before = parts[block + _BASE], block, len(decision.keys)
            while part < len(parts) and parts[part + _BASE] == base:
                size, digit = parts[part + _SIZE], number - base
                if size < parts[part + _END] - base:
                    digit = digit // parts[part + _STRIDE] % size if size > 1 else 0
                if parts[part + _IS_SEAT] and digit < self.players:
                    digit = (digit - decision.seat) % self.players
                if parts[part + _SLOT] >= 0:
                    self._mention(decision, parts[part + _SLOT], parts[part + _FIRST] + digit)
                else:
                    key = parts[part + _FIRST] + digit % MOST_VALUES
                    decision.keys.append(key)
                    if self.key_stamps[key] != self.stamp:
                        self.key_stamps[key] = self.stamp
                        decision.distinct_keys.append(key)
                part += PART_COLUMNS
            decision.has_interplay = decision.has_interplay or len(decision.keys) > before + 2
            decision.key_ends.append(len(decision.keys))
            decision.mention_ends.append(len(decision.mentions))

    @hot
    def _mention(self, decision: Decision, slot: int, value: int) -> None:
        if self.named[value] < 0:
            return
        if self.reference_stamps[value] != self.stamp:
            self.reference_stamps[value] = self.stamp
            self.reference_places[value] = len(decision.references) // 2
            decision.references.append(slot)
            decision.references.append(self.named[value])
        decision.mentions.append(self.reference_places[value])

    def observe(self, game: Stepper, decision: Decision, indexes: Buffer, tape: Floats) -> None:
        """Read the decider's observation."""
        self.strangers.clear()
        self.stranger_values.clear()
        for numbers in (decision.rows, decision.entities, decision.channels):
            numbers.clear()
        decision.inputs.clear()
        decision.amounts.clear()
        count = min(game.list_features(decision.seat, indexes, tape), len(indexes))
        totals = self.totals
        for place in range(count):
            totals[indexes[place]] += tape[place]
        if self.channel_scales:
            self._observe_entities(decision, indexes, tape, count)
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
            self._take(decision, feature)
        for place in range(count):
            self._take(decision, indexes[place])

    def _observe_entities(self, decision: Decision, indexes: Buffer, tape: Floats, count: int) -> None:
        if self.places:
            fill(self.places, len(self.places), -1)
            for place in range(count):
                if (holder := self.holder_of[indexes[place]]) >= 0:
                    self.places[holder] = self.entity_of[indexes[place]]
        for place in range(count):
            feature = indexes[place]
            entity = self.entity_of[feature]
            if entity < -1:
                entity = self.places[-2 - entity]
            if entity >= 0 and (scale := self.channel_scales[self.channel_of[feature]]) > 0:
                decision.entities.append(entity)
                decision.channels.append(self.channel_of[feature])
                decision.amounts.append(_squashed(tape[place] * scale))

    @hot
    def _take(self, decision: Decision, feature: int) -> None:
        total = self.totals[feature]
        if total == 0:
            return
        self.totals[feature] = 0.0
        row = self.row_of[feature]
        if row >= 0:
            decision.rows.append(row)
            decision.inputs.append(_squashed(total * self.scales[feature]))
        else:
            self.strangers.append(feature)
            self.stranger_values.append(total)

    def count_strangers(self, census: Floats) -> None:
        """Add the last observation's features that lack a row to a table of `CENSUS_COLUMNS`."""
        for place, feature in enumerate(self.strangers):
            at, total = CENSUS_COLUMNS * feature, max(-1e9, min(1e9, self.stranger_values[place]))
            if census[at] == 0:
                census[at + 3] = total
            census[at] += 1
            census[at + 1] += total
            census[at + 2] += total * total


@hot
def _squashed(value: float) -> float:
    if abs(value) <= _LINEAR_RANGE:
        return value
    return math.copysign(_LINEAR_RANGE + math.log(abs(value) - _LINEAR_RANGE + 1), value)


def read_words(words: Buffer, at: int, table: list[int]) -> int:
    """Copy a run that begins with its length, and return where the next begins."""
    table.clear()
    for place in range(at + 1, at + 1 + words[at]):
        table.append(words[place])
    return at + 1 + words[at]


def fill(table: list[int], count: int, value: int) -> None:
    """Make a list hold a value so many times. It keeps its room, as nothing collects garbage here."""
    table.clear()
    for _ in range(count):
        table.append(value)
