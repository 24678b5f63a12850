"""Parts of a drawing that are built and written once."""

import dataclasses
import json
import random

import pytest

import playtable
from playtable import RulesError
from playtable.engine.display.pictures import Look, picture_of
from playtable.scene import Canvas, Circle, Gradient, Group, Label, Play, Row, Scene, Text, markup, reused
from playtable.scene.attributes import Controls
from playtable.scene.reuse import forget
from tests.scene.clicking import Elements


def token(name, action=None):
    disc = Circle(0, 0, 9, fill=Gradient(("#111", "#eee")), click=action and Play(action), tip=name)
    return Group([disc, Label(0, 0, name)])


def chip(name):
    return Row([Text(name, 12), Canvas(20, 20, [token(name)])], pad=3)


def pictures(token, chip):
    """The same parts in each setting that changes how they are written."""
    faded = token("a")
    faded.opacity = 0.5
    shapes = [token("a"), Group([token("a")], fill="red"), faded, dataclasses.replace(token("a"), x=4)]
    scene = Scene(Row([chip("a"), chip("b"), Canvas(50, 50, [*shapes, token("a"), token("c", "go")])]))
    lives = [markup.live(scene, Controls(legal.__contains__, False)) for legal in ((), ("go",), ())]
    return [*lives, markup.still(scene), markup.still(Scene(chip("a")))]


def test_a_reused_part_is_built_once_and_looks_as_if_it_were_built_afresh():
    built = []
    once = reused(lambda *given: built.append(given) or token(*given)), reused(chip)
    assert pictures(*once) == pictures(*once) == pictures(token, chip)
    assert built == [("a",), ("c", "go")]


def test_a_reused_part_cannot_be_added_to_since_other_tables_share_it():
    with pytest.raises(AttributeError):
        reused(token)("a").shapes.append(Label(0, 0, "a secret"))


def test_a_reused_function_must_give_one_part():
    with pytest.raises(RulesError, match="one widget or shape"):
        reused(lambda: [token("a")])()


def test_a_part_that_is_reused_by_a_key_is_built_again_only_for_a_new_key():
    built = []
    count = reused(by=len)(lambda cards: built.append(cards) or Text(f"{len(cards)} cards"))
    assert [count(cards).content for cards in (["a"], ["b"], ["a", "b"])] == ["1 cards", "1 cards", "2 cards"]
    assert built == [["a"], ["a", "b"]]


def test_a_misspelt_setting_is_named():
    with pytest.raises(TypeError, match=r"Circle.* has no setting 'fil'"):
        Circle(0, 0, 1, fil="red")


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("heist", {}),
        ("shapes-and-tiles", {}),
        ("tictactotem", {"gravity": True}),
        ("hearts", {}),
        ("reversi", {}),
    ],
)
def test_no_bundled_drawing_shows_a_part_that_was_kept_from_another_position(name, options):
    game, dice, drawn = playtable.load(name, options=options, engine="interpreted"), random.Random(1), []
    for seed in range(2):
        state, notes = game.start(seed), {}
        while state.result is None and len(state.history) < 24:
            look = Look(seat=dice.choice([state.seat, 0]), compact=dice.random() < 0.3, **notes)
            drawn.append((state.copy(), look, html := picture_of(state, look)["html"]))
            click = json.loads(dice.choice(Elements(html).values("data-click") or ["{}"]))
            notes = {"selection": click.get("select", {}), "memory": click.get("remember", {})}
            if dice.random() < 0.7:
                state.apply(dice.choice(state.legal_actions()))
    for state, look, html in drawn[1::3]:
        forget()
        assert picture_of(state, look)["html"] == html
