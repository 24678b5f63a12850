"""The JSON in the docs is that of the example games, and the tutorial goes as it says."""

import json
import re

from playtable.playtest.checking import check

from .files import MARKET, POND, ROOT, content, places


def blocks(page):
    text = (ROOT / "docs/json" / page).read_text(encoding="utf-8")
    found = re.findall(r"```json\n(.*?)```", text, re.DOTALL)
    return [json.loads(block if block.startswith("{") else f"{{{block}}}") for block in found]


def test_the_tutorial_s_game_is_stuck_until_it_has_its_end_rules(tmp_path):
    start, ending = blocks("tutorial.md")
    (tmp_path / "pond.json").write_text(json.dumps(start))
    [finding] = check(tmp_path / "pond.json", 3, engine="interpreted").findings
    assert "stuck" in finding.message
    assert start | ending == {key: value for key, value in content(POND).items() if key != "description"}


def test_the_page_on_phases_quotes_its_game():
    parts = [{key: holder[key]} for holder, key in places(content(MARKET))]
    quoted = blocks("phases.md")
    assert quoted
    assert [block for block in quoted if block not in parts] == []
