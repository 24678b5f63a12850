"""Text that compiled code leaves out may be any Python, unless working it out changes the game."""

import pytest

import playtable
from playtable.compiler.text_changes import COMMANDS
from playtable.errors import CompileError
from playtable.rules import Game, Hand, Pile, Secret

pytest.importorskip("llvmlite")

RULES = """
import collections, textwrap
from dataclasses import dataclass
from playtable.rules import Game, move

@dataclass
class Token:
    uses: int = 0

    def show(self) -> str:
        return textwrap.fill(str(self.uses))

    {token}

def grow(game):
    game.marks.append(1)  # grow

EFFECTS = {{"grow": grow}}

class Rules(Game):
    def __init__(self) -> None:
        self.coins = 0
        self.marks = [0]
        self.token = Token()
        self.seen = [collections.defaultdict(int)]

    def resolve(self) -> str:
        words = textwrap.fill("You gain a coin")
        {body}
        return words

    def do_gain(self):
        self.coins += 1  # gain

    def underline(self, lines):
        lines.append("-")

    @property
    def news(self) -> str:
        return self.resolve()

    @move
    def go(self) -> None:
        {line}
        self.finish(scores=[self.coins, len(self.marks)])
"""


def written(tmp_path, line="self.log(self.resolve())", body="pass", token=""):
    path = tmp_path / "rules.py"
    path.write_text(RULES.format(line=line, body=body, token=token))
    return path


CHANGING = {
    "attribute": ({"body": "self.coins += 1"}, "self.coins += 1"),
    "die": ({"body": "words += str(self.roll())", "line": "self.log(f'{self.resolve()}!')"}, "self.roll()"),
    "alias": ({"body": "marks = self.marks; marks += [1]"}, "marks += [1]"),
    "property": ({"body": "self.token.uses = 1", "line": "self.confirm(0, self.news)"}, "uses = 1"),
    "table": ({"body": "EFFECTS['grow'](self)"}, "# grow"),
    "getattr": ({"body": "getattr(self, f'do_{words[4:8]}')()"}, "# gain"),
    "branch": ({"line": "self.log(textwrap.fill('a') and str(self.marks.pop()))"}, "pop()"),
    "generator": (
        {"line": "told = (textwrap.fill('a') * self.roll() for _ in range(2)); self.log(' '.join(told))"},
        "self.roll()",
    ),
    "defaultdict": ({"body": "seen = self.seen[0]; words += str(seen[1])"}, "seen[1]"),
    "next": ({"line": "it = iter([1, 2]); self.log(textwrap.fill('a') and next(it)); sum(it)"}, "next(it)"),
    "operator": (
        {"token": "def __neg__(self): self.uses += 1; return 'a'", "body": "words += -self.token"},
        "self.uses += 1",
    ),
    "str": (
        {"token": "def __str__(self): self.uses += 1; return 'a'", "line": "self.log(f'{self.token}')"},
        "self.uses += 1",
    ),
}


@pytest.mark.parametrize("kind", CHANGING)
def test_a_change_inside_text_that_is_left_out_is_refused_at_its_line(tmp_path, kind):
    parts, expected = CHANGING[kind]
    path = written(tmp_path, **parts)
    with pytest.raises(CompileError, match="may change the game") as caught:
        playtable.load(path, engine="compiled")
    assert expected in path.read_text().splitlines()[caught.value.line - 1]


def test_text_that_changes_only_what_it_made_compiles_and_its_operands_still_run(tmp_path):
    body = (
        "rows = [[' '] * 3 for _ in range(2)]; rows[0][1] = self.token.show(); "
        "lines = sorted(self.marks); lines.reverse(); self.underline(lines); "
        "groups = {}; groups.setdefault(1, []).append(Token()); words += '.'"
    )
    line = "self.log(self.resolve() + textwrap.fill(str(self.marks.pop())))"
    state = playtable.load(written(tmp_path, line, body), engine="compiled").start()
    state.apply("go")
    assert list(state.result.scores) == [0, 0]


def test_every_command_is_a_method_of_the_library():
    assert all(any(hasattr(cls, name) for cls in (Game, Hand, Pile, Secret)) for name in COMMANDS)
