"""Clicking through Heist's scenes as the page would, with no browser."""

from playtable.engine.display.pictures import Look, scene_of, viewer_of
from playtable.scene import Button, Label, Play, Select, Text


def parts(thing):
    """An element, scene or dialog, and all that is in it."""
    yield thing
    docks = [getattr(thing, name, None) for name in ("top", "left", "board", "right", "bottom", "dialog")]
    inner = [part for name in ("children", "shapes", "content") for part in getattr(thing, name, ())]
    for part in (*docks, *inner):
        if part is not None and not isinstance(part, str):
            yield from parts(part)


def words(thing):
    """The text that the eye reads in it."""
    found = []
    for part in parts(thing):
        if isinstance(part, Text | Button):
            found += [part.content] if isinstance(part.content, str) else part.content
        elif isinstance(part, Label):
            found.append(part.text)
    return " ".join(" ".join(each for each in found if isinstance(each, str)).split())


class Hands:
    """One person's page. With no seat, it follows whoever is to act."""

    def __init__(self, state, seat=None, compact=False):
        self.state, self.seat, self.compact = state, seat, compact
        self.selection, self.memory = {}, {"told": len(state.log())}
        self.look()

    def look(self):
        seat = (self.state.seat or 0) if self.seat is None else self.seat
        look = Look(seat=seat, selection=self.selection, memory=self.memory, compact=self.compact)
        self.scene = scene_of(self.state, viewer_of(self.state, look))
        return self

    def obey(self, click):
        assert click is not None, "That is disabled."
        if isinstance(click, Play):
            self.state.apply(click.action)
            self.selection, remembered = click.select, click.remember
        elif isinstance(click, Select):
            self.selection, remembered = click.values, click.remember
        else:
            remembered = click.values
        self.memory = {**self.memory, **remembered}
        return self.look()

    def find(self, name):
        """By key, label or a button's text. A dialog comes first."""
        for place in filter(None, (self.scene.dialog, self.scene)):
            for part in parts(place):
                names = (getattr(part, "key", ""), getattr(part, "label", ""))
                if name in names or (isinstance(part, Button) and words(part) == name):
                    return part
        return None

    def click(self, *names):
        for name in names:
            self.obey((self.find(f"room {name}") or self.find(name)).click)
        return self

    def wait(self):
        """Until the page has no more clicks of its own to make."""
        while self.scene.after is not None:
            self.obey(self.scene.after.click)
        return self

    def text(self, name):
        return words(self.find(name))

    def room(self, name):
        """What a screen reader says of it."""
        return self.find(f"room {name}").label.split(", ")

    def rooms_with(self, feature):
        labels = [
            part.label.split(", ") for part in parts(self.scene) if getattr(part, "key", "")[:5] == "room "
        ]
        return sorted(label[0].split()[0] for label in labels if feature in label)

    @property
    def floor(self):
        return int(next(part for part in parts(self.scene) if getattr(part, "camera", None)).label[-1])

    @property
    def title(self):
        return self.scene.dialog and self.scene.dialog.title

    @property
    def played(self):
        """Since the entrance was chosen."""
        return [str(action) for _, action in self.state.history[1:]]
