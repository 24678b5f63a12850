"""What each part of a state is taken to be, from annotations and from how the rules use it."""

import json

import pytest

import playtable
from playtable import RulesError, RulesFault
from playtable.playtest.checking import check
from playtable.rules.schema.nodes import Audience, Kind
from playtable.rules.schema.outline import opaque_notes, outline
from tests.rules.schema.writing import nodes_of, written


@pytest.mark.parametrize(
    ("init", "act"),
    [
        ("self.x = [0 for _ in self.seats]", "pass"),
        ("self.x = [0] * len(self.seats)", "pass"),
        ("self.x = len(self.seats) * [0]", "pass"),
        ("n = len(self.seats)\nself.x = [[] for _ in range(n)]", "pass"),
        ("self.x = {seat: 0 for seat in self.seats}", "pass"),
        ("self.x = dict.fromkeys(self.seats, 0)", "pass"),
        ("self.x = tuple([] for _ in self.seats)", "pass"),
        ("self.x = np.zeros(3)", "self.x[self.current] += 1"),
        ("self.x = [0, 0, 0]", "self.x[self.current] += 1"),
        ("self.x = [0, 0, 0]", "me = self.seat_after(self.current)\nself.x[me] = 1"),
        ("self.x = [0, 0, 0]", "for seat in self.remaining: self.x[seat] = 1"),
        ("self.x = [0, 0, 0]", "self.finish(scores=self.x)"),
        ("self.x = []\nfor _ in self.seats: self.x.append(0)", "self.x[self.current] += 1"),
        ("self.x = {}", "self.x[self.current] = 1"),
        ("self.x: PerSeat[int] = [0, 0, 0]", "pass"),
        ("pass", "self.x = [0 for _ in self.seats]"),
    ],
)
def test_a_list_made_from_the_seats_or_indexed_by_one_is_one_per_seat(init, act):
    node = nodes_of(written(init, act=act))["x"]
    assert node.kind is Kind.PER_SEAT and node.item.is_owned


@pytest.mark.parametrize(
    ("init", "act"),
    [
        ("self.x = [13, 14, 15]", "self.x[self.roll(3) - 1] -= 1"),
        ("self.x = [13, 14, 15]", "for i in self.seats: pass\nfor i in range(3): self.x[i] -= 1"),
        ("self.x = {0: 1, 1: 1, 2: 1}", "self.x[0] += 1"),
        ("self.x = list(self.seats)", "self.x.reverse()"),
        ("self.x = [0 for _ in self.seats]", "self.x.pop()"),
        ("self.x = [0] * 9", "self.x[self.current] += 1"),
        ("self.x: Shared[list[int]] = [0 for _ in self.seats]", "pass"),
    ],
)
def test_a_length_alone_gives_a_list_to_nobody(init, act):
    node = nodes_of(written(init, act=act))["x"]
    assert node.kind in (Kind.LIST, Kind.MAP) and not node.item.is_owned


@pytest.mark.parametrize(
    ("init", "act", "kind"),
    [
        ("self.leader = 0", "self.leader = self.current", Kind.SEAT),
        ("self.leader = -1", "self.leader = self.pick(self.seats)", Kind.SEAT),
        ("self.leader = None", "self.leader = self.choose(0, 'Who?', self.remaining)", Kind.SEAT),
        ("self.leader = 0", "self.leader = (self.leader + 1) % len(self.seats)", Kind.SEAT),
        ("self.leader = 0", "self.give_turn(self.leader)", Kind.SEAT),
        ("self.leader = 0", "assert self.current == self.leader", Kind.SEAT),
        ("self.leader = 0", "self.leader = max(self.seats, key=lambda seat: -seat)", Kind.SEAT),
        ("self.leader: Seat = 0", "pass", Kind.SEAT),
        ("self.leader = 0", "self.leader = 1", Kind.NUMBER),
        ("self.leader = 0", "self.leader += 1", Kind.NUMBER),
        ("self.leader = 0", "self.leader = self.current\nself.leader += 5", Kind.NUMBER),
        ("self.leader: Shared[int] = 0", "self.leader = self.current", Kind.NUMBER),
    ],
)
def test_a_number_is_a_seat_by_its_use_and_not_by_its_name(init, act, kind):
    assert nodes_of(written(init, act=act))["leader"].kind is kind


def test_a_piece_belongs_to_the_seat_in_its_field():
    helpers = "@dataclass\nclass Ship:\n    captain: int\n    hull: int"
    nodes = nodes_of(
        written("self.ships = []", act="self.ships.append(Ship(self.current, 2))", helpers=helpers)
    )
    assert nodes["ships[]"].owner_field == "captain"
    assert (nodes["ships[].hull"].kind, nodes["ships[].hull"].is_owned) == (Kind.NUMBER, True)


def test_attributes_made_in_play_have_nodes():
    game = written(
        setup="self.board = Board[Seat](GRID)", act="self.mood = 'calm'", helpers="GRID = Grid(2, 2)"
    )
    nodes = nodes_of(game)
    assert (nodes["board"].kind, nodes["board[]"].kind, nodes["board"].topology.size) == ("board", "seat", 4)
    assert (nodes["mood"].values, nodes["mood"].is_closed, nodes["mood"].may_be_none) == (
        ("calm",),
        True,
        True,
    )


def test_only_what_play_writes_can_change():
    init = "self.goal, self.count, self.costs, self.stock = 5, 0, {'a': [1]}, {'a': [1]}"
    nodes = nodes_of(written(init, act="self.count += self.costs['a'][0]\nself.stock['a'].pop()"))
    assert [nodes[name].can_change for name in ("goal", "count", "costs", "stock")] == [
        False,
        True,
        False,
        True,
    ]


def test_each_place_says_who_sees_it():
    init = """
        pack = Pack(self, range(9))
        self.deck, self.discards = Pile(pack), Pile(pack, face_up=True)
        self.mine, self._note = Hand(pack, 1), 0
    """
    nodes = nodes_of(written(init))
    assert [nodes[name].seen_by for name in ("deck", "discards", "mine", "_note")] == [
        Audience.SHOWN,
        Audience.EVERYONE,
        Audience.OWNER,
        Audience.NOBODY,
    ]
    assert nodes["mine"].owner == 1


def test_the_outline_has_a_row_for_each_place():
    game = written("self.goods = [collections.Counter(salt=1) for _ in self.seats]\nself.goal = 3")
    assert [" ".join(line.split()) for line in outline(game._build.schema)] == [
        "Path Kind Owner Seen by Changes",
        "goods one-per-seat map of text to number - everyone no",
        "goods[] map of text to number its seat everyone no",
        "goal number - everyone no",
    ]


def test_an_opaque_attribute_plays_and_is_not_sent_if_it_could_hold_a_secret():
    game = written(
        "self.mixed, self.either = 0, 0",
        "cards = [7, 8, 9]\nself.shuffle(cards)\nself.either, self.source = cards, bytearray(cards)",
        "self.mixed = 'many'",
    )
    state = game.start(seed=1)
    state.apply("act")
    assert state.view(0)["position"] == {"mixed": "many", "either": None}
    assert len(opaque_notes(game._build.schema)) == 3


def test_another_library_s_object_is_opaque_and_its_code_is_not_read():
    game = written("self.page = jinja2.Environment()", act="self.page.parse('')", helpers="import jinja2")
    assert (nodes_of(game)["page"].kind, nodes_of(game)["page"].seen_by) == (Kind.OPAQUE, Audience.NOBODY)


def test_check_names_the_annotation_that_would_describe_an_opaque_attribute(tmp_path):
    lines = [
        "import functools",
        "from playtable.rules import Game, move",
        "class Rules(Game):",
        "    def __init__(self):",
        "        self.kept = []",
        "    @move",
        "    def keep(self):",
        "        self.kept.append(functools.reduce(max, [1, 2]))",
        "        self.finish(winner=0)",
    ]
    (tmp_path / "keep.py").write_text("\n".join(lines))
    notes = [
        each
        for each in check(tmp_path / "keep.py", 2, engine="interpreted").findings
        if "`kept" in each.message
    ]
    assert [(each.severity, each.where[-9:]) for each in notes] == [("note", "keep.py:5")]
    assert "`kept: list[Card]`" in notes[0].message


def test_a_list_that_holds_itself_is_refused():
    with pytest.raises(RulesError, match="`loop` has a list that holds itself"):
        written("self.loop = [[]]\nself.loop[0].append(self.loop)")


def test_a_list_that_comes_to_hold_itself_is_a_fault_of_the_view():
    with pytest.raises((RulesError, RulesFault), match="holds itself"):
        written("self.loop = []", "self.loop.append(self.loop)").start().view()


def test_a_very_deep_object_is_refused():
    with pytest.raises(RulesError, match="`chain` is nested more than 100 deep"):
        written("self.chain = []\nfor _ in range(100_000): self.chain = [self.chain]")


def test_objects_may_point_at_each_other():
    helpers = "class Town:\n    def __init__(self, name): self.name, self.roads = name, []"
    init = """
        self.towns = [Town(f"t{number}") for number in range(40)]
        for town, following in zip(self.towns, self.towns[1:] + self.towns[:1]):
            town.roads.append(following)
    """
    game = written(init, helpers=helpers)
    assert nodes_of(game)["towns[].roads[]"].kind is Kind.REFERENCE
    assert "t39" in json.dumps(game.start().view())


def test_a_game_in_json_supplies_its_own_schema():
    nodes = nodes_of(playtable.load("examples/json/night-market.json", engine="interpreted"))
    hands = [node for node in nodes.values() if node.kind is Kind.PILE and node.seen_by is Audience.OWNER]
    assert [hand.owner for hand in hands] == [0, 1]


@pytest.mark.parametrize("act", ["self.board = self.board.copy()", "for each in Ring(): self.last = each"])
def test_values_that_are_made_from_themselves_are_read_to_an_end(act):
    helpers = "class Ring:\n    def __iter__(self): return self"
    assert (
        nodes_of(written("self.board = Board[Seat](Grid(2, 2))", act=act, helpers=helpers))["board[]"].kind
        == "seat"
    )
