"""Reading a picture as a page would, and trying its clicks without a browser."""

import json
from html.parser import HTMLParser

from playtable.engine.display.pictures import Look, picture_of


class Elements(HTMLParser):
    def __init__(self, markup):
        super().__init__()
        self.tags, self.texts = [], []
        self.feed(markup)

    def handle_starttag(self, tag, attributes):
        self.tags.append((tag, dict(attributes)))

    def handle_data(self, data):
        self.texts.append(data)

    def values(self, attribute):
        return [attributes[attribute] for _, attributes in self.tags if attribute in attributes]


def shown(state, seat, **look):
    return Elements(picture_of(state, Look(seat=seat, **look))["html"])


def clicks(state, seat, **look):
    return [json.loads(click) for click in shown(state, seat, **look).values("data-click")]


def playable(state, seat, **look):
    """Every action that some run of selections leads to. None of them may be a dead end."""
    found, seen, waiting = set(), {"{}"}, [{}]
    while waiting:
        selection = waiting.pop()
        offered = clicks(state, seat, selection=selection, **look)
        assert any("play" in click or len(click["select"]) > len(selection) for click in offered), selection
        for click in offered:
            if "play" in click:
                found.add(click["play"])
                # Cards that are confirmed together can be picked in thousands of orders.
                if later := [spot for name, spot in click.get("select", {}).items() if name[:5] == "then "]:
                    found |= {f"{click['play'].split()[0]} {spot}" for spot in later}
                    if len(found) == len(state.legal_actions(seat)):
                        return found
            elif (name := json.dumps(click["select"], sort_keys=True)) not in seen:
                seen.add(name)
                waiting.append(click["select"])
    return found
