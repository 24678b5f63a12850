"""What a drawing is told about the person looking."""

from __future__ import annotations

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Literal, TypeAlias, get_args

from playtable.errors import RulesError
from playtable.rules.events import Event
from playtable.scene.clicks import Notes
from playtable.scene.widgets import Scene, Widget

Dock: TypeAlias = Literal["top", "left", "right", "bottom"]


@dataclass(frozen=True)
class Changes:
    """What a drawing changes in the automatic table. See `Viewer.table`."""

    hide: Collection[str] = ()
    titles: Mapping[str, str] = field(default_factory=dict)
    redraw: Mapping[str, Callable[[Widget, int | None], Widget | None]] = field(default_factory=dict)
    groups: Mapping[str, Sequence[str]] = field(default_factory=dict)
    move: Mapping[str, Dock] = field(default_factory=dict)

    @property
    def parts(self) -> list[str]:
        """All the parts that are named."""
        grouped = (name for names in self.groups.values() for name in names)
        return [*self.hide, *self.titles, *self.redraw, *grouped, *self.move]


@dataclass(frozen=True, kw_only=True)
class Viewer:
    """The person that a scene is for. `selection` and `memory` come from their page: check before use."""

    seat: int | None
    """None for a spectator."""
    names: Sequence[str]
    """Of the players, by seat."""
    acting: Sequence[int]
    """The seats that may act now."""
    actions: Sequence[str]
    """The notations of all that this person can do now."""
    prompt: str | None
    """The question that this person is being asked."""
    step: int
    """How many actions have been made."""
    result: Mapping[str, Any] | None
    """As in a view."""
    can_undo: bool
    selection: Notes
    memory: Notes
    compact: bool
    """Whether the page is as narrow as a phone."""
    width: int
    height: int
    """The room that the scene has, in pixels, to the nearest 50 below."""
    live: bool
    """False in a replay, a report or a notebook, where no action can be made."""
    still: bool
    """True in a report or a notebook, where no click responds, so that controls are best left out."""
    _read_log: Callable[[], list[dict[str, Any]]]
    _read_events: Callable[[], list[Event]]
    _lay_out: Callable[[Viewer, Changes], Scene]

    @cached_property
    def log(self) -> list[dict[str, Any]]:
        """The seat's log, as `state.log` gives it."""
        return self._read_log()

    @cached_property
    def events(self) -> list[Event]:
        """The seat's events, as `state.events` gives them, with the players' names."""
        return self._read_events()

    @cached_property
    def _legal(self) -> frozenset[str]:
        return frozenset(self.actions)

    def table(
        self,
        *,
        hide: Collection[str] = (),
        titles: Mapping[str, str] | None = None,
        redraw: Mapping[str, Callable[[Widget, int | None], Widget | None]] | None = None,
        groups: Mapping[str, Sequence[str]] | None = None,
        move: Mapping[str, Dock] | None = None,
    ) -> Scene:
        """Return the automatic table, with some parts changed. A part goes by the name of its attribute.

        Args:
            hide: The parts to leave out. An action on one of them gets a button.
            titles: What to call parts.
            redraw: For a part, a function from its widget and its seat, if it has one, to the widget to
                draw there. With None nothing is drawn there.
            groups: For a title, the parts to put together under it, where the first of them would be.
            move: For a part or a group, the edge of the table to put it at.

        Raises:
            RulesError: If the rules have no attribute of such a name, or there is no such edge.
        """
        hidden = [hide] if isinstance(hide, str) else hide
        for name, edge in (move or {}).items():
            if edge not in get_args(Dock):
                raise RulesError(f"`{name}` cannot move to {edge!r}. Use one of {', '.join(get_args(Dock))}.")
        return self._lay_out(self, Changes(hidden, titles or {}, redraw or {}, groups or {}, move or {}))

    def can(self, action: str) -> bool:
        return action in self._legal
