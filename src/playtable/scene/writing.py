"""Walking a scene's elements into fragments of markup, writing nothing that has been written before.

There are two caches. An element's tags are kept under its own settings, so only a new kind of element is
formatted. The inside of a `@reused` part is kept whole, so it is not even walked. Both hand out the same
strings again, which is what lets the server tell cheaply what a page already has.
"""

from __future__ import annotations

import dataclasses
import functools
from abc import ABC, abstractmethod
from collections.abc import Iterable
from html import escape
from typing import Any, Final, Literal, NamedTuple, TypeAlias

from playtable.errors import RulesError
from playtable.scene.attributes import Controls, Order
from playtable.scene.element import Element
from playtable.scene.reuse import Shared
from playtable.scene.shapes import Shape
from playtable.scene.widgets import Widget

Within: TypeAlias = Literal["box", "text", "canvas", "filled"]
"""What an element lies in. `filled` is a group that gives its shapes a fill."""

_CONTENTS: Final[dict[str, Within]] = {"children": "box", "content": "text", "shapes": "canvas"}
_CHARACTERS_KEPT: Final = 6_000_000
_MOST_VARIANTS: Final = 12
_OVERHEAD: Final = 256
"""What an entry in the cache of tags counts for, besides its characters."""
_SHORT: Final = 600
"""A reused part or a child of one whose markup is shorter than this becomes one fragment."""


class Inside(NamedTuple):
    """What an element's tags depend on, of all that it holds."""

    responds: bool = False
    has_roles: bool = False


class Tags(NamedTuple):
    """The markup of one element, without that of the elements inside it."""

    opening: str
    closing: str = ""
    has_role: bool = False
    gradient: str = ""
    """The definition that its fill refers to."""
    outline: str = ""
    """For a group, the mark with which its first shape is outlined before the closing."""


_Written: TypeAlias = tuple[tuple[str, ...], tuple[str, ...], int, int]
"""Fragments, gradients, and how many elements respond and have roles. The collector skips plain tuples."""


class _TagCache(dict[object, Tags]):
    characters = 0

    def keep(self, key: object, tags: Tags) -> None:
        if self.characters > _CHARACTERS_KEPT:
            self.clear()
            self.characters = 0
        self.characters += len(tags.opening) + _OVERHEAD
        self[key] = tags


_tags: Final = _TagCache()


@functools.lru_cache(maxsize=256)
def _content_of(cls: type, within: Within) -> str:
    """Return the name of the field that holds an element's parts, having checked that it may lie here."""
    if within in ("canvas", "filled") and not issubclass(cls, Shape):
        raise not_a_shape(cls)
    if within in ("box", "text") and not issubclass(cls, Widget):
        raise not_a_widget(cls)
    return next((each.name for each in dataclasses.fields(cls) if each.name in _CONTENTS), "")


def not_a_shape(cls: type) -> RulesError:
    return RulesError(f"A canvas holds shapes such as `Rect` and `Label`, not a `{cls.__name__}`.")


def not_a_widget(cls: type) -> RulesError:
    return RulesError(
        f"A scene is laid out with widgets such as `Row` and `Text`, not a `{cls.__name__}`. "
        "Shapes go in a `Canvas`."
    )


class Writer(ABC):
    """Collects the `fragments` of one picture, and the `gradients` that they refer to."""

    def __init__(self, controls: Controls) -> None:
        self.controls = controls
        self.fragments: list[str] = []
        self.gradients: dict[str, None] = {}
        self._responding = 0
        self._roles = 0

    @abstractmethod
    def tags(self, part: Any, order: Order | None, inside: Inside, within: Within) -> Tags:
        """Return an element's tags. They may depend only on these, and on whether the page is scripted."""

    @abstractmethod
    def outline(self, group: Any, mark: str) -> str:
        """Return the outline of a group's first shape."""

    def write(self, parts: Iterable[Element | str | None], within: Within) -> None:
        controls, fragments = self.controls, self.fragments
        for part in parts:
            if part is None:
                continue
            if within == "text" and isinstance(part, str):
                fragments.append(escape(part))
                continue
            original = getattr(part, "_original", None)
            if original is not None and part.__dict__ == original.settings:
                self._write_shared(original.alone, within)
                continue
            cls: type = type(part)
            field = _content_of(cls, within)
            settings, slot = part.__dict__, -1
            responds = has_roles = False
            if field and not isinstance(content := settings[field], str):
                slot, responding, roles = len(fragments), self._responding, self._roles
                fragments.append("")
                inner = _CONTENTS[field]
                if within == "filled" or (within == "canvas" and settings.get("fill") is not None):
                    inner = "filled"
                if type(content) is Shared:
                    self._write_shared(content, inner)
                else:
                    self.write(content, inner)
                responds, has_roles = self._responding > responding, self._roles > roles
                settings = {**settings, field: responds + 2 * has_roles}
            if (click := settings.get("click")) is not None:
                settings = {**settings, "click": controls.key(click)}
                self._responding += settings["click"] is not None
            key = (cls, controls.scripted, within, *settings, *settings.values())
            try:
                tags = _tags[key]
            except KeyError:
                tags = self.tags(part, controls.order(click), Inside(responds, has_roles), within)
                _tags.keep(key, tags)
            except TypeError:  # It holds a list, such as a polygon's points.
                tags = self.tags(part, controls.order(click), Inside(responds, has_roles), within)
            opening, closing, has_role, gradient, outline = tags
            self._roles += has_role
            if gradient:
                self.gradients[gradient] = None
            if slot < 0:
                fragments.append(opening)
            else:
                fragments[slot] = opening
                fragments.append(f"</g>{self.outline(part, outline)}{closing}" if outline else closing)

    def _write_shared(self, parts: Shared, within: Within) -> None:
        """Write the inside of a reused part, which differs only by which of its clicks respond."""
        controls, setting = self.controls, (self.controls.scripted, within)
        asked = parts.written.get(setting)
        if (
            asked is None
            or (written := parts.written.get((setting, asked and controls.answers(asked)))) is None
        ):
            first = len(controls.asked)
            written, asked = self._written(parts, within), tuple(dict.fromkeys(controls.asked[first:]))
            if len(parts.written) > _MOST_VARIANTS:
                parts.written.clear()
            parts.written |= {setting: asked, (setting, controls.answers(asked)): written}
        fragments, gradients, responding, roles = written
        self.fragments += fragments
        self._responding += responding
        self._roles += roles
        if gradients:
            self.gradients |= dict.fromkeys(gradients)

    def _written(self, parts: Shared, within: Within) -> _Written:
        writer = type(self)(self.controls)
        for part in parts:
            start = len(writer.fragments)
            writer.write((part,), within)
            writer.fragments[start:] = _joined(writer.fragments[start:])
        return tuple(_joined(writer.fragments)), tuple(writer.gradients), writer._responding, writer._roles


def _joined(fragments: list[str]) -> list[str]:
    """Join a small part's fragments. A large one keeps them, since a page may have most of them already."""
    return ["".join(fragments)] if len(fragments) > 1 and sum(map(len, fragments)) < _SHORT else fragments
