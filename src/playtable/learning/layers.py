"""The steps of a layer, on runs of floats that lie on a tape. The compiler takes this whole."""

from __future__ import annotations

import math

from playtable.compiler.primitives import (
    LANES,
    Floats,
    add_scaled,
    dot,
    hot,
    keep_lanes,
    lowest_bit,
    positive_lanes,
)


@hot
def gate(tape: Floats, at: int, by: int, count: int) -> None:
    """Zero a run wherever another is not positive. With the run itself, that rectifies it."""
    for lane in range(0, count, LANES):
        keep_lanes(tape, at + lane, positive_lanes(tape, by + lane))


@hot
def multiply(
    tape: Floats, at: int, width: int, source: int, count: int, weights: Floats, matrix: int
) -> None:
    """Add to a run the product of a rectified run and a matrix. The zeros cost nothing."""
    for first in range(0, count, LANES):
        bits = positive_lanes(tape, source + first)
        while bits:
            unit = first + lowest_bit(bits)
            add_scaled(tape, at, weights, matrix + unit * width, width, tape[source + unit])
            bits &= bits - 1


@hot
def back_multiply(
    tape: Floats,
    error: int,
    width: int,
    source: int,
    source_error: int,
    count: int,
    weights: Floats,
    gradient: Floats,
    matrix: int,
) -> None:
    """Go back through `multiply`: add to the matrix's gradient, and to the error of the source."""
    for first in range(0, count, LANES):
        bits = positive_lanes(tape, source + first)
        while bits:
            unit = first + lowest_bit(bits)
            tape[source_error + unit] += dot(weights, matrix + unit * width, tape, error, width)
            add_scaled(gradient, matrix + unit * width, tape, error, width, tape[source + unit])
            bits &= bits - 1


def softmax(logits: list[float], chances: list[float]) -> None:
    """Turn logits into log probabilities, and fill in the probabilities."""
    highest, total = -math.inf, 0.0
    for index, logit in enumerate(logits):
        logits[index] = logit if math.isfinite(logit) else 0.0
        highest = max(highest, logits[index])
    chances.clear()
    for logit in logits:
        chances.append(math.exp(max(logit - highest, -60.0)))
        total += chances[-1]
    shift = highest + math.log(total)
    for index in range(len(logits)):
        chances[index] /= total
        logits[index] -= shift
