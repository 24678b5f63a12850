"""Chance that does not come from the seed is refused at load, with its line. What repeats is let be."""

import pytest

import playtable
from playtable import RulesError
from tests.rules.building.rules_files import marked_line, played, write_rules

REFUSED = {
    "random in a move": {"go": "self.out.append(random.randint(1, 6))  # here"},
    "an imported name": {"top": "from random import shuffle as mix", "setup": "mix(self.out)  # here"},
    "an import in the move": {"go": "import random as r\nself.out.append(r.random())  # here"},
    "a key": {"go": "self.out.sort(key=lambda _: random.random())  # here"},
    "a helper": {"top": "def die():\n    return random.choice([1, 2])  # here", "go": "die()"},
    "a piece's method": {
        "top": "class Die:\n    def throw(self):\n        return random.randrange(6)  # here",
        "init": "self.die = Die()",
        "go": "self.die.throw()",
    },
    "a table of effects": {"top": "DO = {1: lambda: random.random()}  # here", "go": "DO[1]()"},
    "getattr": {
        "members": "def do_it(self):\n    random.random()  # here",
        "go": "getattr(self, 'do_' + 'x'[1:] + 'it'[:2])",
    },
    "a hook": {"members": "turn = Turn(on_end=lambda game: random.random())  # here"},
    "numpy": {"top": "import numpy as np", "go": "np.random.randint(6)  # here"},
    "numpy's own generator": {
        "top": "import numpy as np",
        "go": "np.random.default_rng().integers(6)  # here",
    },
    "secrets": {"go": "secrets.randbelow(6)  # here"},
    "secrets.choice": {"go": "secrets.choice([1, 2])  # here"},
    "urandom": {"go": "os.urandom(1)  # here"},
    "uuid": {"init": "self.name = str(uuid.uuid4())  # here"},
    "the clock": {"go": "self.out.append(time.time_ns() % 6)  # here"},
    "the clock by a variable": {"init": "now = time.time()  # here\nself.luck = int(now) % 6"},
    "the date": {"setup": "self.out.append(datetime.date.today().day)  # here"},
    "in __init__": {"init": "self.deck = [1, 2]\nrandom.shuffle(self.deck)  # here"},
    "a constructor": {
        "top": "class Tile:\n    def __init__(self):\n        self.side = random.randrange(4)  # here",
        "init": "self.tiles = [Tile()]",
    },
    "a default factory": {
        "top": "@dataclass\nclass Tile:\n    side: float = field(default_factory=random.random)  # here",
        "init": "self.tiles = [Tile()]",
    },
    "the top of the file": {
        "top": "DECK = [1, 2]\nrandom.shuffle(DECK)  # here",
        "init": "self.deck = list(DECK)",
    },
    "a helper at the top": {
        "top": "def deal():\n    return random.sample(range(9), 3)  # here\nDEALT = deal()\nDECK = [*DEALT]",
        "go": "self.out += DECK",
    },
    "a class attribute": {
        "members": "goal = random.randint(5, 9)  # here",
        "go": "self.out.append(self.goal)",
    },
    "a global generator": {"top": "RNG = random.Random(1)", "go": "RNG.random()  # here"},
    "a kept generator": {"init": "self.rng = random.Random(1)", "go": "self.rng.random()  # here"},
    "a seed of None": {
        "options": ", seed: int | None = None",
        "init": "random.Random(seed).random()  # here",
    },
    "seeded elsewhere": {"setup": "random.seed(1)", "go": "random.random()  # here"},
    "addresses": {"go": "self.out.sort(key=id)  # here"},
}

ALLOWED = {
    "a seeded generator in __init__": {"init": "self.out = random.Random(7).sample(range(99), 5)"},
    "a seeded top of the file": {"top": "random.seed(3)\nKEYS = [random.random()]", "go": "self.out += KEYS"},
    "a global generator in __init__": {"top": "RNG = random.Random(1)", "init": "self.out = [RNG.random()]"},
    "a generator seeded by a roll": {"go": "self.out.append(random.Random(self.roll(10**9)).random())"},
    "a kept one seeded by a roll": {
        "init": "self.rng = random.Random(0)",
        "setup": "self.rng = random.Random(self.roll(10**9))",
        "go": "self.out.append(self.rng.random())",
    },
    "timing": {"init": "began = time.time()\ntaken = time.time() - began\nprint(taken)"},
    "a bot in the file": {"top": "class Bot:\n    def choose(self, state):\n        return random.random()"},
    "a script's own chance": {
        "top": "LUCK = random.random()\nif __name__ == '__main__':\n    random.random()"
    },
    "text for people": {"members": "def describe(self, seat):\n    return random.choice('ab')"},
    "a variable of that name": {"go": "random = [1]\nself.out += random"},
}


@pytest.mark.parametrize("name", REFUSED)
def test_chance_from_outside_the_seed_is_refused_at_its_line(tmp_path, name):
    file = write_rules(tmp_path / "rules.py", **REFUSED[name])
    with pytest.raises(RulesError) as caught:
        playtable.load(file)
    assert str(caught.value).startswith(marked_line(file))


@pytest.mark.parametrize("name", ALLOWED)
def test_chance_that_repeats_is_allowed(tmp_path, name):
    file = write_rules(tmp_path / "rules.py", **ALLOWED[name])
    assert played(file) == played(file) == played(file, max_actions=99)


def test_the_refusal_gives_the_rewrite(tmp_path):
    with pytest.raises(RulesError, match=r"`random.shuffle` is chance .*\n.* Use `self.shuffle\(items\)`"):
        playtable.load(write_rules(tmp_path / "rules.py", go="random.shuffle(self.out)"))


def test_a_module_beside_the_rules_is_read_too(tmp_path):
    cards = tmp_path / "shuffled_cards.py"
    cards.write_text("import random\nDECK = random.sample(range(9), 9)  # here\n")
    file = write_rules(tmp_path / "rules.py", top="from shuffled_cards import DECK", init="self.out += DECK")
    with pytest.raises(RulesError, match=marked_line(cards)):
        playtable.load(file)
