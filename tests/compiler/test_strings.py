"""Strings that exist before play, and text that is made during it."""

from dataclasses import dataclass

from tests.compiler.harness import BOTH, SEEDS, Trace, agrees, assert_agrees, digest, rolls

WORDS = ("wood", "", "Wool", "wool", "woodland", "ore", "épée", "\N{GAME DIE}", "\uffee", "a\0b")
EACH = range(len(WORDS))
PRICES = {"wood": 1, "ore": 3, "wool": 2}


@agrees(EACH, EACH)
def test_strings_compare_by_code_point(i: int, j: int) -> int:
    a, b = WORDS[i], WORDS[j]
    return digest([a == b, a != b, a < b, a <= b, a > b, a >= b, a == "ore", a < "p"])


@agrees(EACH)
def test_length_counts_characters_and_empty_is_false(i: int) -> int:
    return len(WORDS[i]) if WORDS[i] else -1


@agrees(EACH, EACH)
def test_prefixes_and_suffixes(i: int, j: int) -> int:
    word = WORDS[i]
    return digest([word.startswith(WORDS[j]), word.endswith(WORDS[j]), word.startswith("woo")])


@agrees(EACH, BOTH)
def test_sorting_strings(start: int, reverse: bool) -> int:
    words = list(WORDS[start:])
    ordered = [*sorted(words, reverse=reverse), min(words), max(words, key=len)]
    return digest(WORDS.index(word) for word in ordered)


@agrees(EACH)
def test_strings_as_keys(i: int) -> int:
    stock = {"wood": 2, "brick": 1}
    stock[WORDS[i]] = stock.get(WORDS[i], 0) + 5
    return digest([*stock.values(), PRICES.get(WORDS[i], -1), WORDS[i] in {"ore", "wool"}])


def test_equal_strings_from_different_places_are_one_string():
    class Market:
        def __init__(self):
            self.goods = ["".join(["wo", "od"]), "ORE".lower(), f"tile {3}"]

        def run(self, i: int) -> int:
            return PRICES.get(self.goods[i], 0) * 10 + (self.goods[i] == "tile 3")

    assert_agrees(Market, range(3))


def test_a_string_attribute_changes_during_play():
    class Table:
        def __init__(self):
            self.phase = "deal"

        def run(self, bid: int) -> int:
            if self.phase == "deal":
                self.phase = "bidding"
            elif bid > 3:
                self.phase = "trick" if self.phase == "bidding" else "deal"
            return len(self.phase)

    assert_agrees(Table, rolls(1, 20))


def describe(name: str, points: int) -> str:
    return f"{name.upper()} scores {points:+3d} ({points / 7:.1%}) " + str(points) + "!"


def test_text_is_passed_and_stored():
    class Table:
        def __init__(self):
            self.log: list[str] = []
            self.last = "nothing yet"

        def run(self, seed: int) -> int:
            for face in rolls(seed, 3):
                if face > 2:
                    self.last = describe(WORDS[face], face)
                    self.last += ", ".join(str(n) for n in range(face))
                    self.log.append(self.last)
            return len(self.log)

    assert_agrees(Table, SEEDS)


@agrees(SEEDS)
def test_side_effects_inside_an_f_string_happen_in_order(seed: int) -> int:
    deck, trace = rolls(seed), Trace()
    log = [f"drew {deck.pop()} and {trace.note(deck.pop(0))!r:>{trace.note(9)}}"]
    return digest([*deck, trace.total, len(log)])


@agrees(SEEDS)
def test_side_effects_inside_other_text_happen(seed: int) -> int:
    deck, trace = rolls(seed), Trace()
    log = ["drew " + str(deck.pop()), " ".join(str(trace.note(card)) for card in deck)]
    return digest([*deck, trace.total, len(log)])


@dataclass
class Token:
    value: int

    def __str__(self):
        import textwrap

        return textwrap.shorten(repr(vars(self)), 20)


@agrees(range(4))
def test_what_only_people_see_may_be_any_python(n: int) -> int:
    token = Token(n)
    log = [f"takes {token}", str(token)]
    return token.value + len(log)
