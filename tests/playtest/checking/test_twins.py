"""Two games that differ only in what a seat has neither seen nor been told send it the same bytes."""

import collections
import random
from pathlib import Path
from unittest.mock import Mock

import pytest

import playtable
from playtable.engine.display.pictures import Look, picture_of
from playtable.playtest.checking.leaks import CHANNELS, find_leaks
from playtable.rl import observer
from playtable.rules import Rolled, move
from playtable.rules.secrets import redaction
from playtable.rules.secrets.concealment import Concealment
from playtable.rules.secrets.piles import Hand, Pile
from playtable.server.workers import jobs
from playtable.server.workers.state_cache import Reached
from tests.bagel.test_secrecy import shell_game
from tests.playtest.checking.test_leaks import DrawsEveryHand
from tests.rules.secrets import careless_games as careless
from tests.shared import PROTOTYPES, needs_shared

EXAMPLES = Path(__file__).parents[3] / "examples"


def frame(state, seat):
    """All of a table's frame that comes from the game."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(jobs, "reach", lambda *_, **__: Reached(Mock(cached=lambda _: None), state, ""))
        look = {"seat": seat, "undone": int(bool(state.history) and state.history[-1][0] == seat)}
        has = {"log": None, "picture": None, "patches": False, "sentences": False}
        return jobs.draw({"first": 0, "moves": [], "rules": {"version": ""}}, 0, look, has)


def events(state, seat):
    """A die that decides nothing hidden is thrown in the open."""
    return [(repr(event), event.text) for event in state.events(seat) if not isinstance(event, Rolled)]


def observation(state, seat):
    return seat is not None and observer(state.game, engine="interpreted").observe(state, seat).tobytes()


def sample(state, seat):
    if seat is None:
        return None
    guess = state.resample(seat, seed=1)
    return [guess.view(other) for other in range(state.game.players)], guess.prompt


def choice(state, seat):
    """A table's hint is this bot's choice."""
    return seat in state.seats and playtable.bot("mcts:2", seed=1).choose(state, seat)


SHOWN = {
    "description": lambda state, seat: state.describe(seat),
    "picture": lambda state, seat: picture_of(state, Look(seat=seat)),
    "events": events,
    "frame": frame,
    "observation": observation,
    "sample": sample,
}


def leaks_of(rules, *, length=14, steps=60, seeds=(1,), costly=SHOWN, rounds=4):
    """Return the channels that leak, and how often each was compared. Costly ones are compared in rounds."""
    game = (
        rules
        if isinstance(rules, playtable.LoadedGame)
        else playtable.load(rules, engine="interpreted", max_actions=length + 6)
    )
    compared, leaks = collections.Counter(), set()

    def counted(name, read):
        def channel(state, seat):
            compared[name] += 0.5
            return read(state, seat)

        return channel

    for seed in seeds:
        dice, states = random.Random(seed), [game.start(seed)]
        while states[-1].result is None and len(states) <= length:
            states.append(state := states[-1].copy())
            seat = dice.choice(state.seats)
            state.apply(dice.choice(state.legal_actions(seat)), seat)
        alike = []

        def note(state, seat, alike=alike):
            alike.append((state, seat))

        channels = {name: counted(name, read) for name, read in CHANNELS.items()} | {"": note}
        leaks |= {leak.channel for leak in find_leaks(states, dice, steps, channels)}
        pairs = list(zip(alike[::2], alike[1::2], strict=True))
        for (first, seat), (second, _) in dice.sample(pairs, min(rounds, len(pairs))):
            for name, read in costly.items():
                if counted(name, read)(first, seat) != counted(name, read)(second, seat):
                    leaks.add(name)
    return leaks, compared


def prototype(name):
    return pytest.param(PROTOTYPES / name, marks=needs_shared, id=name)


@pytest.mark.parametrize(
    "rules",
    [
        "hearts",
        "heist",
        *(EXAMPLES / name for name in ("cheat.py", "dice_market.py", "json/night-market.json")),
        *map(prototype, ("guilds.py", "caravan.py", "kuhn.py", "shires.py")),
        *map(prototype, ("first-drafts/guilds.py", "first-drafts/shires.py")),
    ],
    ids=lambda rules: Path(rules).name,
)
def test_twins_of_a_game_with_secrets_look_alike(rules):
    leaks, compared = leaks_of(rules, length=8, steps=40, rounds=1)
    assert not leaks and compared["view"] >= 3 and compared["sample"] == 1


@pytest.mark.parametrize(
    "rules",
    [
        *("shapes-and-tiles", "tictactotem", "checkers", "reversi", "connect-four", "tic-tac-toe"),
        *(EXAMPLES / name for name in ("hex.py", "json/pond.json")),
        *map(prototype, ("tidewater/tidewater.py", "skirmish/skirmish.py", "pig/pig.py")),
        *map(prototype, ("breakthrough.py", "breakthrough_sets.py", "chess.py")),
    ],
    ids=lambda rules: Path(rules).name,
)
def test_an_open_game_shows_no_chance_that_had_no_effect(rules):
    assert not leaks_of(rules, length=6, steps=20, rounds=1)[0]


@pytest.mark.parametrize(
    "rules",
    [
        *(careless.Cards, careless.Reactions, careless.Spy),
        *(careless.Sealing, careless.Drafting, careless.Guessing, DrawsEveryHand),
    ],
)
def test_twins_of_a_careless_game_look_alike_even_to_a_bot(rules):
    leaks, compared = leaks_of(rules, length=8, costly=SHOWN | {"choice": choice}, rounds=2)
    assert not leaks and compared["view"] >= 5 and compared["choice"] == 2


def test_twins_of_a_list_dealt_into_hands_look_alike():
    leaks, compared = leaks_of(careless.Dealt, length=1, rounds=1)
    assert not leaks and compared["sample"] == 1


@needs_shared
def test_twins_of_roles_sealed_from_a_shuffled_list_look_alike(tmp_path):
    """The first draft of Caravan, with the declaration of its trades that it lacks."""
    draft = (PROTOTYPES / "first-drafts" / "caravan.py").read_text()
    bundles = "list(bundles(dict.fromkeys(GOODS, 3)))"
    over = f'over={{"give": lambda game: {bundles}, "want": lambda game: {bundles}}}'
    (tmp_path / "caravan.py").write_text(draft.replace("legal=offers", f"legal=offers, {over}"))
    leaks, compared = leaks_of(tmp_path / "caravan.py", length=8, steps=40, rounds=1)
    assert not leaks and compared["sample"] == 1


@pytest.mark.parametrize("seed", range(2))
def test_twins_of_a_shell_game_in_json_look_alike(seed):
    leaks, compared = leaks_of(shell_game(hideLength=True), length=4, seeds=[seed])
    assert not leaks and compared["observation"] == 4


class Draws(careless.Table):
    @move(legal=lambda game: len(game.deck) > 0)
    def draw(self) -> None:
        self.deck.draw(self.hands[self.current])


def draw_face_up(self, to=None, *, index=0, on_top=False):
    card = self.show(index)
    self.pack._ledger.decisions.log = self.pack._ledger.decisions.log.previous
    self._send(self._pop(index), to, on_top)
    return card


@pytest.mark.parametrize(
    ("channel", "rules", "owner", "name", "planted"),
    [
        ("view", careless.Cards, Hand, "known_to", lambda self, seat: list(self)),
        ("view", Draws, Pile, "draw", draw_face_up),
        ("question", careless.Cards, Concealment, "has_read_unseen", False),
        ("active seats", careless.Reactions, Concealment, "has_read_unseen", False),
        ("picture", DrawsEveryHand, redaction, "_redact_flow", lambda *_: None),
        ("frame", DrawsEveryHand, redaction, "_redact_flow", lambda *_: None),
        ("description", careless.Guessing, redaction.Redactor, "_redact", lambda *_: None),
        ("sample", careless.Cards, playtable.State, "resample", lambda self, seat, seed: self),
    ],
)
def test_a_planted_leak_is_caught(monkeypatch, channel, rules, owner, name, planted):
    monkeypatch.setattr(owner, name, planted)
    costly = {name: read for name, read in SHOWN.items() if name == channel}
    assert any(channel in leaks_of(rules, seeds=[seed], costly=costly)[0] for seed in range(12))
