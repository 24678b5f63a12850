"""The whole table, on a wide screen and on a phone."""

from __future__ import annotations

from typing import Final

from playtable.games.heist.drawing import cheats, legend, panels, reports, routes, status
from playtable.games.heist.drawing.art import people
from playtable.games.heist.drawing.bar import action_bar
from playtable.games.heist.drawing.board import board
from playtable.games.heist.drawing.cover import cover
from playtable.games.heist.drawing.floors import floors
from playtable.games.heist.drawing.kit import NIGHT
from playtable.games.heist.drawing.menus import open_menu
from playtable.games.heist.drawing.outlook import Outlook
from playtable.games.heist.drawing.questions import question
from playtable.games.heist.game import Heist
from playtable.scene import After, Button, Column, Dialog, Gradient, Row, Scene, Select, Viewer, drawing

_WALKING_SECONDS: Final = 0.3
_ROOM_FOR_FLOORS: Final = 550


@drawing(Heist, cover=cover)
def draw(game: Heist, viewer: Viewer) -> Scene:
    look = Outlook(game, viewer)
    scene = Scene(
        Column([board(look), cheats.popup(look) if look.compact else None], grow=1),
        dialog=_dialog(look),
        background=Gradient(("#1a2550", NIGHT), radial=True),
        menu=[
            Button("Cheats (F1)", cheats.toggle(look)),
            Button("Decks and discards", Select({"menu": "decks"})),
            Button("Key to the board", Select({"menu": "key"})),
        ],
        keys={
            "q": look.show_floor(look.floor - 1),
            "e": look.show_floor(look.floor + 1),
            **cheats.keys(look),
        },
        after=_after(look),
        seat_colours=[people.COLOURS[game.crew[seat].who] for seat in game.seats],
        log_open=False,
        narrates=True,
        is_behind=look.beat is not None,
    )
    (_dock_narrow if look.compact else _dock_wide)(scene, look)
    return scene


def _dialog(look: Outlook) -> Dialog | None:
    if look.beat is not None:
        return reports.report(look, look.beat)
    return open_menu(look) or question(look) or reports.game_over(look)


def _after(look: Outlook) -> After | None:
    if look.beat is not None:
        return reports.pause(look, look.beat)
    if routes.is_walking(look) and (move := routes.next_move(look)) is not None:
        return After(_WALKING_SECONDS, move)
    # A page that has just opened, or has seen an undo, must know where the news will begin.
    told = look.viewer.memory.get("told")
    if look.viewer.live and not (isinstance(told, int) and told <= len(look.events)):
        return After(0, look.catch_up())
    return None


def _dock_wide(scene: Scene, look: Outlook) -> None:
    scene.top = Row(
        [
            Row([status.phase(look)], width=264),
            status.message(look),
            Row([status.tokens(look)], width=300, justify="end"),
        ],
        pad=(4, 12),
    )

    crew = [Column([panels.crew(look), panels.description(look)]), panels.goals(look)]
    scene.left = Column([*crew, cheats.popup(look)], width=288, pad=(2, 12), grow=1, justify="space-between")
    scene.right = Row(
        [
            Column([floors(look), None if look.is_short else legend.in_brief(), legend.camera_keys()]),
            panels.loot(look),
        ],
        gap=0,
        align="start",
        pad=(2, 4),
    )
    lasting = Row([*status.effects(look), status.turns_left(look)], wrap=True, justify="end", grow=1)
    scene.bottom = Row(
        [Column([status.actions_left(look)], grow=1), action_bar(look), lasting], align="end", pad=(8, 12)
    )


def _dock_narrow(scene: Scene, look: Outlook) -> None:
    lasting = Row([*status.effects(look), status.turns_left(look)], gap=4, wrap=True, justify="end", grow=1)
    facts = Row([status.phase(look), status.tokens(look), lasting], gap=10)
    pad = (2 if look.is_short else 6, 6)
    top = Column([panels.crew(look), floors(look), facts], gap=6, pad=pad)
    bottom = Column([status.message(look), panels.description(look), action_bar(look)], gap=pad[0], pad=pad)
    is_upright = look.viewer.width < max(look.viewer.height, 600)
    if is_upright and look.viewer.height < _ROOM_FOR_FLOORS:
        # The board is bound by the height, so the floors take some of the width that it leaves.
        scene.top, scene.left = Column([panels.crew(look), facts], gap=2, pad=pad), floors(look, upright=True)
        scene.right, scene.bottom = panels.loot(look), bottom
    elif is_upright:
        scene.top, scene.right, scene.bottom = top, panels.loot(look), bottom
    else:
        # On a phone that is held sideways, the board keeps the whole height.
        beside = Column([top, bottom], gap=0, width=400, justify="space-between", scroll=True)
        scene.right = Row([beside, Column([panels.loot(look)])], gap=0, align="stretch", grow=1)
