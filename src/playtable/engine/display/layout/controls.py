"""The bar of moves: what to do now, and buttons for what is not clicked on the table."""

from __future__ import annotations

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Final

from playtable.engine.display.layout.amounts import steppers
from playtable.engine.display.layout.inventory import Inventory
from playtable.engine.display.layout.picking import Batch, Picking
from playtable.engine.display.layout.recipes import Pick, Recipe
from playtable.engine.display.layout.targets import Targets
from playtable.engine.display.layout.tiles import TILE, tile, turnings
from playtable.engine.display.layout.tokens import good_icon, seat_icon
from playtable.engine.display.layout.zones import is_cramped
from playtable.rules.schema.nodes import titled
from playtable.scene import (
    ACCENT,
    MUTED,
    Button,
    Canvas,
    Column,
    Group,
    Play,
    Row,
    Select,
    Text,
    Viewer,
    Widget,
)
from playtable.scene.paint import named_colour

_MOST_BUTTONS_UNSCROLLED: Final = 24
_PAGE: Final = 100
"""A verb with more than twice this many buttons has them in pages of a multiple of this."""
_TURNING: Final = re.compile(r"r|rot|rotat\w+|turns?|orientation|facing|angle|spin")


def _titled(verb: str) -> str:
    return titled(re.sub(r"(?<=[a-z])-(?=[a-z])", " ", verb))


@dataclass(frozen=True)
class Controls:
    found: Inventory
    picking: Picking
    targets: Targets
    viewer: Viewer
    colours: Sequence[str]

    def bar(self) -> Column | None:
        """Return the bar. It keeps its room while others play, so that the board does not jump."""
        viewer, picking = self.viewer, self.picking
        if viewer.seat is None or not viewer.live or viewer.result is not None:
            return None
        items = self._guidance()
        for verb, picks in self.targets.buttons.items():
            items += self._bundles(verb) if picks[0].amounts else self._choices(verb, picks)
        for recipe in picking.complete:
            text = self._wording(recipe)
            items.append(Button(text, Play(recipe.notation), kind="primary" if picking.made else "plain"))
        if picking.made or picking.verb_chosen:
            items.append(Button("Cancel", Select()))
        is_long = len(items) > _MOST_BUTTONS_UNSCROLLED
        if not items:
            waited_for = ", ".join(viewer.names[seat] for seat in viewer.acting)
            items = [Text(f"Waiting for {waited_for}.", colour=MUTED)]
        strut = None if any(isinstance(item, Button) for item in items) else Row([], height=38)
        row = Row([strut, *items], wrap=True, justify="center", gap=6)
        return Column(
            [row],
            pad=(3 if is_cramped(viewer) else 6, 6),
            height=140 if is_long else None,
            scroll=is_long,
            label="Your moves",
        )

    def _guidance(self) -> list[Widget]:
        picking, prompt, verbs = self.picking, self.viewer.prompt, self.targets.verbs_on_table
        items: list[Widget] = [Text(prompt, 15, bold=True, colour=ACCENT, align="center")] if prompt else []
        if isinstance(picking, Batch):
            items += self._batch(picking)
        elif verbs and not prompt and not (picking.made and picking.complete):
            doing = " or ".join(_titled(verb).lower() for verb in verbs if verb)
            wanted = dict.fromkeys(titled(picking.offers[verb][0].parameter).lower() for verb in verbs)
            following = " or ".join(wanted) if all(len(word) > 2 for word in wanted) else "next"
            hint = f"Now pick the {following}." if picking.made else f"Pick one of those marked, to {doing}."
            items.append(Text(hint, colour=MUTED))
        return items

    def _batch(self, batch: Batch) -> list[Widget]:
        """Return how many more to pick, and the button that confirms them all."""
        verb, count = "Choose" if self.viewer.prompt else _titled(batch.verb), len(batch.made)
        least, most, more = max(0, batch.least - count), batch.most - count, " more" * bool(count)
        wanted = str(most) if least == most else f"{least} to {most}" if least else f"up to {most}"
        aim = "" if self.viewer.prompt else f" to {verb.lower()}"
        items: list[Widget] = [Text(f"Pick {wanted}{more}{aim}.", colour=MUTED)] if most else []
        if (click := batch.confirmation) is not None:
            is_in_sight = count > 1 and all(self.targets.title_of(spot) for spot in batch.made)
            picks = f"these {count}" if is_in_sight else ", ".join(map(self._said, batch.picks_made))
            items.append(Button(f"{verb} {picks or 'none'}", click, kind="primary" if count else "plain"))
        return items

    def _bundles(self, verb: str) -> list[Widget]:
        picking = self.picking
        if not (picking.made or picking.verb_chosen) and (len(picking.offers) > 1 or picking.complete):
            return [Button(f"{_titled(verb)}…", picking.setting(verb, ""))]
        form, taking = steppers(picking, verb)
        return [form, Button(self._so_far(verb) or "Choose", taking, kind="primary")]

    def _so_far(self, verb: str) -> str:
        return " ".join([_titled(verb), *map(self._said, self.picking.picks_made)]).strip()

    def _said(self, pick: Pick) -> str:
        """Return a pick in the words that the table bears."""
        if pick.seat is not None:
            return "to " * (pick.parameter == "to") + self.viewer.names[pick.seat]
        if pick.amounts:
            goods = " and ".join(f"{count} {good}" for good, count in pick.amounts if count)
            return f"({pick.parameter} {goods or 'nothing'})"
        return "here" if pick.point else self.targets.title_of(pick.spot) or pick.name

    def _wording(self, recipe: Recipe) -> str:
        """Return an action in words, such as "Play 10 of hearts"."""
        if not recipe.picks:
            return _titled(recipe.verb)
        verb = "Choose" if self.viewer.prompt else _titled(recipe.verb) or "Choose"
        namesake = "".join(re.findall(r" #\d+$", recipe.notation))
        joint = ", " if all(self.targets.title_of(pick.spot) for pick in recipe.picks) else " "
        return f"{verb} {joint.join(map(self._said, recipe.picks))}{namesake}"

    def _choices(self, verb: str, picks: Sequence[Pick]) -> list[Widget]:
        picking = self.picking
        parameter = picks[0].parameter if picks[0].is_plain or picks[0].seat is not None else ""
        doing = (
            ""
            if self.viewer.prompt and (isinstance(picking, Batch) or not picking.made)
            else self._so_far(verb)
        )
        heading = (" " if parameter in ("to", "from", "with") else ": ").join(
            filter(None, [doing, parameter])
        )
        items: list[Widget] = [Text(titled(heading), bold=True)] if heading else []
        back: list[Widget] = []
        if len(picks) > 2 * _PAGE:
            size = _PAGE * math.ceil(math.sqrt(len(picks)) / _PAGE)
            pages = {f"{start} {verb}": picks[start : start + size] for start in range(0, len(picks), size)}
            if picking.page not in pages:
                return items + [
                    Button(f"{titled(page[0].name)} to {titled(page[-1].name)}", picking.turning_to(name))
                    for name, page in pages.items()
                ]
            picks, back = pages[picking.page], [Button("Back", picking.turning_to(None))]
        contents = self._turned(picks) or [self._content(pick) for pick in picks]
        for pick, content in zip(picks, contents, strict=True):
            name = pick.name if pick.seat is None else self.viewer.names[pick.seat]
            back.append(Button(content, picking.click(pick.spot, [verb]), label=f"{verb} {name}".strip()))
        return items + back

    def _content(self, pick: Pick) -> list[str | Canvas]:
        if pick.seat is not None:
            return [seat_icon(pick.seat, self.colours[pick.seat], 16), f" {self.viewer.names[pick.seat]}"]
        words = titled(pick.name if pick.is_plain else pick.name.replace("-", " "))
        return [good_icon(words, 15), f" {words}"] if " " not in words and named_colour(words) else [words]

    def _turned(self, picks: Sequence[Pick]) -> list[list[str | Canvas]]:
        """Return the tile in hand as each choice of rotation would lay it, if that is the choice."""
        tiles, made = self.found.tile_map, self.picking.picks_made
        at = next((pick.point for pick in made if pick.point is not None), None)
        held = [face for zone in self.found.zones for face in zone.faces if face is not None and face.edges]
        held = [face for face in held if any(pick.spot == face.name for pick in made)][:1] or held
        is_turning = all(_TURNING.fullmatch(pick.parameter) and pick.name.isdecimal() for pick in picks)
        if tiles is None or at is None or len(held) != 1 or not is_turning:
            return []
        faces = turnings(tiles, at, held[0], [int(pick.name) for pick in picks])
        return [[Canvas(TILE + 10, TILE + 10, [Group([tile(face)], 35, 35)], width=52)] for face in faces]
