"""What is always on screen: the phase, the actions, the tokens, and a line on what to do or what happened."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Final

from playtable.games.heist.actions import ACTIONS
from playtable.games.heist.display import FEW_TURNS, rounds_in_force
from playtable.games.heist.drawing import menus, routes
from playtable.games.heist.drawing.art import card_emblem, pens, signs
from playtable.games.heist.drawing.art.rooms import ROOMS
from playtable.games.heist.drawing.kit import DANGER, EDGE, FAINT, NIGHT, PANEL, badge, icon, plural
from playtable.games.heist.drawing.menus import notation
from playtable.games.heist.drawing.outlook import Outlook
from playtable.games.heist.happenings import Mishap, News
from playtable.rules import Acted, Answered, Event
from playtable.scene import Button, Canvas, Circle, Column, Row, Select, Text, Widget, reused

_PHASES: Final = {"Burglar": pens.GOLD, "Event": "#b9a0f5", "Guard": "#ff8585"}
_USES: Final = {"Hack": "hack", "Add die": "add a die", "Roll": "roll", "Duct travel": "take the Duct"}
_MOST_PIPS: Final = 8
_LONGEST_ACCOUNT: Final = 110


def phase(look: Outlook) -> Widget:
    return _phase(look.phase, look.compact)


@reused
def _phase(current: str, compact: bool) -> Widget:
    pills = [
        Text(name, 12, bold=True, pad=(4, 10), radius=12, fill=colour, colour=NIGHT)
        if name == current
        else Text(name, 12, pad=(4, 8), colour=FAINT)
        for name, colour in _PHASES.items()
        if name == current or not compact
    ]
    return Row(pills, gap=0, radius=14, fill=PANEL, label=f"Phase: {current}")


def actions_left(look: Outlook) -> Widget:
    game = look.game
    is_known = look.now.is_current_turn and game.active.is_inside
    is_due = is_known and look.phase == "Burglar" and look.viewer.result is None and game.is_event_due()
    return _actions_left(game.this_turn.actions if is_known else 0, is_known, is_due, look.compact)


@reused
def _actions_left(count: int, is_known: bool, is_event_due: bool, compact: bool) -> Widget:
    pips = [
        Circle(
            10 + 22 * place,
            10,
            8,
            fill=pens.GOLD if place < count else None,
            stroke=pens.GOLD if place < count else EDGE,
            stroke_width=2,
        )
        for place in range(min(max(count, ACTIONS), _MOST_PIPS))
    ]
    gauge = Canvas(22 * len(pips), 20, pips, width=(13 if compact else 20) * len(pips))
    text = Text(
        f"{plural(count, 'action')} left" if is_known else "Actions", 13 if compact else 16, bold=True
    )
    flag = None
    if is_event_due:
        flag = Text(
            [icon(signs.EVENT, 14), " Ending now draws an event"],
            11 if compact else 13,
            colour="#cdbcff",
        )
    if compact:
        return Column([Row([text, gauge], gap=6), flag], gap=0, align="end", label="Actions left")
    return Column([Row([gauge, text]), flag], gap=4, label="Actions left", height=46)


def tokens(look: Outlook) -> Widget:
    counts = look.game.building.hack_tokens.items()
    return _tokens(tuple((circuit.name.title(), count) for circuit, count in counts), look.compact)


@reused
def _tokens(counts: tuple[tuple[str, int], ...], compact: bool) -> Widget:
    chips = []
    for name, count in counts:
        label = f"{name} Terminal: {plural(count, 'hack token')}"
        sensor = next(
            ROOMS[room] for room in ("Laser", "Motion Sensor", "Print Scanner") if room.startswith(name)
        )
        parts = [badge(sensor, 24 if compact else 30, colour="#a5dfb8"), Text(str(count), 15, bold=True)]
        chips.append(Row(parts, gap=4, label=label, tip=label))
    heading = None if compact else Text("Hack\ntokens", 11, colour=FAINT, align="end")
    return Row([heading, *chips], gap=8 if compact else 12, label="Hack tokens")


def turns_left(look: Outlook) -> Widget | None:
    left = look.game.turn_limit - look.game.turns_played
    if left > FEW_TURNS:
        return None
    text = Text(f"{plural(left, 'turn')} left", 12 if look.compact else 14, bold=True, colour=DANGER)
    return Row(
        [badge(signs.DAWN, 22), text], gap=4, tip="When the turns run out, day breaks and the game is lost."
    )


def effects(look: Outlook) -> Iterator[Widget]:
    game = look.game
    lasting = {name: f" It ends when the {who.value} is next due." for name, who in rounds_in_force(game)}
    flags = {
        "Cloak": game.this_turn.is_cloaked,
        "Head Start": game.has_head_start,
        "Missed Cue": game.has_missed_cue,
    }
    lasting |= {name: "" for name, holds in flags.items() if holds}
    listed = [
        (name, card_emblem(look.cards[name]), look.cards[name].text + end) for name, end in lasting.items()
    ]
    if game.has_hacker_token:
        listed.append(("Hacker's token", signs.TOKEN, "Any burglar may spend it on any hackable room."))
    if game.has_held_alarm:
        listed.append(("Held alarm", signs.ALARM, "The Electrician may raise it in their room."))
    for name, emblem, text in listed:
        caption = None if look.compact else Text(name, 12, bold=True)
        yield Row(
            [badge(emblem, 24), caption], gap=4, label=name, tip=f"{name}: {text}", key=f"effect {name}"
        )


def message(look: Outlook) -> Widget:
    text, colour, button = _message(look)
    size = (12.5 if len(text) < 100 else 11) if look.compact else 15 if len(text) < 80 else 13
    line = Text(text, size, bold=colour != FAINT, colour=colour, align="center")
    return Row(
        [line, button],
        justify="center",
        grow=0 if look.compact else 1,
        height=44 if look.compact and not look.is_low else 34,
        scroll=True,
        label="Message",
    )


def _message(look: Outlook) -> tuple[str, str, Button | None]:
    viewer, beat = look.viewer, look.beat
    if look.targets and viewer.prompt:
        skip = look.play("skip")
        return (
            f"{viewer.prompt} Pick a highlighted room.",
            pens.GOLD,
            Button("Skip", skip, kind="small") if skip else None,
        )
    if look.targets:
        return (
            f"{_aimed(look)}: pick a highlighted room.",
            pens.GOLD,
            Button("Cancel", Select(), kind="small"),
        )
    if beat is None and viewer.prompt:
        answer = Button("Answer", look.put_aside(), kind="small") if look.is_put_aside else None
        return viewer.prompt, pens.GOLD, answer
    is_waiting = len(look.beats) > 1 or (beat is not None and beat.kind in ("move", "guard"))
    button = Button("Skip ahead", look.catch_up(), kind="small") if is_waiting else None
    told = look.events[look.last_action :] if beat is None else look.events[look.told : beat.end]
    mishaps = [event.text for event in told if isinstance(event, Mishap)] + _refusals(look, told)
    has_halted = routes.has_walked(look) and not routes.is_walking(look)
    if beat is None and look.selected is not None and look.starting("end") and look.selected != look.focus:
        if not (has_halted and mishaps):
            return *_advice(look, has_halted), None
        mishaps[-1] = f"Halted. {mishaps[-1]}"
    news = [event.text for event in told if isinstance(event, News)]
    for found, colour in ((mishaps, DANGER), (news, pens.WHITE)):
        if found:
            return " ".join(found[-1 if look.compact else -2 :]), colour, button
    if beat is not None:
        return look.events[beat.start].text if beat.kind in ("move", "guard") else "", FAINT, button
    if viewer.result is not None:
        return "The game is over.", FAINT, None
    if look.starting("end"):
        last = _account(told, 1) if told and told[0].actor is not None else ""
        return f"{last} {look.game.active}'s turn. {_hint(look)}".lstrip(), FAINT, None
    return _account(told, 2) or f"{look.game.active}'s turn.", FAINT, None


def _refusals(look: Outlook, told: Sequence[Event]) -> list[str]:
    return [
        f"{look.latest(Acted).text.removesuffix('.')}, but {look.viewer.names[event.seat]} refuses."
        for event in told
        if isinstance(event, Answered) and event.action == "refuse"
    ]


def _account(told: Sequence[Event], most: int) -> str:
    """Return the first sentences of a step, as many as fit."""
    sentences = [event.text for event in told if not event.quiet][:most]
    return " ".join(sentences if sum(map(len, sentences)) < _LONGEST_ACCOUNT else sentences[:1])


def _hint(look: Outlook) -> str:
    game = look.game
    if game.this_turn.actions == 0:
        return "No actions are left."
    if "move roof" in look.actions:
        return "Move up to reach the roof."
    if uses := [name for name, _, click in menus.room_uses(look) if click is not None]:
        return f"Use Room lets you {' or '.join(_USES[name] for name in dict.fromkeys(uses))} here."
    if all(safe.is_open for safe in game.safes):
        return "Fetch the loot that lies about." if game.building.has_loot_lying() else "Head for the roof."
    return "Select a room, then Move or Peek."


def _aimed(look: Outlook) -> str:
    named = {notation(card): card.name for card in look.cards.values()}
    named |= {notation(burglar.who): f"Send {burglar}" for burglar in look.game.crew}
    return named.get(look.aim.split()[-1], look.game.active.role.name)


def _advice(look: Outlook, has_halted: bool) -> tuple[str, str]:
    """Return what the way to the selected room costs and risks, and the colour to say it in."""
    way, left = routes.way_to_selected(look), look.game.this_turn.actions
    if not way:
        return f"No Move leads straight to {look.selected}.", FAINT
    costs, hazards = routes.running_costs(look, way), routes.hazards_along(look, way)
    if has_halted and way[0] in hazards and costs[0] <= left:
        return f"Halted. {hazards[way[0]].text} Move to go on.", DANGER
    is_unsure = any(room in look.now.hidden for room in way) or "roll" in (h.kind for h in hazards.values())
    text = f"Reaching {look.selected} takes {'at least ' if is_unsure else ''}{plural(costs[-1], 'action')}."
    text += f" You have {left}." * (costs[-1] > left)
    worst = min(hazards.values(), key=lambda hazard: not hazard.warning, default=None)
    return (text, FAINT) if worst is None else (f"{text} {worst.text}", DANGER)
