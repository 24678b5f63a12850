"""Scenes as markup: what responds, and what stays text."""

import json
import subprocess
import sys
import xml.etree.ElementTree as ElementTree

import pytest

from playtable import RulesError
from playtable.scene import (
    Button,
    Canvas,
    Circle,
    Column,
    Dialog,
    Gradient,
    Group,
    Label,
    Path,
    Play,
    Rect,
    Remember,
    Row,
    Scene,
    Select,
    Text,
    Undo,
    markup,
)
from playtable.scene.attributes import Controls
from playtable.scene.svg import standalone
from tests.scene.clicking import Elements

NASTY = "</text><script>alert('x')</script>\" onload=\"x' onclick='y &amp;"


def live(scene, legal=(), can_undo=False):
    return markup.live(scene, Controls(lambda action: action in legal, can_undo))


def test_words_stay_words_wherever_they_go():
    words = {"label": NASTY, "tip": NASTY, "about": NASTY, "key": NASTY}
    shape = Label(0, 0, NASTY, click=Select({NASTY: NASTY}), kin=NASTY, twin=NASTY, origin=NASTY, **words)
    board = Column([Text([NASTY, Text(NASTY)]), Canvas(9, 9, [shape]), Button(NASTY, Play(NASTY), **words)])
    scene = Scene(board, dialog=Dialog(NASTY, [], close=Remember({"a": NASTY})))
    for html in (live(scene, [NASTY])["html"], markup.still(scene)):
        page = Elements(html)
        assert {tag for tag, _ in page.tags} <= {"div", "span", "svg", "g", "text", "button", "h2", "title"}
        assert not [name for _, attributes in page.tags for name in attributes if name.startswith("on")]
        assert set(page.texts) <= {NASTY, "\N{MULTIPLICATION SIGN}"}
    assert {"play": NASTY} in map(json.loads, Elements(live(scene, [NASTY])["html"]).values("data-click"))


@pytest.mark.parametrize(
    "board",
    [
        Text("a", colour="red;background:url(//x)"),
        Text("a", fill=Gradient(["red", '"><b'])),
        Row([], align='start" onload="x'),
        Canvas(1, 1, [Rect(0, 0, 1, 1, fill='"/><script>')]),
        Canvas(1, 1, [Path('M0 0"/><script>')]),
        Canvas(1, 1, [Circle(float("nan"), 0, 1)]),
        Canvas(1, 1, [Text("a widget among shapes")]),
        Row([Circle(0, 0, 1)]),
        Button("a notation for a click", "pass"),
        Button("a", Select({"place": (1, 2)})),
        Button("a", Remember({"open": True})),
        Button("a", Select({"text": "x" * 201})),
    ],
)
def test_what_is_not_a_colour_number_or_part_is_refused(board):
    with pytest.raises(RulesError):
        live(Scene(board))


def test_only_legal_actions_and_a_fair_undo_respond():
    scene = Scene(Row([Button("A", Play("a")), Button("B", Play("b")), Button("Back", Undo())]))

    def enabled(**settings):
        page = Elements(live(scene, **settings)["html"])
        return ["disabled" not in attributes for tag, attributes in page.tags if tag == "button"]

    assert enabled(legal=["b"]) == [False, True, False]
    assert enabled(can_undo=True) == [False, False, True]


def test_a_legal_shape_is_marked_named_and_in_reach_of_the_keyboard():
    canvas = Canvas(9, 9, [Circle(1, 1, 1, click=Play("a")), Circle(3, 3, 1, click=Play("b"))])
    page = Elements(live(Scene(canvas), ["a"])["html"])
    [button] = [attributes for _, attributes in page.tags if attributes.get("role") == "button"]
    assert (button["aria-label"], button["tabindex"]) == ("a", "0")
    assert page.values("class").count("pt-outline pt-legal") == 1


def test_a_live_scene_has_no_style_attribute_and_a_still_one_needs_no_script():
    scene = Scene(Row([Button("A", Select({"a": 1}))], gap=3), dialog=Dialog("Dice", []), background="teal")
    page, still = Elements(live(scene)["html"]), Elements(markup.still(scene))
    assert page.values("data-style") and not page.values("style")
    assert still.values("style") and not still.values("data-click") and "Dice" not in still.texts
    assert "A" in still.texts and "button" not in {tag for tag, _ in still.tags}


def test_a_standalone_canvas_is_xml_that_defines_its_gradients():
    shapes = [Group([Rect(0, 0, 4, 4, fill=Gradient(["red", "blue"])), Label(1, 1, NASTY)], 1, 2, rotate=5)]
    root = ElementTree.fromstring(standalone(Canvas(9, 9, shapes)))
    assert root.find(".//{*}rect").get("fill") == f"url(#{root.find('.//{*}linearGradient').get('id')})"
    assert root.find(".//{*}text").text == NASTY


def test_naming_a_drawing_imports_none_of_its_parts():
    script = "import sys; from playtable.scene import drawn_in; print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert [name for name in modules if name.startswith("playtable.scene.")] == ["playtable.scene.registry"]
