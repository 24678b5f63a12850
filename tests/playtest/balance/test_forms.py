"""The report as a page, a spreadsheet, JSON and a notebook's output."""

import base64
import csv
import gzip
import html.parser
import io
import json
import pickle
import re

import pytest

import playtable
from playtable.playtest import Estimate, balance_report
from playtable.playtest.page.heat import heat_map
from playtable.playtest.wording import amount, percent
from playtable.rules import Cylinder, Floors, Graph, Grid, Hexagon, HexGrid
from playtable.scene import drawing
from tests.playtest.balance.games import FORMULA, SCRIPT, Relay


class Page(html.parser.HTMLParser):
    def __init__(self, text):
        super().__init__()
        self.tags, self.texts = [], []
        self.feed(text)

    def handle_starttag(self, tag, attributes):
        self.tags.append((tag, dict(attributes)))

    def handle_data(self, data):
        self.texts.append(data)


def pictures_in(page):
    packed = re.search(r'id="replays">(.*?)<', page)[1]
    data = json.loads(gzip.decompress(base64.b64decode(packed)))
    return [
        "".join(
            "".join(data["pieces"][at : at + count]) for at, count in zip(runs[::2], runs[1::2], strict=True)
        )
        for _, _, runs, _ in data["replays"][0]
    ]


def test_the_page_opens_with_the_findings_and_needs_no_other_file(relay):
    text = relay.as_html()
    page = Page(text)
    sections = [attributes["id"] for tag, attributes in page.tags if tag == "section"]
    assert sections == [
        "findings",
        "results",
        "length",
        "skill",
        "board",
        "choices",
        "counters",
        "games",
        "method",
    ]
    assert "South wins 100 % (91 to 100) of games: a seat advantage" in page.texts
    links = [value for _, each in page.tags for name, value in each.items() if name.endswith(("src", "href"))]
    assert links and all(link.startswith(("#", "data:")) for link in links)
    assert not re.search(r"@import|url\((?!#)", text)
    assert text == pickle.loads(pickle.dumps(relay)).as_html()


def test_each_step_of_a_sample_game_is_the_picture_of_that_position(relay):
    game = playtable.load(Relay, engine="interpreted")
    record = relay.sample_games[0].record
    state, expected = game.start(record["seed"]), []
    for seat, action in record["actions"]:
        expected.append(state.picture().html)
        state.apply(action, seat)
    assert pictures_in(relay.as_html()) == [*expected, state.picture().html]


def test_an_authors_or_a_players_text_stays_text(hostile):
    text = hostile.as_html()
    for page in map(Page, [text, *pictures_in(text)]):
        assert not [tag for tag, attributes in page.tags if tag == "img" or "onerror" in attributes]
    assert [tag for tag, _ in Page(text).tags].count("script") == 2
    assert Page(text).texts.count(SCRIPT) >= 3


def test_a_notebook_gets_the_page_in_a_frame(hostile):
    ((tag, attributes),) = Page(hostile._repr_html_()).tags
    assert (tag, attributes["sandbox"]) == ("iframe", "allow-scripts")
    assert attributes["srcdoc"] == hostile.as_html()


def test_no_cell_of_the_csv_is_a_formula(hostile):
    cells = [cell for row in csv.reader(io.StringIO(hostile.as_csv())) for cell in row]
    assert {f"'{FORMULA}", "' \t'@cmd", "'-2+3", "a;'=1", "'@x"} <= set(cells)
    assert not [cell for cell in cells if re.match(r"\s*[=+@]|\s*-(?![\d.e-]+$)", cell)]


def test_the_csv_has_every_estimate_of_the_json(relay):
    def estimates(data):
        if isinstance(data, dict) and "low" in data:
            yield data["value"], data["low"], data["high"]
        elif isinstance(data, dict | list):
            for part in data.values() if isinstance(data, dict) else data:
                yield from estimates(part)

    data = json.loads(json.dumps(relay.as_json(), allow_nan=False))
    rows = list(csv.DictReader(io.StringIO(relay.as_csv())))
    in_csv = [tuple(float(row[key]) for key in ("value", "low", "high")) for row in rows if row["low"]]
    assert in_csv == list(estimates(data))
    keys = [(row["section"], row["group"], row["item"], row["measure"]) for row in rows]
    assert len(set(keys)) == len(keys)
    assert ("choices", "tile / rest / tile", "mud", "take_rate") in keys


@pytest.mark.parametrize(
    "topology",
    [
        Grid(3, 2),
        Grid(30, 2),
        HexGrid(2, 3),
        Hexagon(2),
        Cylinder(2, 5, 3),
        Floors(2, 2, 3),
        Graph({"a": ["b"], "b": ["c"], "c": []}),
        Graph({"a": ["b"], "b": []}, positions={"a": (0, 200), "b": (90, 3)}),
    ],
    ids=repr,
)
def test_a_heat_map_gives_each_cell_a_place_of_its_own_and_more_than_a_colour(topology):
    shares = {cell.name: Estimate(0.2 + cell.index / 100, 0.1, 0.9) for cell in topology.cells}
    page = Page(heat_map("Heat", topology, shares))
    outlines = [attributes["points"] for tag, attributes in page.tags if tag == "polygon"]
    assert (len(outlines), len(set(outlines))) == (topology.size, topology.size // topology.layers)
    assert (
        sum(tag == "circle" or attributes.get("class") == "reach" for tag, attributes in page.tags)
        == topology.size
    )


@pytest.mark.parametrize(
    ("written", "text"),
    [
        (percent(Estimate(0.58, 0.561, 0.6)), "58 % ± 2"),
        (percent(Estimate(0.5012, 0.498, 0.5044)), "50.1 % ± 0.3"),
        (percent(Estimate(0.0, 0.0, 0.16)), "0 % (0 to 16)"),
        (amount(Estimate(1234.56, 1204.0, 1265.0)), "1,235 ± 31"),
        (amount(Estimate(-0.001, -0.3, 0.298)), "0.0 ± 0.3"),
        (amount(Estimate(7, None, None)), "7"),
    ],
)
def test_a_figure_has_as_many_digits_as_its_interval_supports(written, text):
    assert written == text


def test_a_slip_in_the_games_drawing_does_not_cost_the_page():
    class Sketchy(Relay):
        pass

    @drawing(Sketchy)
    def draw(game, viewer):
        raise KeyError("easel")

    report = balance_report(playtable.load(Sketchy, engine="interpreted"), 2, "random", seed=1, workers=1)
    assert re.search("could not be drawn.*easel", report.as_html())
