"""What lies round the board: the players, their powers and the bonuses."""

from __future__ import annotations

from playtable.games.shapes_and_tiles.board import Board
from playtable.games.shapes_and_tiles.display import accepted_by
from playtable.games.shapes_and_tiles.picture import art
from playtable.games.shapes_and_tiles.picture.moment import Moment, bank_key
from playtable.games.shapes_and_tiles.picture.racks import Rack, grave_rack
from playtable.games.shapes_and_tiles.picture.tiles import cooldown_badge, use_badge
from playtable.games.shapes_and_tiles.shapes import CIRCLE, COLOURS, Kind, Shape
from playtable.rules import Seat
from playtable.scene import ACCENT, Canvas, Column, Row, Select, Text, Tiles, Widget, parts, reused


def player_panel(now: Moment, seat: Seat) -> Widget:
    figures, bank, tags = _reach(now.game.board, seat, now.is_small), _bank(now, seat), _tags(now, seat)
    panel = parts.player_board(
        seat,
        now.viewer.names[seat] if now.is_small else now.name(seat),
        [figures] if now.is_small else [Row(tags, gap=4, height=16), bank, figures],
        beside_name=tags * now.is_small,
        score=now.game.sides[seat].score,
        colour=art.SEAT_COLOURS[seat],
        is_acting=seat in now.viewer.acting,
        size=11 if now.is_tight else 14,
    )
    if not now.is_small:
        return panel
    panel.grow, bank.width = 1, 150
    return Row([panel, bank], gap=6)


@reused(
    by=lambda board, seat, compact: (compact, *[(at.power(seat), at.ruler == seat) for at in board.sites])
)
def _reach(board: Board, seat: Seat, compact: bool) -> Widget:
    reach = f"Presence {board.presence(seat)} · Peak {board.peak(seat)} · Chain {board.chain(seat)}"
    return Text(reach, 10.5 if compact else 12, colour=art.FADED)


def _bank_facts(now: Moment, seat: Seat) -> object:
    in_hand = (now.held, now.placings) if seat == now.viewer.seat else None
    return seat, now.is_small, now.is_tight, in_hand, *now.game.sides[seat].bank


@reused(by=_bank_facts)
def _bank(now: Moment, seat: Seat) -> Widget:
    return Tiles([_stock(now, Shape(seat, kind)) for kind in Kind], gap=9, label="Bank")


def _tags(now: Moment, seat: Seat) -> list[Widget]:
    game, tags = now.game, list[Widget]()
    if seat in now.viewer.acting:
        on_turn = game.phase == "turns" and seat == game.turn_owner
        tags.append(parts.badge("To move" if on_turn else "Choosing", 10, ACCENT, art.PRINT))
    if game.sides[seat].passed and now.viewer.result is None:
        tags.append(parts.badge("Passed", 10, "#59626b"))
    if now.viewer.result is not None and seat in now.viewer.result["winners"]:
        tags.append(parts.badge("Winner", 10, ACCENT, art.PRINT))
    if seat == game.first_player:
        tags.append(parts.badge("First" if now.is_small else "First player", 10))
    return tags


def _stock(now: Moment, shape: Shape) -> Widget:
    """All the shapes of one kind in a bank. A click picks one up, and another puts it back."""
    count, mine = now.game.sides[shape.owner].bank[shape.kind], shape.owner == now.viewer.seat
    held, free = mine and now.held == shape.kind, mine and now.can_hold(shape.kind)
    return Row(
        [
            _bank_icon(shape, 24 if now.is_small else 30),
            Text(str(count), 17, bold=True, key=f"{shape} count {count}"),
        ],
        gap=4,
        justify="center",
        height=36 if now.is_tight else 42,
        fill="#ffffff2e" if held else "#00000055",
        radius=8,
        opacity=1 if count else 0.45,
        click=(Select() if held else now.picking_up(shape.kind)) if free else None,
        spot=f"bank {shape}",
        mark="selected" if held else "legal" if free and now.held is None else "none",
        label=f"{count} {shape.words}{'s' * (count != 1)} in the bank",
    )


@reused
def _bank_icon(shape: Shape, size: int) -> Widget:
    return Canvas(20, 20, [art.piece(shape, 10, 10, 20)], width=size, key=bank_key(shape))


def _power_facts(now: Moment, number: int) -> object:
    graves = [side.grave(number) for side in now.game.sides]
    legal = [now.viewer.can(f"{verb} {number}") for verb in ("power", "bury", "replace")]
    slots = [(grave.ready, grave is now.in_use, *grave.slots) for grave in graves]
    power, origin = graves[now.near].power, now.burial_origin
    return number, type(power), power.text, origin, now.is_small, now.near, now.held is None, *legal, *slots


@reused(by=_power_facts)
def power_card(now: Moment, number: int) -> Widget:
    """Both players have the same powers, so one card has the text and a row of slots for each."""
    power = now.game.sides[now.near].grave(number).power
    use = now.first_legal(f"power {number}") if now.held is None else None
    burial = now.first_legal(f"bury {number}", f"replace {number}")
    graves = [_grave(now, seat, number, use is not None and seat == now.near) for seat in now.game.seats]
    verb = "Use " if use else "Bury it on " if burial else ""
    return Column(
        [
            _power_heading(power.key(), str(power), accepted_by(power)),
            art.card_text(power.text, 12 if now.is_small else 11, "#dfe6e0", "#f0d79c"),
            Tiles(graves, columns=2, gap=6),
        ],
        gap=5,
        pad=(6, 8),
        radius=10,
        fill=art.GLASS,
        border=art.EDGE,
        click=use or burial,
        label=f"{verb}{power}, power {number}. {power.text}",
    )


@reused
def _power_heading(emblem: str, name: str, accepted: str) -> Widget:
    takes = Text(f"Takes {accepted}", 10, colour=art.FADED, grow=1, align="end")
    return Row([art.emblem(emblem, 20, "#e6cf9a"), Text(name, 14, bold=True, serif=True), takes], gap=5)


@reused
def _owner(seat: Seat) -> Widget:
    return Text([art.piece_icon(Shape(seat, CIRCLE), 10), f" {COLOURS[seat].title()}"], 10, grow=1)


def _grave(now: Moment, seat: Seat, number: int, usable: bool) -> Widget:
    grave = now.game.sides[seat].grave(number)
    badge = use_badge() if usable else None if grave.ready else cooldown_badge(brief=True)
    slots = grave_rack(now, seat, grave, Rack.fitting(len(grave.slots), 110, 22, 22))
    slots.height = slots.down
    return Column(
        [Row([_owner(seat), badge], gap=2, height=16), slots],
        gap=1,
        pad=(2, 3),
        radius=6,
        fill=art.SEAT_COLOURS[seat] + "26",
        mark="selected" if grave is now.in_use else None,
    )


def bonus_track(now: Moment) -> Widget:
    """This round's bonus is spelled out, and the others tell their text when pointed at."""
    bonuses = tuple((bonus.key(), str(bonus), bonus.text) for bonus in now.game.bonuses)
    return _bonus_track(bonuses, now.game.round, now.is_small)


@reused
def _bonus_track(bonuses: tuple[tuple[str, str, str], ...], round: int, compact: bool) -> Widget:
    steps = []
    for number, (emblem, bonus, text) in enumerate(bonuses, 1):
        current = number == round
        told = f"Round {number}, {bonus}: {text}"
        contents: list[Widget] = [art.emblem(emblem, 20, art.PRINT if current else "#e6cf9a")]
        if current:
            title = Text(f"Round {number}: {bonus}", 12, bold=True)
            contents = [] if compact else contents
            contents.append(Column([title, Text(text, 10.5)], gap=0))
        elif not compact:
            contents.append(Text(f"{number}. {bonus}", 10.5, width=65))
        steps.append(
            Row(
                contents,
                gap=4,
                wrap=not current,
                justify="center",
                pad=(3, 7) if current else (3, 2),
                radius=8,
                grow=(2.7 if current else 1) if not compact else int(current),
                fill=art.PARCHMENT if current else art.GLASS,
                colour=art.PRINT if current else None,
                border=ACCENT if current else art.EDGE,
                opacity=0.55 if number < round else 1,
                label=f"This round's bonus. {told}" if current else told,
                tip="" if current else told,
            )
        )
    return Row(steps, gap=3 if compact else 5, align="stretch", label="Bonuses")
