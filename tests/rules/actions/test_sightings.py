"""Arguments whose values only `legal` knows."""

import pytest

import playtable
from playtable import RulesError
from playtable.engine.internals import build_of
from playtable.rules import Game, move

GOODS = [{"name": "salt", "cost": 1}, {"name": "silk", "cost": 2}, {"name": "jade", "cost": 900}]


class Stall(Game):
    def __init__(self, purse: int = 3) -> None:
        self.purse = purse

    def offers(self):
        return [
            (good["name"], (coins, -coins)) for good in GOODS for coins in range(good["cost"], self.purse + 1)
        ]

    @move(legal=offers)
    def buy(self, good, split: tuple[int, int]) -> None:
        self.finish(scores=split)


def test_values_come_from_sample_games_with_room_for_those_that_were_not_seen():
    game = playtable.load(Stall, engine="interpreted")
    state = game.start()
    assert [str(action) for action in state.legal_actions()][:3] == [
        "buy salt 1 -1",
        "buy salt 2 -2",
        "buy salt 3 -3",
    ]
    rich = game.start(arrange=lambda rules: setattr(rules, "purse", 20))
    rich.apply("buy silk 20 -20")
    assert list(rich.result.scores) == [20, -20]
    space = build_of(game).actions.action_space
    assert space.meaning(0)[1][0] == "jade"


def test_a_move_that_no_sample_game_offers_must_list_its_values():
    with pytest.raises(RulesError, match=r"`good` cannot be numbered.*gave none in some sample games"):
        playtable.load(Stall, options={"purse": 0}, engine="interpreted")


class Bids(Game):
    def bids(self):
        return ["pass", 1, 2, ("split", 1)]

    @move(legal=bids)
    def bid(self, amount) -> None:
        self.finish(scores=[amount if isinstance(amount, int) else len(amount), 0])


def test_values_may_be_of_several_kinds(engine):
    game, scores = playtable.load(Bids, engine=engine), {}
    for action in game.start().legal_actions():
        (state := game.start()).apply(action)
        scores[str(action)] = state.result.scores[0]
    assert scores == {"bid pass": 4, "bid 1": 1, "bid 2": 2, "bid split 1": 2}
