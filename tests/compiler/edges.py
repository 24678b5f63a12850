"""Writes random programs at the edges of the subset, where machine code is likeliest to part from CPython.

Each is a few statements on generators that see changes, mixed numbers, large integers, text, equality and
sets, some inside a handler that would hide a fault. Not all of them compile, and not all calls get through.

    python -m tests.compiler.edges 17    # print the program for a seed
"""

import random
import re
import sys

PRELUDE = """\
import enum
import itertools
import math
from collections import defaultdict, deque
from dataclasses import dataclass

from tests.compiler.harness import Trace, digest

WORDS = ("7", " 12", "x", "3 ", "1_0", "\\u0663", "-4", "\\xc4")


class Face(enum.IntEnum):
    JACK = 11


@dataclass(frozen=True)
class Card:
    rank: int
    owner: int = 0

    def __lt__(self, other):
        return self.rank < other.rank


class Joker:
    def __eq__(self, other):
        return isinstance(other, Card) and other.rank > 1

    def __hash__(self):
        return 0


def draws(deck):
    while deck:
        yield deck.pop()


def positive(row):
    return (each for each in row if each > 0)


def either(row, n):
    if n % 3 == 0:
        return [n, 1]
    if n % 3 == 1:
        shift = n * 2
        return (row[at] + shift for at in range(len(row)))
    return positive(row)


class Root:
    @property
    def burnt(self):
        return self.deck.pop() if self.deck else 0

    def run(self, a: int, b: int) -> int:
        trace, row, least = Trace(), [a, 2, b, -1, 3], 0
        self.deck, self.goods, queue = list(range(9)), defaultdict(int), deque([a, 1, b])
"""
ENDING = ["return digest([trace.total, least, len(self.deck), len(self.goods), *row, *queue])"]

# In a template, <name> is one of that name's forms.
FORMS = {
    "n": ["a", "b", "a + b", "2", "row[0]", "least"],
    "items": [
        "row",
        "positive(row)",
        "either(row, <n>)",
        "draws(self.deck)",
        "(each + least for each in <items>)",
        "(positive(row) if <n> > 1 else range(3))",
        "(either(row, <n>) if <n> % 2 else draws(self.deck))",
        "filter(lambda each: each != least, <items>)",
        "itertools.islice(itertools.cycle(<items>), 4)",
        "itertools.chain(<items>, [<n>])",
        "(m - n for m, n in zip(<items>, <items>))",
        "(m + n for m, n in itertools.zip_longest(<items>, row, fillvalue=1))",
        "(key + sum(group) for key, group in itertools.groupby(<items>))",
        "self.goods.values()",
        "queue",
    ],
    "change": [
        "row[each % 5] -= 2",
        "least += 1",
        "trace.note(self.burnt)",
        "pass",
        "queue.rotate(each // 3)",
    ],
    "number": [
        "(1 << 58 + <n> % 8).bit_count()",
        "(-(1 << 122 + <n> % 8) // 4 % 2**70).bit_length()",
        "len({1 << 60 + <n> % 8, 1 << 63, 2**62}) + (2 ** (62 + <n> % 3) > 1 << 63)",
        "(3 ** (36 + <n> % 6)) % 1009",
        "((<n> + 1 << 62) | 5) >> 60",
        "(<n> * 6364136223846793005 + 1 & 0xFFFFFFFFFFFFFFFF) >> 33",
        "(~(1 << 60 + <n> % 8) & (1 << 66) - 1).bit_length()",
        "int(8 * 2 ** (<n> % 4 - 1))",
        "math.factorial(19 + <n> % 4) % 1009",
        "int([0.5, 2**53 - 2 + <n> % 5][1]) % 7",
        "int(isinstance([<n>, <kin>][<n> % 2], <class>))",
        "int(WORDS[(<n>) % 8])",
        "int(WORDS[(<n>) % 8].isdigit())",
        "int([Card(<n>), Joker()][<n> % 2] == [Joker(), Card(2)][a % 2])",
        "max({Card(<n>, 1), Card(2, 2)}).owner",
        "max({<n>, 2, 33}) + sum(each % 3 for each in {<n>, 8})",
        "int(math.nan in [1.0, math.nan][: <n>])",
    ],
    "kin": ["True", "Face.JACK", "1.5"],
    "class": ["int | float", "int | float", "Face", "bool", "str"],
    "text": ["self.burnt", "self.goods[<n>]", "row[<n>]", "6 // (<n>)", "WORDS[<n> + 5]"],
    "statement": [
        "for each in <items>:\n    trace.note(each)\n    <change>",
        "for each in <items>:\n    trace.note(each)\n    <change>",
        "lazy = <items>\nif <n> > 1:\n    lazy = (each * 2 for each in lazy)\n"
        "row[1] = <n>\ntrace.note(sum(lazy))",
        "trace.note(<number>)",
        "trace.note(<number>)",
        '_line = f"{<text>} and {<text>}"',
    ],
}


def generate(seed):
    """The source of a module whose `Root().run(a, b)` takes two small integers."""
    dice = random.Random(seed)

    def fill(template, depth=0):
        def part(match):
            forms = FORMS[match[1]]
            plain = [form for form in forms if match[0] not in form]
            return fill(dice.choice(forms if depth < 3 else plain), depth + 1)

        return re.sub(r"<([a-z]+)>", part, template)

    lines = []
    for _ in range(2):
        statement = fill("<statement>").splitlines()
        if dice.random() < 0.5:
            statement = [
                "try:",
                *(f"    {line}" for line in statement),
                "except Exception:",
                "    least -= 7",
            ]
        lines += statement
    return PRELUDE + "".join(f"        {line}\n" for line in [*lines, *ENDING])


if __name__ == "__main__":
    print(generate(int(sys.argv[1])), end="")
