"""Different things with one name are different options. Copies that play cannot tell apart are one."""

from dataclasses import dataclass

import playtable
from playtable.engine import State
from playtable.engine.records.history import Opening
from playtable.rules import Game, move
from tests.rules.playing import legal, loaded, play, start


class Monster:
    def __init__(self, name: str, health: int, bounty: int = 0) -> None:
        self.name = name
        self.health = health
        self.bounty = bounty
        self.scars: list[int] = []


@dataclass(frozen=True)
class Spell:
    name: str
    power: int


class Lair(Game):
    answers = (Monster,)

    def __init__(self) -> None:
        self.goblins = [Monster("Goblin", 2), Monster("Goblin", 1)]
        self.rats = [Monster("Rat", 3), Monster("Rat", 3), Monster("Rat", 3)]
        self.orcs = [Monster("Orc", 9, bounty=1), Monster("Orc", 9, bounty=5)]
        self.spells = [Spell("Fire", 1), Spell("Fire", 4)]
        self.gold = 0

    @move(legal=lambda game: [goblin for goblin in game.goblins if goblin.health > 0])
    def hit(self, monster: Monster) -> None:
        monster.health -= 1

    def living_rats(self):
        yield from self.rats

    @move(legal=living_rats)
    def kick(self, monster: Monster) -> None:
        monster.scars.append(1)

    @move
    def bribe(self) -> None:
        self.gold += self.choose(self.current, "Whom?", self.orcs).bounty

    @move(legal=lambda game: [(spell, orc) for spell in game.spells for orc in game.orcs])
    def cast(self, spell: Spell, monster: Monster) -> None:
        self.gold += spell.power * monster.bounty


def offered(state, verb):
    return [action for action in legal(state) if action.startswith(verb)]


def test_namesakes_that_differ_are_each_an_option(engine):
    state = start(Lair, engine)
    assert offered(state, "hit") == ["hit goblin", "hit goblin #2"]
    assert [goblin.health for goblin in play(state, "hit goblin #2").rules.goblins] == [2, 0]


def test_copies_are_one_option_until_play_makes_them_differ(engine):
    state = start(Lair, engine)
    assert offered(state, "kick") == ["kick rat"]
    assert offered(play(state, "kick rat"), "kick") == ["kick rat", "kick rat #2"]
    assert offered(play(state, "kick rat #2"), "kick") == ["kick rat", "kick rat #3"]
    assert offered(play(state, "kick rat #3"), "kick") == ["kick rat"]


def test_an_ordinal_shows_only_beside_a_namesake(engine):
    state = start(Lair, engine, "hit goblin #2")
    assert offered(state, "hit") == ["hit goblin"]
    state = start(Lair, engine, "bribe", "monster orc")
    second = state.copy()
    second.apply("hit goblin #2")
    assert second.history[-1][1] in state.legal_actions()


def test_an_answer_may_be_any_of_the_namesakes(engine):
    assert legal(start(Lair, engine, "bribe")) == ["monster orc", "monster orc #2"]
    assert start(Lair, engine, "bribe", "monster orc #2").rules.gold == 5


def test_each_argument_has_an_ordinal_of_its_own(engine):
    casts = offered(start(Lair, engine), "cast")
    assert casts == ["cast fire orc", "cast fire orc #1.2", "cast fire orc #2.1", "cast fire orc #2.2"]
    assert [start(Lair, engine, cast).rules.gold for cast in casts] == [1, 5, 4, 20]


def test_a_record_keeps_which_one_was_meant(engine):
    state = start(Lair, engine, "hit goblin #2", "kick rat", "kick rat #2")
    assert playtable.replay(state.record(), engine=engine).record() == state.record()


def test_a_game_of_format_1_still_takes_the_first_that_is_offered(engine):
    state = State(loaded(Lair, engine), Opening(1, record_format=1))
    assert offered(state, "hit") == ["hit goblin"]
    play(state, "hit goblin", "hit goblin", "hit goblin")
    assert [goblin.health for goblin in state.rules.goblins] == [0, 0]


class Swarm(Game):
    def __init__(self) -> None:
        self.rats = [Monster("Rat", 1, bounty=place) for place in range(20)]

    @move(legal=lambda game: set(game.rats))
    def chase(self, rat: Monster) -> None:
        self.rats.remove(rat)


def test_of_the_copies_in_a_set_a_move_gets_the_same_one_in_every_run():
    state = start(Swarm, "interpreted", *["chase rat"] * 10)
    assert [rat.bounty for rat in state.rules.rats] == list(range(10, 20))


class Sides(Game):
    def __init__(self) -> None:
        self.knights = [Monster("Knight", 1, bounty=seat) for seat in self.seats]

    @move(legal=lambda game: [each for each in game.knights if each.bounty == game.current])
    def ride(self, knight: Monster) -> None: ...


def test_namesakes_that_are_never_offered_together_are_written_plainly():
    state = start(Sides, "interpreted", "ride knight")
    assert legal(state) == ["ride knight"]
    state.apply(state.legal_actions()[0])
    assert len(playtable.replay(state.record(), engine="interpreted").history) == 2
