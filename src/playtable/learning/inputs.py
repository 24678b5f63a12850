"""Reading a decision from the game, as the network's inputs. The compiler takes this whole.

Little changes between one decision of a seat and its next, so the network is given only the differences.
"""

from __future__ import annotations

import math
from typing import Final

from playtable.compiler.primitives import Buffer, Floats, float_as_word, hot, wrapping_add
from playtable.rl.stepper import Stepper
from playtable.rules.flow.chance import derive_seed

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

_ROUGH_STEPS: Final = 8
"""Expected counts drift with every card. Rounded to one part in this many, they seldom change."""
_LINEAR_RANGE: Final = 3.0
"""Inputs beyond this grow only as their logarithm."""


class Decision:
    """A seat's choice: what the network is told of it, and then what it makes of it."""

    def __init__(self) -> None:
        self.seat = 0
        self.is_first = True
        """Whether the differences are from nothing, and not from the seat's decision before."""
        # For each difference in a feature that has a row of the first layer:
        self.rows: list[int] = []
        self.inputs: list[float] = []
        # For each difference in a feature of an entity:
        self.entities: list[int] = []
        self.channels: list[int] = []
        self.amounts: list[float] = []
        self.arrivals: list[int] = []
        """1 if the feature has come, -1 if it has gone, and otherwise 0."""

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

        self.novelty = 0.0
        """The reward for what the seat meets here for the first time in the game."""
        self.choice = 0
        self.is_trial = False
        """Whether the choice was imposed, and not the policy's."""
        self.weight = 1.0
        """How much the policy is to learn from it."""

    @hot
    def link(self, entity: int, channel: int, amount: float, arrival: int) -> None:
        self.entities.append(entity)
        self.channels.append(channel)
        self.amounts.append(amount)
        self.arrivals.append(arrival)

    @hot
    def first_key(self, index: int) -> int:
        """Return where an action's keys begin. The first is its move's."""
        return self.key_ends[index - 1] if index > 0 else 0

    def has_key(self, index: int, key: int) -> bool:
        return any(self.keys[place] == key for place in range(self.first_key(index), self.key_ends[index]))


class _Memory:
    """What the network was last told of a seat's observation."""

    def __init__(self) -> None:
        self.is_blank = True
        self.present: list[int] = []
        # For each feature:
        self.values: list[float] = []
        self.entities: list[int] = []
        self.places: list[int] = []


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
        self.is_rough: list[int] = []
        self.row_of: list[int] = []
        self.centres: list[float] = []
        self.scales: list[float] = []
        self.totals: list[float] = []
        """The observation in hand."""

        self.channel_scales: list[float] = []
        """Zero for a channel that has no rows yet."""
        self.centred: list[int] = []
        self.places: list[int] = []
        """Where each holder stands, or -1."""
        self.present: list[int] = []
        """The features of the observation in hand."""
        self.memories: list[_Memory] = []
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
            self.is_rough,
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
        self.present.clear()
        while len(self.memories) < self.players:
            self.memories.append(_Memory())
        for memory in self.memories:
            memory.present.clear()
            memory.values.clear()
            memory.values.extend(self.totals)
            fill(memory.entities, count, -1)
            fill(memory.places, words[2], -1)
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

    def observe(self, game: Stepper, seat: int, indexes: Buffer, tape: Floats) -> None:
        """Take a seat's observation in hand."""
        totals, present = self.totals, self.present
        for feature in present:
            totals[feature] = 0.0
        present.clear()
        for place in range(min(game.list_features(seat, indexes, tape), len(indexes))):
            feature, value = indexes[place], tape[place]
            if self.is_rough[feature]:
                value = int(value * _ROUGH_STEPS + 0.3) / _ROUGH_STEPS
            if totals[feature] == 0 and value != 0:
                present.append(feature)
            totals[feature] += value
        flags = len(totals) - LEVELS * len(self.levelled)
        for feature in self.levelled:
            if totals[feature] > 0:
                level = int(min(totals[feature], 1e6) - 1e-3)
                if level > EXACT_LEVELS:
                    level = min(EXACT_LEVELS + (level - EXACT_LEVELS) // LEVEL_STEP, LEVELS - 1)
                totals[flags + level] = 1.0
                present.append(flags + level)
            flags += LEVELS

    def digest(self) -> int:
        """Return a digest of the observation in hand."""
        digest = 0
        for feature in self.present:
            digest = wrapping_add(digest, derive_seed(float_as_word(self.totals[feature]), feature))
        return digest

    def count_strangers(self, census: Floats) -> None:
        """Add the features in hand that lack a row to a table of `CENSUS_COLUMNS`."""
        for feature in self.present:
            if self.row_of[feature] < 0:
                at, total = CENSUS_COLUMNS * feature, max(-1e9, min(1e9, self.totals[feature]))
                if census[at] == 0:
                    census[at + 3] = total
                census[at] += 1
                census[at + 1] += total
                census[at + 2] += total * total

    def forget(self) -> None:
        """Make each seat's next decision a first one."""
        for memory in self.memories:
            for feature in memory.present:
                memory.values[feature], memory.entities[feature] = 0.0, -1
            memory.present.clear()
            memory.is_blank = True

    def find_differences(self, decision: Decision) -> None:
        """List how the observation in hand, which is the decider's, differs from its last."""
        memory, totals = self.memories[decision.seat], self.totals
        for numbers in (decision.rows, decision.entities, decision.channels, decision.arrivals):
            numbers.clear()
        decision.inputs.clear()
        decision.amounts.clear()
        decision.is_first, memory.is_blank = memory.is_blank, False
        if decision.is_first:
            for feature in self.centred:
                decision.rows.append(self.row_of[feature])
                decision.inputs.append(self._input(feature, 0.0))
        has_moved = len(self.places) > 0 and self._place_holders(memory)
        values = memory.values
        for feature in memory.present:
            if totals[feature] == 0:
                self._change(decision, memory, feature, 0.0)
        for feature in self.present:
            if totals[feature] != values[feature] or (has_moved and self.entity_of[feature] < -1):
                self._change(decision, memory, feature, totals[feature])
        memory.present.clear()
        memory.present.extend(self.present)

    def _place_holders(self, memory: _Memory) -> bool:
        """Find where each holder stands, and return whether that has changed."""
        fill(self.places, len(self.places), -1)
        for feature in self.present:
            if (holder := self.holder_of[feature]) >= 0:
                self.places[holder] = self.entity_of[feature]
        has_moved = False
        for holder, place in enumerate(self.places):
            has_moved = has_moved or memory.places[holder] != place
            memory.places[holder] = place
        return has_moved

    def _change(self, decision: Decision, memory: _Memory, feature: int, value: float) -> None:
        old, memory.values[feature] = memory.values[feature], value
        if self.row_of[feature] >= 0 and value != old:
            decision.rows.append(self.row_of[feature])
            decision.inputs.append(self._input(feature, value) - self._input(feature, old))
        entity = self.entity_of[feature]
        if entity == -1 or (scale := self.channel_scales[self.channel_of[feature]]) == 0:
            return
        entity = -1 if value == 0 else entity if entity >= 0 else self.places[-2 - entity]
        before, memory.entities[feature] = memory.entities[feature], entity
        channel, amount, earlier = self.channel_of[feature], _squashed(value * scale), _squashed(old * scale)
        if before >= 0 and before != entity:
            decision.link(before, channel, -earlier, -1)
        if entity >= 0 and before != entity:
            decision.link(entity, channel, amount, 1)
        elif entity >= 0 and value != old:
            decision.link(entity, channel, amount - earlier, 0)

    @hot
    def _input(self, feature: int, value: float) -> float:
        return _squashed((value - self.centres[feature]) * self.scales[feature])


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
