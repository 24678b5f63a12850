"""Machine code picks a playout's move without listing or sorting, and must pick as CPython does."""

import ast
import inspect
import textwrap

import pytest

import playtable
from playtable.compiler.lowering.syntax.fusion import as_generator
from playtable.rules import Game, move


class Jumble(Game):
    """Its moves come out of order, at times twice, and at times by the hundred."""

    players = 2

    def __init__(self, span: int = 1000) -> None:
        self.span = span
        self.total = 1

    def jumps(self) -> list[int]:
        if self.total % 11 == 0:
            return []
        found = []
        for step in range(self.total % 7 * (1 + self.total % 2 * 60)):
            if step % 3 != 1:
                found.append((self.total + step * (1 if self.total % 5 else 37)) % self.span)
        if self.total % 4 == 0:
            found += [sorted([self.total % 9, 4])[0] for _ in range(2)]
        return found

    def hops(self) -> list[int]:
        return [length for length in (3, 1, 2) if self.total % length == 0]

    @move(legal=jumps, over={"to": lambda game: range(game.span)})
    def jump(self, to: int) -> None:
        self.add(to)

    @move(legal=hops, over={"length": range(4)})
    def hop(self, length: int) -> None:
        self.add(length)

    @move(legal=lambda game: [game.total % 100, 5], over={"to": range(100)})
    def leap(self, to: int) -> None:
        self.add(to)

    def add(self, number: int) -> None:
        self.total = (self.total * 31 + number) % 10_007
        if self.total % 37 == 0:
            self.finish(winner=self.current)


@pytest.mark.parametrize("span", [1000, 100_000, 1 << 33])
def test_both_engines_list_and_pick_alike(span):
    games = [
        playtable.load(Jumble, options={"span": span}, engine=engine)
        for engine in ("compiled", "interpreted")
    ]
    compiled, interpreted = (game.playouts(12, seed=1).lengths.tolist() for game in games)
    assert compiled == interpreted and len(set(compiled)) > 5
    first, second = ([str(action) for action in game.start().legal_actions()] for game in games)
    jumps = [f"jump {1 + step}" for step in range(61) if step % 3 != 1]
    assert first == second == [*jumps, "hop 1", "leap 1", "leap 5"]


@pytest.mark.parametrize(
    "body",
    [
        "found = []\nfound.append(len(found))\nreturn found",
        "found = []\nfound.append(1)\nfound.pop()\nreturn found",
        "found = []\nfound.append(1)\nif game.over: return []\nreturn found",
        "found = []\nfor n in game.all:\n  if n: return []\n  found.append(n)\nreturn found",
        "found = []\nfound.append(1)\nfound = []\nreturn found",
        "found = []\nfound.append(1)\nreturn sorted(found)",
        "found = []\ntry: found.append(1)\nexcept Exception: pass\nreturn found",
        "found = game.kept = []\nfound.append(1)\nreturn found",
    ],
)
def test_a_function_that_does_more_with_its_list_still_builds_it(body):
    assert as_generator(ast.parse("def legal(game):\n" + textwrap.indent(body, " ")).body[0]) is None


def test_a_function_that_only_builds_its_list_yields_the_items():
    text = ast.unparse(as_generator(ast.parse(textwrap.dedent(inspect.getsource(Jumble.jumps))).body[0]))
    assert "found" not in text and text.count("yield") == 2


class LooksAhead(Game):
    """It lists its moves itself, and then changes what the list depends on, in each of several ways."""

    players = 2

    def __init__(self) -> None:
        self.heaps = [5, 9, 4]
        self.closed = {7}
        self.most = 3

    def takes(self) -> list[tuple[int, int]]:
        sizes = [(heap, size) for heap in range(3) for size in range(1, self.most + 1)]
        return [(heap, size) for heap, size in sizes if size <= self.heaps[heap] and heap not in self.closed]

    @move(legal=takes, over={"heap": range(3), "size": range(1, 30)})
    def take(self, heap: int, size: int) -> None:
        self.heaps[heap] -= size
        way = len(self.takes()) % 5
        if way == 1:
            self.heaps[2 - heap] += 1
        elif way == 2:
            self.closed ^= {heap}
        elif way == 3:
            self.most = 5 - self.most
        elif way == 4:
            self.takes().clear()

    def on_stuck(self) -> None:
        self.finish()


def test_a_list_of_moves_is_used_again_only_while_it_is_right():
    compiled, interpreted = (playtable.load(LooksAhead, engine=each) for each in ("compiled", "interpreted"))
    assert compiled.playouts(30, seed=1).lengths.tolist() == interpreted.playouts(30, seed=1).lengths.tolist()
    assert compiled.perft(3) == interpreted.perft(3)
