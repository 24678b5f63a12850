"""Finding out, without a browser, what clicks on a game's own drawing can do."""

from collections import Counter

from playtable.engine.display.pictures import Look, scene_of, viewer_of
from playtable.scene import Button, Dialog, Group, Play, Scene, Select, Shape, Text, Widget

_HOLDERS = (list, tuple, Dialog, Widget)


def scene(state, **look):
    return scene_of(state, viewer_of(state, Look(**look)))


def elements(part):
    """Every widget and shape in a scene, or in a part of one."""
    if isinstance(part, (Widget, Shape)):
        yield part
    if isinstance(part, (Scene, Dialog, Widget, Group)):
        for inner in vars(part).values():
            if isinstance(inner, _HOLDERS):
                yield from elements(inner)
    elif isinstance(part, list | tuple):
        for inner in part:
            yield from elements(inner)


def words(part):
    """All the text that it shows, run together."""
    if isinstance(part, str):
        return part
    if isinstance(part, Text | Button):
        return "".join(map(words, part.content))
    if isinstance(part, Scene):
        inner = [part.top, part.left, part.board, part.right, part.bottom, part.dialog]
    else:
        inner = getattr(part, "children", ())
    return " | ".join(filter(None, (words(child) for child in inner if child is not None)))


def keyed(part):
    return {element.key: element for element in elements(part) if element.key}


def reachable_actions(state, **look):
    """What a person could play after any number of selections. Each scene on the way must be sound."""
    actions, by_key, seen, waiting = set(), set(), set(), [{}]
    while waiting:
        drawn = scene(state, selection=waiting.pop(), **look)
        parts = list(elements(drawn))
        assert max(Counter(part.key for part in parts if part.key).values(), default=1) == 1
        by_key |= {click.action for click in drawn.keys.values() if isinstance(click, Play)}
        for click in (part.click for part in parts):
            if isinstance(click, Play):
                actions.add(click.action)
            elif isinstance(click, Select) and (values := frozenset(click.values.items())) not in seen:
                seen.add(values)
                waiting.append(click.values)
    assert by_key <= actions
    return actions


def legal_actions(state, seat):
    return set() if seat is None else set(map(str, state.legal_actions(seat)))
