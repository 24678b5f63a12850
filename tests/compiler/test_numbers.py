"""Integers, floats, booleans and `math`."""

import math
from math import sqrt

from tests.compiler.harness import BOTH, LARGEST, SMALL, SMALLEST, agrees, digest

EXTREMES = (SMALLEST, SMALLEST + 1, -(2**32), -7, -1, 0, 1, 7, 2**32, LARGEST)
FLOATS = (-7.5, -2.0, -0.1, -0.0, 0.0, 0.1, 1.0, 2.5, 1e10)
SPECIAL = (-math.inf, -1.5, -0.0, 0.0, 2.0, math.inf, math.nan)
HALVES = (-2.5, -1.5, -0.5, -0.2, 0.49999999999999994, 0.5, 1.5, 2.5, 2.6, 3.0, 4503599627370497.0)


@agrees(SMALL, SMALL)
def test_integer_arithmetic(a: int, b: int) -> int:
    return digest([a + b, a - b, a * b, -a, +b, abs(a), a - b * 2 + 1])


@agrees(range(-7, 8), SMALL, raises=[ZeroDivisionError])
def test_division_floors_and_remainders_take_the_divisors_sign(a: int, b: int) -> int:
    quotient, remainder = divmod(a, b)
    return digest([a // b, a % b, quotient, remainder])


@agrees(EXTREMES)
def test_division_by_constants(a: int) -> int:
    return digest([a // 2, a % 2, a // 8, a % 8, a // 7, a % 7, a // -4, a % -4, a // 1, a % -1])


@agrees(EXTREMES, (SMALLEST, -3, -1, 3, LARGEST))
def test_remainders_at_the_ends_of_the_range(a: int, b: int) -> int:
    return a % b


@agrees(SMALL, SMALL, raises=[ZeroDivisionError])
def test_true_division_of_integers(a: int, b: int) -> float:
    return a / b


@agrees((2**53 + 1, 2**62 + 513, -LARGEST), (3, 7, 2**53 + 3))
def test_true_division_of_large_integers_rounds_once(a: int, b: int) -> float:
    return a / b


@agrees(EXTREMES, EXTREMES)
def test_bitwise_operators(a: int, b: int) -> int:
    return digest([a & b, a | b, a ^ b, ~a])


@agrees(SMALL, (-1, 0, 1, 31, 32, 60), raises=[ValueError])
def test_left_shift(a: int, places: int) -> int:
    return a << places


@agrees(EXTREMES, (-1, 0, 1, 63, 64, 65, 200), raises=[ValueError])
def test_right_shift_keeps_the_sign_however_far(a: int, places: int) -> int:
    return a >> places


@agrees(SMALL, (0, 1, 2, 5, 31))
def test_integer_powers(base: int, exponent: int) -> int:
    return digest([base**exponent, pow(base, exponent), -(base**2), pow(base, exponent, 7)])


@agrees((0, 1))
def test_results_that_only_just_fit(n: int) -> int:
    return digest([LARGEST - 1 + n, SMALLEST + 1 - n, (-2) ** (62 + n), -1 << (62 + n), 0 << (100 + n)])


@agrees(EXTREMES)
def test_bit_count_and_length_ignore_the_sign(a: int) -> int:
    return a.bit_count() * 100 + a.bit_length()


@agrees(SMALL, range(1, 4))
def test_augmented_assignment(a: int, b: int) -> int:
    a += b
    a *= 5
    a -= 3
    a //= b
    a <<= b
    a ^= 21
    a |= 64
    a &= ~2
    a >>= 1
    a **= 2
    a %= 1000
    return a


@agrees(FLOATS, FLOATS, range(6), raises=[ZeroDivisionError])
def test_float_operators(x: float, y: float, which: int) -> float:
    if which < 3:
        return [x + y, x - y, x * y][which]
    if which == 3:
        return x / y
    return x // y if which == 4 else x % y


@agrees(SPECIAL, BOTH)
def test_negation_and_abs_keep_signed_zeros(x: float, negate: bool) -> float:
    return -x if negate else abs(x)


@agrees((0.0, 0.5, 2.0, 9.0), (-2.0, 0.0, 0.5, 3.0), raises=[ZeroDivisionError])
def test_float_powers(x: float, y: float) -> float:
    return x**y + (-x) ** 3


@agrees((0.1, 1e16, -1e16), (0.1, 10.0), (-1.0, 0.3))
def test_floats_are_neither_reordered_nor_fused(x: float, y: float, z: float) -> float:
    return (x * y + z) + ((x + z) - x)


@agrees(SMALL, FLOATS)
def test_integers_mix_with_floats(n: int, x: float) -> float:
    return n * x + n / 2 - (x - n) + n // 1.5 + x % 2


@agrees(SMALL, SMALL, SMALL)
def test_comparisons_and_chains(a: int, b: int, c: int) -> int:
    return digest([a < b, a <= b, a == b, a != b, a > b, a >= b, a < b <= c, a == b != c, 0 <= a < 3 > c])


@agrees(SPECIAL, SPECIAL)
def test_nan_is_unordered_and_true(x: float, y: float) -> int:
    return digest([x < y, x <= y, x == y, x != y, x > y, x >= y, not x < y, bool(x)])


@agrees(
    (SMALLEST, -2, 2, 2**53, 2**53 + 1, LARGEST),
    (-(2.0**63), -2.5, 2.0, 2.5, 2.0**53, 2.0**63, math.inf, math.nan),
)
def test_integers_compare_with_floats_exactly(n: int, x: float) -> int:
    return digest([n < x, n <= x, n == x, n != x, x < n, x <= n])


@agrees(HALVES)
def test_rounding_to_integers_sends_halves_to_even(x: float) -> int:
    return digest([round(x), int(x), math.floor(x), math.ceil(x), math.trunc(x), x.is_integer()])


@agrees((0.125, 0.375, 2.675, -1.005, 0.285, 1234.5678), range(4))
def test_rounding_to_decimal_places(x: float, places: int) -> float:
    return round(x, places)


@agrees(SPECIAL, raises=[ValueError, OverflowError])
def test_only_finite_floats_become_integers(x: float) -> int:
    return int(x)


@agrees(BOTH, BOTH)
def test_booleans_count_as_integers(p: bool, q: bool) -> int:
    return digest([p + q, p - q, -p, p * 7, int(q), [10, 20][p], p < q, p == 1, int(float(p) + 0.5)])


@agrees(BOTH, BOTH)
def test_bitwise_operators_keep_booleans(p: bool, q: bool) -> bool:
    return (p & q) | (p ^ True)


@agrees(range(1, 5))
def test_a_total_that_starts_as_an_integer_becomes_a_float(turns: int) -> float:
    total = 0
    for turn in range(turns):
        total += turn / 4
    return total


def halved(x: float) -> float:
    return x / 2


@agrees(SMALL)
def test_an_integer_is_accepted_for_a_float(n: int) -> float:
    return halved(n) + halved(3)


@agrees((0.25, 1.0, 2.0, 10.0), range(12))
def test_real_functions(x: float, which: int) -> float:
    growth = [sqrt(x), math.log(x), math.log2(x), math.log10(x), math.exp(x), math.pow(x, 1.5)]
    angles = [math.sin(x), math.cos(x), math.tan(x), math.tanh(x), math.atan2(x, -2), math.fabs(x - math.pi)]
    return (growth + angles)[which]


@agrees(range(-1, 4), BOTH, raises=[ValueError])
def test_real_functions_check_their_domain(n: int, root: bool) -> float:
    return math.sqrt(n) if root else math.log(n)


@agrees(SPECIAL)
def test_classifying_floats(x: float) -> int:
    return digest([math.isnan(x), math.isinf(x), math.isfinite(x), x < math.inf, x > float("-inf")])


@agrees((-1, 0, 1, 15, 16, 17, 3037000499**2 - 1, 3037000499**2, LARGEST), raises=[ValueError])
def test_integer_square_root_is_exact(n: int) -> int:
    return math.isqrt(n)


@agrees(range(-12, 13, 2), range(-9, 10, 3))
def test_gcd_and_product(a: int, b: int) -> int:
    return digest([math.gcd(a, b), math.prod([a, b, 2]), math.prod(n for n in range(1, b))])


@agrees((-1, 0, 5, 52, 66), (0, 2, 7, 33), raises=[ValueError])
def test_comb_is_exact_whenever_the_result_fits(n: int, k: int) -> int:
    return math.comb(n, k)


@agrees((-1, 0, 1, 5, 20), raises=[ValueError])
def test_factorial(n: int) -> int:
    return math.factorial(n)
