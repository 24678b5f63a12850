"""The automatic tables of games that were written with no thought for them."""

import pytest

import playtable
from playtable.engine.display.pictures import Look, picture_of
from playtable.rules import Game, Hand, Pack, Pile, move, running_score
from playtable.scene import Row, Text, drawing
from tests.engine.test_pictures import EXAMPLES, start
from tests.scene.clicking import clicks, shown
from tests.shared import PROTOTYPES, needs_shared


@needs_shared
def test_a_supply_is_counted_and_is_where_cards_are_bought():
    state = start(PROTOTYPES / "guilds.py", "play-treasures")
    tags = [tag for _, tag in shown(state, 0).tags if tag.get("data-play") == "buy copper"]
    assert [tag["aria-label"] for tag in tags] == ["Copper, Treasure, coins 1: 46"]


@needs_shared
def test_a_trade_is_built_with_labelled_steppers():
    state = start(PROTOTYPES / "caravan.py")
    _, to, *amounts = str(state.legal_actions()[0]).split()
    selection = {"0": f"seat {to}", "verb": "offer", "amounts": " ".join(amounts)}
    goods = [f"{side} {good}" for side in ("Give", "Want") for good in ("salt", "silk", "spice")]
    page = shown(state, 0, selection=selection)
    assert {f"{good}: {n}" for good, n in zip(goods, amounts, strict=True)} <= set(page.values("aria-label"))
    assert page.values("data-play") == [str(state.legal_actions()[0])]


class Hoard(Game):
    def __init__(self, is_open: bool = True) -> None:
        pack = Pack(self, [5, 9, 20])
        self.hands = [Hand(pack, seat) for seat in self.seats]
        self.deck = Pile(pack)
        self.gems, self.is_open, self.spare = [3 for _ in self.seats], is_open, 1

    def setup(self) -> None:
        self.deck.add_all()
        self.deck.shuffle()
        for hand in self.hands:
            self.deck.deal(hand)

    @running_score
    def worth(self, seat: int) -> int:
        return 100 + self.gems[seat] + (0 if self.is_open else sum(self.hands[seat]))

    @move
    def wait(self) -> None: ...


def test_a_running_score_is_shown_only_if_it_reads_nothing_unseen():
    assert shown(start(Hoard), 0).texts.count("103") == 2
    assert "Score " not in shown(start(Hoard, options={"is_open": False}), 0).texts


@needs_shared
def test_a_space_says_what_the_rules_do_for_it_and_which_good_lies_on_it():
    page = shown(start(PROTOTYPES / "tidewater/tidewater.py"), 0)
    told = {"Forest, 3 timber", "Clay pit, 2 clay", "Market, +2 or 3 coin", "Bell, +1 fish"}
    assert told | {"Cottage, \N{MINUS SIGN}3 timber, +1 workers"} <= set(page.values("aria-label"))
    assert {"Build.", "First player."} <= set(page.texts)


@needs_shared
def test_a_flat_list_whose_indexes_are_divided_is_a_board():
    state = start(PROTOTYPES / "chess.py")
    page = shown(state, 0, selection={"0": "Squares e2", "verb": "play"})
    assert {tag["aria-label"] for _, tag in page.tags if "data-play" in tag} == {
        "Squares e3: empty",
        "Squares e4: empty",
    }


@needs_shared
def test_a_table_of_rows_by_name_is_left_out():
    assert "By name " not in shown(start(PROTOTYPES / "first-drafts/guilds.py"), 0).texts


@needs_shared
def test_a_tile_stays_marked_as_just_played_through_the_answer_that_follows_it():
    state = start(PROTOTYPES / "shires.py")
    _, x, y, _ = str(state.legal_actions()[0]).split()
    state.apply(state.legal_actions()[0])
    state.apply("skip")
    marked = [label for label in shown(state, 1).values("aria-label") if label.endswith("just played")]
    assert [label.partition(":")[0] for label in marked] == [f"{x},{y}"]


def test_a_link_is_paid_for_from_the_hand_and_not_from_the_market():
    state = start(EXAMPLES / "barges/barges.py")
    link = next(
        click["select"] for click in clicks(state, 0) if click.get("select", {}).get("verb") == "claim"
    )
    payments = [tag for _, tag in shown(state, 0, selection=link).tags if "data-play" in tag]
    assert payments and all(tag["data-key"].startswith("0 Hand") for tag in payments)


def test_a_drawing_groups_parts_and_moves_them_to_an_edge():
    class Moved(Hoard):
        pass

    edges = {"Bank": "left"}

    @drawing(Moved)
    def draw(game, viewer):
        return viewer.table(groups={"Bank": ["deck", "spare"]}, move=edges)

    html = picture_of(start(Moved), Look(seat=0))["html"]
    left, rest = html.split('data-part="board"')
    assert all(word in left and word not in rest for word in ("Bank", "Deck", "Spare")) and "Gems" in rest
    edges["Bank"] = "middle"
    with pytest.raises(playtable.PlaytableError, match=r"cannot move to 'middle'. Use one of top, left"):
        shown(start(Moved), 0)


def test_a_drawing_changes_some_parts_and_keeps_the_rest():
    class Changed(Hoard):
        pass

    hidden = ["spare"]

    @drawing(Changed)
    def draw(game, viewer):
        redraw = {"hands": lambda hand, seat: Row([hand, Text(f"of {seat}")])}
        return viewer.table(hide=hidden, titles={"gems": "Jewels"}, redraw=redraw)

    texts = {text.strip() for text in shown(start(Changed), 0).texts}
    assert {"Jewels", "of 0", "of 1", "Wait"} <= texts and not {"Gems", "Spare"} & texts
    hidden[:] = ["spere"]
    with pytest.raises(playtable.PlaytableError, match="Did you mean `spare`"):
        shown(start(Changed), 0)
