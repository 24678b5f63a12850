"""The vector primitives, against NumPy."""

import numpy as np
import pytest

from playtable import compiler
from playtable.compiler.primitives import Floats, add_scaled, dot, keep_lanes, positive_lanes


class Vectors:
    def add(self, target: Floats, at: int, source: Floats, start: int, count: int, factor: float) -> None:
        add_scaled(target, at, source, start, count, factor)

    def product(self, first: Floats, at: int, second: Floats, start: int, count: int) -> float:
        return dot(first, at, second, start, count)

    def gate(self, items: Floats, at: int, start: int) -> int:
        bits = positive_lanes(items, start)
        keep_lanes(items, at, bits)
        return bits


@pytest.fixture(scope="module", params=["compiled", "interpreted"])
def vectors(request):
    if request.param == "interpreted":
        return Vectors()
    return compiler.compile_program(Vectors(), ["add", "product", "gate"]).instantiate()


@pytest.mark.parametrize("count", [0, 32, 96])
def test_runs_are_added_and_multiplied_at_any_offset(vectors, count):
    first, second = np.random.default_rng(1).normal(size=(2, 110)).astype(np.float32)
    product = first[3 : 3 + count].astype(float) @ second[14 : 14 + count]
    assert vectors.product(first.data, 3, second.data, 14, count) == pytest.approx(product, abs=1e-4)
    expected = first.astype(float)
    expected[3 : 3 + count] -= 0.25 * second[14 : 14 + count]
    vectors.add(first.data, 3, second.data, 14, count, -0.25)
    assert first == pytest.approx(expected, abs=1e-6)


@pytest.mark.parametrize(("at", "start", "count"), [(33, 0, 32), (0, -1, 32), (0, 0, -32), (0, 0, 8)])
def test_a_run_outside_its_array_or_of_a_broken_length_is_refused(vectors, at, start, count):
    items = np.ones(64, np.float32)
    with pytest.raises((compiler.NativeFault, IndexError, ValueError)):
        vectors.add(items.data, at, items.data, start, count, 1.0)
    assert (items == 1).all()


def test_lanes_are_kept_where_others_are_positive(vectors):
    items = np.random.default_rng(1).integers(-2, 3, size=80).astype(np.float32)
    expected = items.copy()
    expected[3:35] *= items[48:] > 0
    assert vectors.gate(items.data, 3, 48) == (items[48:] > 0) @ (1 << np.arange(32))
    assert (items == expected).all()
    with pytest.raises((compiler.NativeFault, IndexError)):
        vectors.gate(items.data, 49, 0)
