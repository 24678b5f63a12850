"""Strings that are made in play, and then looked at."""

import enum

import pytest

from playtable.errors import CompileError
from tests.compiler.harness import SEEDS, agrees, assert_agrees, caller_of, compiled, digest, rolls

PRICES = {f"r{number}": number * number for number in range(4)}
WORDS = ["", " two  words ", "a,b,,c", "-7", "McCoy's 2nd", "é-É"]


class Suit(enum.Enum):
    CUPS = "cups"
    COINS = "coins"


def letters(*texts):
    return digest(ord(letter) for text in texts for letter in text + "|")


class Ledger:
    def __init__(self):
        self.edges = "TRFF"
        self.seen = {"r1": 0}

    def do_r2(self):
        return 50

    def run(self, number: int) -> int:
        self.edges = self.edges[-number:] + self.edges[:-number]
        for key in (f"r{number}", self.edges):
            self.seen[key] = self.seen.get(key, 0) + PRICES.get(key, 1)
        name = "do_" + f"r{number}"
        extra = getattr(self, name)() if number == 2 else self.edges == "FTRF"
        return digest([letters(*sorted(self.seen)), *self.seen.values(), extra])


def test_built_strings_are_keys_and_names():
    assert_agrees(Ledger, [1, 2, 3, 7, 1, 7, 0, 2, 1, 1])


@agrees([-1234, -7, 0, 5, 42, 1005, 2675])
def test_values_read_as_in_cpython(number: int) -> int:
    suit, maybe = list(Suit)[number % 2], None if number < 0 else number
    return letters(
        f"{number:03d}{number:+}{number:*^7}{number:x}{suit}{suit.value!r:>9}{maybe}{number > 0}",
        f"{number / 1000:.2f}{number / 8:6.1f}{number / 2:.0f}{(number, 'a')}{[number, 1]}",
        "%d%%%s" % (number, suit.name),  # noqa: UP031
        f"{str(number).zfill(5)}-{bin(number)}",
        chr(65 + number % 26) * (number % 3),
        str(int(float(f"{number / 7:.1f}") * 10)),
    )


@agrees(range(len(WORDS)))
def test_methods_work_on_built_strings(place: int) -> int:
    word = WORDS[place] + ("x" if place < 5 else "")
    return letters(
        *(word.upper(), word.lower(), word.title(), word.capitalize(), word.swapcase()),
        *(word.strip(), word.strip("x-"), word.replace(",", "; ", 2), word[::-2], word.removesuffix("x")),
        *("/".join(word.split()), "/".join(word.split(",", 1)), "/".join(word.rsplit(None, 1))),
        *word.partition(","),
        *word.rpartition(" "),
        word.ljust(4, "."),
    )


@agrees(SEEDS)
def test_a_string_grows_in_a_loop(seed: int) -> int:
    row = ""
    for roll in rolls(seed):
        row += "XO"[roll % 2]
    return digest(
        [row.count("XX"), "OOO" in row, row.find("O", 2), row.isupper(), sum(map(int, str(seed * 137)))]
    )


@agrees(range(4))
def test_a_bool_among_ints_reads_as_a_bool(place: int) -> int:
    return letters(str([place, True, 1, False][place]))


def test_text_that_cannot_be_built_exactly_is_refused():
    def written(number: int) -> int:
        return len(str(number / 3))

    with pytest.raises(CompileError, match="cannot build"):
        compiled(caller_of(written))
