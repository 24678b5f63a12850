"""Faces: what a row's fields become, and text that stays inside its box."""

import enum
import random
from dataclasses import dataclass
from xml.etree import ElementTree

import pytest
from PIL import Image

from playtable.scene import Label, art, card_face, paragraph
from playtable.scene.faces.face import COLOURS, face_of
from playtable.scene.faces.setting import Setting
from playtable.scene.svg import standalone


@dataclass(frozen=True)
class Card:
    name: str
    text: str = ""
    _answer: str = "hidden"


def words_on(card):
    drawn = ElementTree.fromstring(standalone(card_face(card)))
    return " ".join(each.text for each in drawn.iter("{http://www.w3.org/2000/svg}text"))


def test_a_face_has_its_text_as_text_and_no_private_field():
    words = words_on(Card("<script>", "a & b </svg> {{x}}"))
    assert "<script>" in words
    assert "a & b </svg> {x}" in words
    assert "hidden" not in words


def test_fields_take_their_parts_whatever_they_are_called():
    row = {
        "Card Name": "Imp",
        "Price": 0,
        "Type": "Red demon",
        "Rules Text": "Bite.",
        "HP": 2,
        "Notes": "nerf",
    }
    face = face_of(row)
    assert (face.name, face.cost, face.text, face.numbers) == ("Imp", "0", "Bite.", (("HP", "2"),))
    assert face.colour == COLOURS["red"]
    assert "nerf" not in words_on(row)


def test_enums_and_playing_cards_have_faces():
    assert "Grand duke" in words_on(enum.Enum("Role", "GRAND_DUKE").GRAND_DUKE)
    assert words_on({"suit": "spades", "rank": 12}) == "Q Q Q"


def test_wrapped_text_keeps_every_word_inside_its_box():
    rng = random.Random(1)
    for _ in range(40):
        text = " ".join("Wm" * rng.randint(1, 14) for _ in range(rng.randint(1, 60)))
        width, height = rng.randint(40, 300), rng.randint(20, 200)
        lines = [shape for shape in paragraph(text, 0, 0, width, height).shapes if isinstance(shape, Label)]
        assert "".join(line.text for line in lines).replace(" ", "") == text.replace(" ", "")
        assert all(line.length <= width + 0.5 and line.size / 2 <= line.y <= height for line in lines)


@pytest.mark.parametrize(
    ("name", "told"),
    [("huge.png", "million pixels"), ("fake.png", "cannot be read"), ("link.png", "outside")],
)
def test_bad_art_is_named_and_not_drawn(tmp_path, name, told):
    folder = tmp_path / "game"
    folder.mkdir()
    Image.new("1", (8, 8)).save(tmp_path / "private.png")
    (folder / "link.png").symlink_to(tmp_path / "private.png")
    (folder / "fake.png").write_text("<svg/>")
    if name == "huge.png":
        Image.new("1", (7000, 7000)).save(folder / name)
    setting = Setting(folder)
    with setting.applied():
        assert not hasattr(art(name, 0, 0, 10, 10), "address")
    assert told in setting.problems[0].advice


def test_asking_for_a_face_leaves_the_other_public_names_as_they_are():
    from playtable import scene

    scene.__getattr__("card_face")
    assert issubclass(scene.Path, scene.Shape)
