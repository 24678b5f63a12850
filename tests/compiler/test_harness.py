"""The comparison itself notices differences, and tests that could not fail."""

import pytest

from tests.compiler.harness import Raised, agrees, assert_outcomes, digest


@pytest.mark.parametrize(("wanted", "got"), [(1, 2), (1, True), (1, 1.0), (0.0, -0.0), (Raised(KeyError), 0)])
def test_differences_are_noticed(wanted, got):
    with pytest.raises(AssertionError, match="1 of 1 calls differ"):
        assert_outcomes(lambda: got, [()], [wanted])


def test_a_result_that_never_varies_is_rejected():
    def constant(n: int) -> int:
        return n - n

    with pytest.raises(AssertionError, match="every call gives 0"):
        agrees(range(3))(constant)()


def test_an_undeclared_exception_is_rejected():
    def share(n: int) -> int:
        return 6 // n

    with pytest.raises(AssertionError, match="ZeroDivisionError"):
        agrees(range(3))(share)()


def test_digest_depends_on_order_length_and_sign():
    lists = [[], [0], [0, 0], [1], [-1], [1, 2], [2, 1]]
    assert len({digest(values) for values in lists}) == len(lists)
