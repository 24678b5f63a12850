"""The policy and value network. CPython runs it as it is, and the compiler takes it whole.

The *trunk* sums a wide row for each feature, and keeps that sum up as features change, as NNUE does. Residual
layers follow. Each
value is the dot product of their top with a row. An action has no output of its own: its logit is the sum of
those of its *keys*, the move and each argument.

*Entities*, such as cells and cards, have a narrow layer each, whose weights all of one kind share. On a board
it is a convolution. Their sum enters the trunk, and a narrow *head* scores each action from its keys and the
entities that it names, in the light of the trunk's top.

The weights are one array: the wide rows, and then the narrow ones.
"""

from __future__ import annotations

import math
from typing import Final

from playtable.compiler.primitives import (
    Buffer,
    Floats,
    add_scaled,
    clear,
    dot,
    hot,
    refuel,
)
from playtable.learning.inputs import MOST_FEATURES, Decision, Reader, fill, read_words
from playtable.learning.layers import back_multiply, gate, multiply, softmax

WIDTH: Final = 128
NARROW: Final = 32
DEPTH: Final = 1

VALUES: Final = DEPTH * WIDTH
"""The wide rows: the layers, a value for each seat, the keys, the bias, the kinds' sums and the features."""
NARROW_KEYS: Final = WIDTH
"""The narrow rows: the head's query, the keys, the entities, the slots and the channels."""

MOST_ENTITIES: Final = 2048
MOST_KINDS: Final = 16
MOST_MENTIONS: Final = 4
"""Of one action."""
_MOST_SCORED: Final = 512
"""The head is left out of a decision with more actions than this."""

# The tape begins with an observation's values, and the errors of the decision that is being learnt from.
_ERROR: Final = MOST_FEATURES
_BRANCH_ERROR: Final = _ERROR + WIDTH
_QUERY_ERROR: Final = _BRANCH_ERROR + WIDTH
_ACTION_ERROR: Final = _QUERY_ERROR + NARROW
_SUM_ERRORS: Final = _ACTION_ERROR + NARROW
_ENTITY_ERRORS: Final = _SUM_ERRORS + MOST_KINDS * NARROW
"""After these, each seat has its accumulators, for the trunk and each entity, and then their errors."""

# A decision's run on the tape: the first layer, each residual branch and its total, and the kinds' sums.
_TOP: Final = 2 * DEPTH * WIDTH
_SUMS: Final = _TOP + WIDTH
_CONTEXT: Final = NARROW
"""These units of the first layer are also where every entity starts from. Unit 0 is always 1."""

_NEGLIGIBLE: Final = 1e-3
_ROUNDING: Final = 1e-9


def first_decision(players: int, entities: int) -> int:
    """Return where on the tape the runs of decisions may begin."""
    return _ENTITY_ERRORS + entities * NARROW + 2 * players * (WIDTH + entities * NARROW)


def longest_decision(entities: int) -> int:
    return _SUMS + NARROW * (MOST_KINDS + entities + 1 + (1 + MOST_MENTIONS) * _MOST_SCORED)


class Network:
    """Evaluates decisions by one model's tables. The weights and the tape are the caller's."""

    def __init__(self) -> None:
        self.reader = Reader()
        # Where these begin among the weights:
        self.keys = 0
        self.bias = 0
        self.narrow = 0
        self.entities = 0
        self.slots = 0

        self.kind_sizes: list[int] = []
        self.kind_scales: list[float] = []
        self.kind_of: list[int] = []
        self.neighbour_ends: list[int] = []
        self.neighbours: list[int] = []
        """For each entity, a pair for each that it reaches, nearest first: the offset's rank, and which."""
        self.channel_rows: list[int] = []
        self.reaches: list[int] = []
        """For each channel, how many offsets have a row."""

        self.spots: list[int] = []
        """Where each entity lies on the tape, or -1."""
        self.touches: list[int] = []
        """For each seat and entity, how many features reach it."""
        self.of_key: list[float] = []
        """Each key's output, and then its error."""
        self.links = 0
        """How often a feature has reached an entity."""

    def configure(self, words: Buffer, reals: Floats) -> None:
        """Take what `Tables.packed` wrote."""
        at = self.reader.configure(words, reals)
        for table in (
            self.kind_sizes,
            self.kind_of,
            self.neighbour_ends,
            self.neighbours,
            self.channel_rows,
            self.reaches,
        ):
            at = read_words(words, at, table)
        keys = len(self.reader.key_stamps)
        self.keys = (VALUES + self.reader.players) * WIDTH
        self.bias = self.keys + keys * WIDTH
        self.narrow = words[at] * WIDTH
        self.entities = self.narrow + (NARROW_KEYS + keys) * NARROW
        self.slots = self.entities + len(self.kind_of) * NARROW
        fill(self.spots, len(self.kind_of), -1)
        fill(self.touches, self.reader.players * len(self.kind_of), 0)
        self.kind_scales.clear()
        for size in self.kind_sizes:
            self.kind_scales.append(math.pow(min(size, 64), -0.75))
        while len(self.of_key) < keys:
            self.of_key.append(0.0)

    # Evaluating

    def evaluate(self, decision: Decision, weights: Floats, tape: Floats, at: int) -> None:
        """Fill in the values and the policy of a decision that has its keys and its observation in hand."""
        refuel()
        decision.start, decision.head = at, at + _SUMS + len(self.kind_sizes) * NARROW
        clear(tape, at, decision.head - at)
        self.reader.find_differences(decision)
        self._accumulate(decision, weights, tape)
        add_scaled(tape, at, tape, self._accumulators(decision.seat), WIDTH, 1.0)
        self._embed_entities(decision, tape)
        multiply(tape, at, WIDTH, at + _SUMS, len(self.kind_sizes) * NARROW, weights, self.bias + WIDTH)
        gate(tape, at, at, WIDTH)
        tape[at] = 1.0
        for layer in range(DEPTH):
            source = at + 2 * layer * WIDTH
            branch, total = source + WIDTH, source + 2 * WIDTH
            multiply(tape, branch, WIDTH, source, WIDTH, weights, layer * WIDTH * WIDTH)
            tape[branch] = 0.0
            gate(tape, branch, branch, WIDTH)
            add_scaled(tape, total, tape, source, WIDTH, 1.0)
            add_scaled(tape, total, tape, branch, WIDTH, 1.0)
        decision.values.clear()
        for distance in range(self.reader.players):
            decision.values.append(dot(weights, (VALUES + distance) * WIDTH, tape, at + _TOP, WIDTH))
        self._score_keys(decision, weights, tape)
        decision.end = decision.head
        if (decision.references or decision.has_interplay) and len(decision.actions) <= _MOST_SCORED:
            self._run_head(decision, weights, tape)
        softmax(decision.log_chances, decision.chances)

    @hot
    def _accumulators(self, seat: int) -> int:
        return first_decision(seat, len(self.kind_of))

    def _accumulate(self, decision: Decision, weights: Floats, tape: Floats) -> None:
        trunk, count, neighbours = self._accumulators(decision.seat), len(self.kind_of), self.neighbours
        touches = decision.seat * count
        if decision.is_first:
            clear(tape, trunk, 2 * (WIDTH + count * NARROW))
            add_scaled(tape, trunk, weights, self.bias, WIDTH, 1.0)
            add_scaled(tape, trunk + WIDTH, weights, self.entities, count * NARROW, 1.0)
            for entity in range(count):
                self.touches[touches + entity] = 0
        for place, row in enumerate(decision.rows):
            add_scaled(tape, trunk, weights, row * WIDTH, WIDTH, decision.inputs[place])
        for place, origin in enumerate(decision.entities):
            channel, amount, arrival = (
                decision.channels[place],
                decision.amounts[place],
                decision.arrivals[place],
            )
            rows, reach = self.narrow + self.channel_rows[channel] * NARROW, self.reaches[channel]
            link, end = self.neighbour_ends[origin], self.neighbour_ends[origin + 1]
            while link < end and neighbours[link] < reach:
                entity, row = neighbours[link + 1], rows + neighbours[link] * NARROW
                self.touches[touches + entity] += arrival
                add_scaled(tape, trunk + WIDTH + entity * NARROW, weights, row, NARROW, amount)
                link += 2
            self.links += (link - self.neighbour_ends[origin]) // 2

    def _embed_entities(self, decision: Decision, tape: Floats) -> None:
        accumulators, touches = self._accumulators(decision.seat) + WIDTH, decision.seat * len(self.kind_of)
        start, spot = decision.start, decision.head
        decision.live.clear()
        for entity, kind in enumerate(self.kind_of):
            if self.touches[touches + entity] == 0:
                self.spots[entity] = -1
                continue
            self.spots[entity] = spot
            decision.live.append(entity)
            clear(tape, spot, NARROW)
            add_scaled(tape, spot, tape, accumulators + entity * NARROW, NARROW, 1.0)
            add_scaled(tape, spot, tape, start + _CONTEXT, NARROW, 1.0)
            gate(tape, spot, spot, NARROW)
            add_scaled(tape, start + _SUMS + kind * NARROW, tape, spot, NARROW, self.kind_scales[kind])
            spot += NARROW
        decision.head = spot

    def _score_keys(self, decision: Decision, weights: Floats, tape: Floats) -> None:
        for key in decision.distinct_keys:
            self.of_key[key] = dot(weights, self.keys + key * WIDTH, tape, decision.start + _TOP, WIDTH)
        decision.log_chances.clear()
        start = 0
        for end in decision.key_ends:
            logit = 0.0
            for place in range(start, end):
                logit += self.of_key[decision.keys[place]]
            decision.log_chances.append(logit)
            start = end

    def _run_head(self, decision: Decision, weights: Floats, tape: Floats) -> None:
        """Add to the logits. The head's run holds the query, each reference and then each action."""
        query, count = decision.head, len(decision.references) // 2
        references, actions = query + NARROW, query + (1 + count) * NARROW
        decision.end = actions + len(decision.actions) * NARROW
        clear(tape, query, decision.end - query)
        multiply(tape, query, NARROW, decision.start + _TOP, WIDTH, weights, self.narrow)
        decision.sources.clear()
        for index in range(count):
            slot, source = decision.references[2 * index], self.spots[decision.references[2 * index + 1]]
            decision.sources.append(source)
            if source >= 0:
                matrix = self.slots + slot * NARROW * NARROW
                multiply(tape, references + index * NARROW, NARROW, source, NARROW, weights, matrix)
        key, mention = 0, 0
        for index in range(len(decision.actions)):
            action = actions + index * NARROW
            while key < decision.key_ends[index]:
                row = self.narrow + (NARROW_KEYS + decision.keys[key]) * NARROW
                add_scaled(tape, action, weights, row, NARROW, 1.0)
                key += 1
            while mention < decision.mention_ends[index]:
                add_scaled(tape, action, tape, references + decision.mentions[mention] * NARROW, NARROW, 1.0)
                mention += 1
            gate(tape, action, action, NARROW)
            decision.log_chances[index] += dot(tape, action, tape, query, NARROW)

    # Learning

    def backward(
        self,
        decision: Decision,
        logit_errors: list[float],
        value_errors: list[float],
        weights: Floats,
        gradient: Floats,
        tape: Floats,
    ) -> None:
        """Add to the gradient, given the loss's slope at each output.

        Call it for all the decisions since `Reader.forget`, latest first. It spoils their runs.
        """
        refuel()
        _drop_negligible(logit_errors, decision.chances)
        at, top = decision.start, decision.start + _TOP
        clear(tape, _ERROR, _SUM_ERRORS - _ERROR + len(self.kind_sizes) * NARROW)
        for entity in decision.live:
            clear(tape, _ENTITY_ERRORS + entity * NARROW, NARROW)
        if decision.end > decision.head:
            self._back_through_head(decision, logit_errors, weights, gradient, tape)
        for key in decision.distinct_keys:
            self.of_key[key] = 0.0
        start = 0
        for index, end in enumerate(decision.key_ends):
            for place in range(start, end):
                self.of_key[decision.keys[place]] += logit_errors[index]
            start = end
        for key in decision.distinct_keys:
            _back_from_output(tape, top, weights, gradient, self.keys + key * WIDTH, self.of_key[key])
        for distance, error in enumerate(value_errors):
            _back_from_output(tape, top, weights, gradient, (VALUES + distance) * WIDTH, error)
        for layer in range(DEPTH - 1, -1, -1):
            source = at + 2 * layer * WIDTH
            clear(tape, _BRANCH_ERROR, WIDTH)
            add_scaled(tape, _BRANCH_ERROR, tape, _ERROR, WIDTH, 1.0)
            gate(tape, _BRANCH_ERROR, source + WIDTH, WIDTH)
            back_multiply(
                tape, _BRANCH_ERROR, WIDTH, source, _ERROR, WIDTH, weights, gradient, layer * WIDTH * WIDTH
            )
        gate(tape, _ERROR, at, WIDTH)
        tape[_ERROR] = 0.0
        if decision.live:
            self._back_through_entities(decision, weights, gradient, tape)
        self._back_through_accumulators(decision, gradient, tape)

    def _back_through_head(
        self, decision: Decision, errors: list[float], weights: Floats, gradient: Floats, tape: Floats
    ) -> None:
        """The references' runs are used again, for their errors."""
        query, count = decision.head, len(decision.sources)
        references, actions = query + NARROW, query + (1 + count) * NARROW
        clear(tape, references, count * NARROW)
        for index, error in enumerate(errors):
            if error == 0:
                continue
            add_scaled(tape, _QUERY_ERROR, tape, actions + index * NARROW, NARROW, error)
            clear(tape, _ACTION_ERROR, NARROW)
            add_scaled(tape, _ACTION_ERROR, tape, query, NARROW, error)
            gate(tape, _ACTION_ERROR, actions + index * NARROW, NARROW)
            for place in range(decision.first_key(index), decision.key_ends[index]):
                row = self.narrow + (NARROW_KEYS + decision.keys[place]) * NARROW
                add_scaled(gradient, row, tape, _ACTION_ERROR, NARROW, 1.0)
            first = decision.mention_ends[index - 1] if index > 0 else 0
            for place in range(first, decision.mention_ends[index]):
                add_scaled(
                    tape, references + decision.mentions[place] * NARROW, tape, _ACTION_ERROR, NARROW, 1.0
                )
        for index, source in enumerate(decision.sources):
            reference = references + index * NARROW
            if source >= 0 and dot(tape, reference, tape, reference, NARROW) > 0:
                matrix = self.slots + decision.references[2 * index] * NARROW * NARROW
                entity = _ENTITY_ERRORS + decision.references[2 * index + 1] * NARROW
                back_multiply(tape, reference, NARROW, source, entity, NARROW, weights, gradient, matrix)
        back_multiply(
            tape, _QUERY_ERROR, NARROW, decision.start + _TOP, _ERROR, WIDTH, weights, gradient, self.narrow
        )

    def _back_through_entities(
        self, decision: Decision, weights: Floats, gradient: Floats, tape: Floats
    ) -> None:
        sums, count = decision.start + _SUMS, len(self.kind_sizes) * NARROW
        errors = self._accumulators(decision.seat) + 2 * WIDTH + len(self.kind_of) * NARROW
        back_multiply(tape, _ERROR, WIDTH, sums, _SUM_ERRORS, count, weights, gradient, self.bias + WIDTH)
        for place, entity in enumerate(decision.live):
            error, kind = _ENTITY_ERRORS + entity * NARROW, self.kind_of[entity]
            add_scaled(tape, error, tape, _SUM_ERRORS + kind * NARROW, NARROW, self.kind_scales[kind])
            gate(tape, error, sums + count + place * NARROW, NARROW)
            add_scaled(tape, errors + entity * NARROW, tape, error, NARROW, 1.0)
            add_scaled(tape, _ERROR + _CONTEXT, tape, error, NARROW, 1.0)

    def _back_through_accumulators(self, decision: Decision, gradient: Floats, tape: Floats) -> None:
        """A difference lasts, so it answers for the errors of this decision and of the seat's later ones."""
        count, neighbours = len(self.kind_of) * NARROW, self.neighbours
        trunk = self._accumulators(decision.seat) + WIDTH + count
        add_scaled(tape, trunk, tape, _ERROR, WIDTH, 1.0)
        if decision.is_first:
            add_scaled(gradient, self.bias, tape, trunk, WIDTH, 1.0)
            add_scaled(gradient, self.entities, tape, trunk + WIDTH, count, 1.0)
        for place, row in enumerate(decision.rows):
            add_scaled(gradient, row * WIDTH, tape, trunk, WIDTH, decision.inputs[place])
        for place, origin in enumerate(decision.entities):
            channel, amount = decision.channels[place], decision.amounts[place]
            rows, reach = self.narrow + self.channel_rows[channel] * NARROW, self.reaches[channel]
            link, end = self.neighbour_ends[origin], self.neighbour_ends[origin + 1]
            while link < end and neighbours[link] < reach:
                error = trunk + WIDTH + neighbours[link + 1] * NARROW
                add_scaled(gradient, rows + neighbours[link] * NARROW, tape, error, NARROW, amount)
                link += 2


def _drop_negligible(errors: list[float], chances: list[float]) -> None:
    """Move the errors that are too small to be worth their time to the likeliest action.

    Their sum must stay zero. Nothing else holds the logits' common level, so any drift would go on for ever.
    """
    likeliest, dropped = 0, 0.0
    for index, chance in enumerate(chances):
        if chance > chances[likeliest]:
            likeliest = index
        if abs(errors[index]) < _NEGLIGIBLE:
            dropped += errors[index]
            errors[index] = 0.0
    errors[likeliest] += dropped


@hot
def _back_from_output(
    tape: Floats, top: int, weights: Floats, gradient: Floats, row: int, error: float
) -> None:
    if abs(error) >= _ROUNDING:
        add_scaled(tape, _ERROR, weights, row, WIDTH, error)
        add_scaled(gradient, row, tape, top, WIDTH, error)


def sharpen(chances: list[float], must_mix: bool) -> None:
    """Turn a policy that explores into weights to play by. Where it must mix, only the tail is dropped."""
    highest = max(chances)
    for index, chance in enumerate(chances):
        share = chance / highest
        chances[index] = (share if share > 0.04 else 0.0) if must_mix else share**12


def draw(weights: list[float], fraction: float) -> int:
    """Return the index on which a fraction of the weights' total falls."""
    left, found = fraction * sum(weights), 0
    for index, weight in enumerate(weights):
        if weight > 0:
            found, left = index, left - weight
            if left < 0:
                break
    return found
