"""Parts of a drawing that are built and written once."""

import dataclasses

import pytest

from playtable import RulesError
from playtable.scene import Canvas, Circle, Gradient, Group, Label, Play, Row, Scene, Text, markup, reused
from playtable.scene.attributes import Controls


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
