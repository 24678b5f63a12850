"""Checking Python games in which faults have been planted."""

import inspect
from pathlib import Path

import pytest

import playtable
from playtable.compiler.primitives import is_compiled
from playtable.games import BUNDLED
from playtable.playtest.checking import check
from playtable.rules import Game, Phase, Secret, move
from playtable.scene import Scene, Text, drawing


class Race(Game):
    players = 2

    def __init__(self) -> None:
        self.total = 0

    def steps(self) -> list[int]:
        return [1, 2]

    @move(legal=steps, over={"size": range(1, 3)})
    def step(self, size: int) -> None:
        self.total += size

    def check_end(self) -> None:
        if self.total >= 10:
            self.finish(winner=self.current)


class Dividing(Race):
    def check_end(self) -> None:
        if 100 // (7 - self.total) < 0:
            self.finish(winner=self.current)


class Sticking(Race):
    def steps(self) -> list[int]:
        return [] if self.total == 5 else [1, 2]


class Endless(Race):
    def check_end(self) -> None:
        pass


class SometimesEndless(Race):
    def check_end(self) -> None:
        if self.total == 10:
            self.finish(winner=self.current)


class Unreached(Race):
    @move
    def boast(self) -> None:
        self.total = 0

    phases = (
        Phase("running", end_if=lambda game: game.total > 99, next="boasting"),
        Phase("boasting", moves=(boast,)),
    )


class Crowded(Race):
    players = range(2, 5)

    def setup(self) -> None:
        self.total = [0, 0, 0][len(self.seats) - 1]


class Mute(Race):
    def describe(self, seat):
        return {}["board"]


class TwoFaced(Race):
    def steps(self) -> list[int]:
        return [1] if is_compiled() and self.total > 3 else [1, 2]


class Uncompilable(Race):
    def steps(self) -> list[int]:
        return eval("[1, 2]")


def place_of(cls, text):
    lines, first = inspect.getsourcelines(cls)
    return f"{__file__}:{first + next(index for index, line in enumerate(lines) if text in line)}"


def findings(cls, engine="interpreted", **settings):
    return check(cls, 20, engine=engine, **settings).findings


def test_sound_rules_have_no_findings():
    verdict = check(Race, 20, engine="interpreted")
    assert (verdict.is_sound, verdict.findings, verdict.games) == (True, (), 20)


@pytest.mark.parametrize("name", BUNDLED)
def test_a_bundled_game_is_sound(name):
    assert check(name, 2, engine="interpreted").is_sound


@pytest.mark.parametrize(
    ("cls", "line", "words"),
    [
        (Dividing, "100 //", "ZeroDivisionError"),
        (Crowded, "[0, 0, 0]", "IndexError"),
        (Mute, "board", "KeyError"),
    ],
)
def test_a_fault_is_reported_once_with_a_record_that_repeats_it(cls, line, words):
    [finding] = [finding for finding in findings(cls) if finding.severity == "error"]
    assert finding.where == place_of(cls, line)
    assert words in finding.message
    with pytest.raises(playtable.RulesFault, match=words):
        playtable.replay(finding.record, engine="interpreted")


def test_a_stuck_position_is_an_error():
    [finding] = findings(Sticking)
    assert (finding.severity, "stuck" in finding.message) == ("error", True)
    assert playtable.replay(finding.record, engine="interpreted").rules.total == 5


@pytest.mark.parametrize(("cls", "severity"), [(Endless, "error"), (SometimesEndless, "warning")])
def test_an_endless_game_is_an_error_only_if_no_game_ends(cls, severity):
    [finding] = findings(cls, max_actions=50)
    assert (finding.severity, finding.where) == (severity, place_of(cls, "def check_end"))
    assert playtable.replay(finding.record, engine="interpreted").result.outcome == "cut-off"


def test_what_play_never_reaches_is_a_note():
    assert [(finding.severity, finding.where) for finding in findings(Unreached)] == [
        ("note", place_of(Unreached, 'Phase("boasting"')),
        ("note", place_of(Unreached, "@move")),
    ]


def test_engines_that_disagree_are_an_error():
    pytest.importorskip("llvmlite")
    [finding] = findings(TwoFaced, "compiled")
    assert (finding.severity, "disagree" in finding.message) == ("error", True)


def test_rules_that_do_not_compile_get_a_warning():
    pytest.importorskip("llvmlite")
    [finding] = findings(Uncompilable, "auto")
    assert (finding.severity, finding.where) == ("warning", place_of(Uncompilable, "eval"))


def test_a_file_that_does_not_load_is_an_error(tmp_path):
    (tmp_path / "rules.py").write_text("import playtable\nclass (:\n")
    [finding] = findings(tmp_path / "rules.py")
    assert (finding.severity, finding.where) == ("error", f"{tmp_path / 'rules.py'}:2")


class Wager(Race):
    def __init__(self) -> None:
        super().__init__()
        self.coin = Secret(self, range(1000))

    def setup(self) -> None:
        self.coin.roll()


class Peeping(Wager):
    pass


drawing(Wager)(lambda game, viewer: Scene(Text(str(game.coin.is_set))))
drawing(Peeping)(lambda game, viewer: Scene(Text(str(game.coin.value))))


def test_a_drawing_that_shows_a_secret_is_an_error():
    assert check(Wager, engine="interpreted", games=3).is_sound
    [finding] = check(Peeping, engine="interpreted", games=3).findings
    assert finding.severity == "error" and "cannot know" in finding.message


def test_a_bid_needs_no_declaration_for_a_bots_guesses_to_be_possible():
    careless = Path(__file__).parents[3] / "examples" / "dice_market.py"
    assert "among=" not in careless.read_text()
    assert check(careless, 4, players=3, engine="interpreted").findings == ()
