"""The bar of moves: what to do now, and buttons for what is not clicked on the table."""

from __future__ import annotations

import itertools
import math
import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Final

from playtable.engine.display.layout.amounts import number_stepper, steppers
from playtable.engine.display.layout.compass import SIDES, turnings
from playtable.engine.display.layout.entries import is_cramped
from playtable.engine.display.layout.faces import tile_of
from playtable.engine.display.layout.inventory import Face, Inventory, point_name
from playtable.engine.display.layout.picking import Batch, Picking
from playtable.engine.display.layout.recipes import Pick, Recipe
from playtable.engine.display.layout.targets import Targets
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
    Shape,
    Text,
    Viewer,
    Widget,
)
from playtable.scene.paint import named_colour
from playtable.scene.parts import goods_icon, meeple, seat_icon
from playtable.scene.parts.tiles import TILE, towards

_MOST_BUTTONS_UNSCROLLED: Final = 24
_MOST_NUMBERS: Final = 12
"""More numbers than this, evenly spaced, get a stepper."""
_SHORT_PROMPT: Final = 24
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
    latest: Collection[str]
    """What the last action picked."""

    def bar(self) -> Column | None:
        """Return the bar. It keeps its room while others play, so that the board does not jump."""
        viewer, picking = self.viewer, self.picking
        if viewer.seat is None or not viewer.live or viewer.result is not None:
            return None
        items, is_long = self._guidance(), False
        for verb, picks in self.targets.buttons.items():
            choices = self._bundles(verb) if picks[0].amounts else self._choices(verb, picks)
            is_one_of_several = len(choices) > 1 and len(self.targets.buttons) + len(picking.complete) > 1
            grouped = Row(
                choices, wrap=True, justify="center", gap=4, pad=(2, 6), radius=10, fill="#00000038"
            )
            is_long = is_long or len(choices) > _MOST_BUTTONS_UNSCROLLED
            items += [grouped] if is_one_of_several else choices
        for recipe in picking.complete:
            text = self._wording(recipe)
            items.append(Button(text, Play(recipe.notation), kind="primary" if picking.made else "plain"))
        if picking.made or picking.verb_chosen:
            items.append(Button("Cancel", Select()))
        is_long = is_long or len(items) > _MOST_BUTTONS_UNSCROLLED
        if not items and viewer.prompt:
            items = [Text(viewer.prompt, 15, bold=True, colour=ACCENT)]
        elif not items:
            waited_for = ", ".join(viewer.names[seat] for seat in viewer.acting)
            items = [Text(f"Waiting for {waited_for}.", colour=MUTED)]
        strut = None if any(isinstance(item, Button | Row) for item in items) else Row([], height=38)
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
        # The page's header has the question too, and on a phone it is whole there if it is short.
        is_repeated = prompt and not (is_cramped(self.viewer) and len(prompt) <= _SHORT_PROMPT)
        items: list[Widget] = (
            [Text(prompt or "", 15, bold=True, colour=ACCENT, align="center")] if is_repeated else []
        )
        if isinstance(picking, Batch):
            items += self._batch(picking)
        elif verbs and not prompt and not (picking.made and picking.complete):
            items.append(Text(self._hint(verbs), 13 if is_cramped(self.viewer) else 14, colour=MUTED))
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

    def _hint(self, verbs: Sequence[str]) -> str:
        """Return what to click for these verbs, as in `March or attack: pick a piece.`"""
        picking, nouns = self.picking, self.targets.nouns
        if picking.made:
            wanted = dict.fromkeys(titled(picking.offers[verb][0].parameter).lower() for verb in verbs)
            things = " or ".join(
                wanted if all(len(word) > 3 for word in wanted) else {nouns[verb]: 0 for verb in verbs}
            )
            return f"{' '.join(map(self._said, picking.picks_made))}: now pick the {things}."
        alike: dict[str, list[str]] = {}
        for verb in verbs:
            alike.setdefault(nouns[verb], []).append(_titled(verb).lower() or "choose")
        return " ".join(f"{titled(' or '.join(doing))}: pick a {noun}." for noun, doing in alike.items())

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
        is_yes_or_no = bool(parameter) and {pick.name for pick in picks} <= {"yes", "no"}
        items: list[Widget] = [Text(titled(heading) + "?" * is_yes_or_no, bold=True)] if heading else []
        if numbers := _evenly_spaced(picks):
            stepper, number = number_stepper(picking, verb, numbers)
            words = f"{self._so_far(verb) or 'Choose'} {number}"
            return [stepper, Button(words, picking.click(str(number), [verb]), kind="primary")]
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
        if turned := self._turned(picks):
            items = [Text("Which way?", bold=True)] if len(turned) < 3 or not is_cramped(self.viewer) else []
        contents = turned or self._sides(picks) or [self._content(pick) for pick in picks]
        for pick, content in zip(picks, contents, strict=True):
            name = pick.name if pick.seat is None else self.viewer.names[pick.seat]
            back.append(Button(content, picking.click(pick.spot, [verb]), label=f"{verb} {name}".strip()))
            if pick.seat is not None and len(picks) > 3 and is_cramped(self.viewer):
                back[-1].pad = (4, 6)
        return items + back

    def _content(self, pick: Pick) -> list[str | Canvas]:
        if pick.seat is not None:
            return [seat_icon(pick.seat, 16, self.colours[pick.seat]), f" {self.viewer.names[pick.seat]}"]
        words = titled(pick.name if pick.is_plain else pick.name.replace("-", " "))
        return [goods_icon(words, 15), f" {words}"] if " " not in words and named_colour(words) else [words]

    def _turned(self, picks: Sequence[Pick]) -> list[list[str | Canvas]]:
        """Return the tile in hand as each choice of rotation would lay it, if that is the choice."""
        tiles, made = self.found.tile_map, self.picking.picks_made
        at = next((pick.point for pick in made if pick.point is not None), None)
        held = [face for zone in self.found.zones for face in zone.faces if face is not None and face.edges]
        spots = {pick.spot for pick in made}
        numbered = [
            face
            for zone in self.found.zones
            for face, spot in zip(zone.faces, zone.spots, strict=False)
            if face and spot in spots
        ]
        held = (numbered or [face for face in held if face.name in spots])[:1] or held
        is_turning = all(_TURNING.fullmatch(pick.parameter) and pick.name.isdecimal() for pick in picks)
        if tiles is None or at is None or len(held) != 1 or not is_turning:
            return []
        faces = turnings(tiles, at, held[0], [int(pick.name) for pick in picks])
        return [[_tile_picture(face)] for face in faces]

    def _sides(self, picks: Sequence[Pick]) -> list[list[str | Canvas]]:
        """Return the tile just laid with a piece on each side that may be chosen, if that is the choice."""
        tiles, seat = self.found.tile_map, self.viewer.seat or 0
        laid = [
            faces[0]
            for at, faces in (tiles.tiles.items() if tiles else ())
            if point_name(at) in self.latest and faces
        ]
        if (
            len(laid) != 1
            or len(laid[0].edges) != len(SIDES)
            or not any(pick.name in SIDES for pick in picks)
        ):
            return []
        contents: list[list[str | Canvas]] = []
        for pick in picks:
            x, y = towards(SIDES.index(pick.name), len(SIDES), 18) if pick.name in SIDES else (0, 0)
            is_on_tile = pick.name in SIDES or laid[0].fields.get(pick.name) is True
            picture = _tile_picture(laid[0], meeple(seat, x, y, 12, self.colours[seat]))
            contents.append([picture] if is_on_tile else self._content(pick))
        return contents


def _tile_picture(face: Face, piece: Shape | None = None) -> Canvas:
    return Canvas(TILE + 10, TILE + 10, [Group([tile_of(face), piece], 35, 35)], width=52)


def _evenly_spaced(picks: Sequence[Pick]) -> list[int]:
    """Return the numbers that are to be chosen from, if they are too many for buttons and make a run."""
    if len(picks) <= _MOST_NUMBERS or not all(
        pick.is_plain and re.fullmatch(r"-?[0-9]+", pick.name) for pick in picks
    ):
        return []
    numbers = sorted(int(pick.name) for pick in picks)
    return numbers if len({after - before for before, after in itertools.pairwise(numbers)}) == 1 else []
