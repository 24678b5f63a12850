"""`playtable export`, held against Tabletop Simulator's format and print shops' sizes."""

import json
import re
from collections import Counter
from pathlib import Path

import pytest
from PIL import Image

TRANSFORM = {f"{part}{axis}" for part in ("pos", "rot", "scale") for axis in "XYZ"}


@pytest.fixture
def exported(command):
    def run(to, *flags, sheet=None, source="cards.csv"):
        if sheet is not None:
            Path("cards.csv").write_text(sheet)
        return command("export", source, "--to", to, "--out", "out", *flags, engine=None)

    return run


def pieces(name="cards"):
    return json.loads(Path(f"out/{name}.json").read_text())["ObjectStates"]


def test_a_deck_past_70_cards_has_each_id_on_its_own_face(exported):
    colours = {f"Card {n}": (3 * n, 250 - 3 * n, n % 2 * 200) for n in range(72)}
    rows = [f"{name},{1 + (name == 'Card 71')},#{bytes(colour).hex()}" for name, colour in colours.items()]
    sheet = "\n".join(["Name,Qty,Colour", *rows])
    assert exported("tts", "--size", "tile", "--base-url", "https://example.com/a/", sheet=sheet).status == 0
    [deck] = pieces()
    cards = deck["ContainedObjects"]
    assert deck["Name"] == "DeckCustom"
    assert deck["DeckIDs"] == [card["CardID"] for card in cards]
    assert Counter(card["Nickname"] for card in cards) == Counter([*colours, "Card 71"])
    assert len({each["GUID"] for each in [deck, *cards] if re.fullmatch("[0-9a-f]{6}", each["GUID"])}) == 74
    assert all(each["Transform"].keys() == TRANSFORM for each in [deck, *cards])
    assert deck["Transform"]["rotY"] == deck["Transform"]["rotZ"] == 180
    images = {}
    for number, sheet in deck["CustomDeck"].items():
        assert Path("out", sheet["BackURL"].removeprefix("https://example.com/a/")).is_file()
        images[number] = image = Image.open(
            Path("out", sheet["FaceURL"].removeprefix("https://example.com/a/"))
        )
        assert (image.mode, sheet["BackIsHidden"], sheet["UniqueBack"]) == ("RGB", True, False)
        assert max(image.size) <= 4096
        assert sheet["NumWidth"] <= 10
        assert sheet["NumHeight"] <= 7
        assert image.width % sheet["NumWidth"] == image.height % sheet["NumHeight"] == 0
    for card in cards:
        number, slot = divmod(card["CardID"], 100)
        sheet, image = deck["CustomDeck"][str(number)], images[str(number)]
        row, column = divmod(slot, sheet["NumWidth"])
        corner = (column * image.width // sheet["NumWidth"] + 2, row * image.height // sheet["NumHeight"] + 2)
        assert (card["Name"], image.getpixel(corner)) == ("Card", colours[card["Nickname"]])
    assert Image.open("out/cards.png").size == (256, 256)


def test_a_lone_card_is_no_deck_and_has_local_addresses(exported):
    exported("tts", sheet="Name\nForge\n")
    [card] = pieces()
    assert card["Name"] == "CardCustom"
    address = card["CustomDeck"][str(card["CardID"] // 100)]["FaceURL"]
    assert address.startswith("file:///")
    assert Path(address.removeprefix("file://")).is_file()


def test_differing_backs_are_a_matching_grid(exported):
    exported("tts", "--size", "tile", sheet="Name,Back\nForge,Age I\nEcho,Age II\n")
    [sheet] = pieces()[0]["CustomDeck"].values()
    face, back = (Image.open(sheet[key].removeprefix("file://")) for key in ("FaceURL", "BackURL"))
    assert sheet["UniqueBack"]
    assert face.size == back.size


def test_tokens_and_boards_are_tiles(exported):
    exported("tts", source="tic-tac-toe")
    tiles = json.loads(next(Path("out").glob("[a-z]*.json")).read_text())["ObjectStates"]
    assert {tile["Name"] for tile in tiles} == {"Custom_Tile"}
    assert Counter(tile["CustomImage"]["CustomTile"]["Type"] for tile in tiles) == {2: 10, 0: 1}


@pytest.mark.parametrize(
    ("flags", "size"),
    [
        ((), (825, 1125)),
        (("--size", "euro-poker"), (825, 1125)),
        (("--size", "mini"), (600, 825)),
        (("--shop", "mpc"), (822, 1122)),
    ],
)
def test_images_have_the_shops_sizes_and_colour_to_their_edges(exported, flags, size):
    exported("png", *flags, sheet="Name,Qty,Colour\nForge,3,#ff0000\n")
    assert [Image.open(file).size for file in Path("out").glob("*.png")] == [size] * 2
    assert Image.open("out/cards-001-forge.png").getpixel((0, 0)) == (255, 0, 0)
    assert Path("out/copies.txt").read_text().startswith("3 x cards-001-forge.png")


def test_an_export_replaces_and_removes_only_its_own_untouched_files(exported):
    exported("png", "--size", "tile", sheet="Name\nForge\n")
    Path("out/notes.txt").write_text("mine")
    exported("png", "--size", "tile", sheet="Name\nEcho\n")
    assert not Path("out/cards-001-forge.png").exists()
    Path("out/cards-001-echo.png").write_text("retouched")
    before = {file: file.read_bytes() for file in Path("out").iterdir()}
    assert "is kept" in exported("png").err
    assert {file: file.read_bytes() for file in Path("out").iterdir()} == before
    assert Path("out/notes.txt") in before
