"""Filling the page's template. Everything is escaped unless it is `Markup`."""

from __future__ import annotations

import base64
import contextlib
import functools
import gzip
import json
import re
from collections.abc import Iterable, Iterator, Mapping
from typing import TYPE_CHECKING, Any, Final

import jinja2
from markupsafe import Markup

from playtable.engine import LoadedGame
from playtable.engine.internals import build_of
from playtable.engine.records.replay import replay
from playtable.errors import PlaytableError, RulesFault
from playtable.playtest import wording
from playtable.playtest.balance.figures import IN_USE, Choice, Counter, Finding
from playtable.playtest.balance.players import explained
from playtable.playtest.balance.report import BalanceReport, made_from
from playtable.playtest.findings.counts import dealt_across
from playtable.playtest.findings.trials import strategy_in_words
from playtable.playtest.measuring.forecasts import PLAYOUTS
from playtable.playtest.measuring.subjects import Subjects
from playtable.playtest.page import charts
from playtable.playtest.page.faces import Faces
from playtable.playtest.page.heat import heat_map
from playtable.playtest.page.replays import GameReplays
from playtable.playtest.statistics.estimates import Estimate
from playtable.rules.sheets import Rows
from playtable.scene.markup import stylesheet
from playtable.shell import shell_words

if TYPE_CHECKING:
    from playtable.playtest.balance.counts import CountsReport

_MOST_NOTED_PICTURES: Final = 30
_FIGURE: Final = re.compile(r"(\d[\d.,]{0,20}(?: % ± [\d.]+| % \([\d.]+ to [\d.]+\)| %| ± [\d.,]+))")


@functools.cache
def templates() -> jinja2.Environment:
    """Return the Jinja environment of the report and the comparison."""
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader(__package__),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.globals.update(bars=charts.bars, lines=charts.lines, counted=wording.counted)
    environment.globals.update(playouts=PLAYOUTS, in_use=IN_USE, strategy_in_words=strategy_in_words)
    environment.filters.update(
        percent=wording.percent,
        amount=wording.amount,
        capitalised=wording.capitalised,
        listed=wording.listed,
        brief=wording.brief,
        number="{:,}".format,
        unbroken=_unbroken,
        points=wording.points,
        furthest=_furthest,
        place_within=_place_within,
        through=lambda value, function: function(value),
    )
    return environment


def _unbroken(text: str) -> Markup:
    """A sentence in which no line breaks inside a figure."""
    parts = _FIGURE.split(text)
    return Markup().join(
        Markup('<span class="whole">{}</span>').format(part) if place % 2 else part
        for place, part in enumerate(parts)
    )


def _furthest(changes: Iterable[Estimate]) -> float:
    """Return the largest distance from zero that any of these intervals reaches."""
    return max(abs(end or 0) for each in changes for end in (each.value, each.low, each.high)) or 1.0


def _place_within(value: float | None, reach: float) -> float:
    return round(0.5 + (value or 0) / reach / 2, 3)


def page_of(report: BalanceReport) -> str:
    """Return a balance report as one HTML page."""
    game, _ = made_from(report)
    replays, fault, faces = GameReplays(game, len(report.sample_games)), "", Faces(game)
    try:
        for sample in report.sample_games:
            replays.add(sample)
    except RulesFault as error:  # A slip in the game's drawing must not cost the whole report.
        fault = str(error)
    packed = gzip.compress(json.dumps(replays.as_json(), separators=(",", ":")).encode(), 6, mtime=0)
    parts = _parts_of(report, faces)
    return _page(
        "report.html",
        report.findings,
        faces,
        **parts,
        sections=_sections(parts, "") if report.games else "",
        command=_command(report),
        replays=replays.replays,
        drawing_fault=fault,
        packed_replays=base64.b64encode(packed).decode(),
    )


def page_across(report: CountsReport) -> str:
    """Return a report on several counts of players as one HTML page."""
    first, reports = report.by_players[0], [each for each in report.by_players if each.games]
    faces = Faces(made_from(first)[0])
    return _page(
        "counts.html",
        report.findings,
        faces,
        report=report,
        reports=reports,
        face=faces,
        label=first.label,
        dealt=dealt_across(reports),
        sections=[_sections(_parts_of(each, faces), f"-{each.players}") for each in reports],
        command=_command(first),
    )


def _page(template: str, findings: Iterable[Finding], faces: Faces, **parts: object) -> str:
    for finding in findings:  # The font has to hold their letters too.
        for subject in finding.subjects:
            faces(subject)
    styles = Markup(stylesheet()) + faces.font_rules()
    return templates().get_template(template).render(parts, styles=styles).encode(errors="replace").decode()


def _parts_of(report: BalanceReport, faces: Faces) -> dict[str, Any]:
    game, _ = made_from(report)
    weaker = [rung.bot for rung in report.ladder.rungs] if report.ladder else []
    return {
        "report": report,
        "face": faces,
        "label": report.label,
        "choice_groups": _grouped(report.choices),
        "counter_groups": _counter_tables(report.counters),
        "boards": list(_boards(report, game)),
        "noted_positions": _noted_positions(report, game),
        "rungs_explained": " ".join(map(explained, weaker[:2])),
    }


def _sections(parts: Mapping[str, Any], at: str) -> Markup:
    return Markup(templates().get_template("sections.html").render(parts, at=at))


def _noted_positions(report: BalanceReport, game: LoadedGame) -> dict[tuple[int, int], Markup]:
    """Draw the positions that players pinned notes to, by group and place. The others stay text."""
    pictures = {}
    notes = [
        ((group, place), note)
        for group, people in enumerate(report.people)
        for place, note in enumerate(people.notes)
        if note.record is not None
    ]
    for key, note in notes[:_MOST_NOTED_PICTURES]:
        with contextlib.suppress(PlaytableError):
            state = replay(note.record or {}, game)
            state.rewind(note.step)
            pictures[key] = Markup(state.picture(note.seat_number).html)
    return pictures


def _command(report: BalanceReport) -> str:
    """Return the command that repeats the run. A path is cut to its name, since the page may be shared."""
    game, origin = made_from(report)
    build, counts = build_of(game), origin.counts or (report.players,)
    words = ["playtable", "playtest", build.source.reference.replace("\\", "/").rpartition("/")[2]]
    games = origin.games if origin.counts or not report.games else report.games
    words += ["--games", str(games)] * (games is not None) + ["--seed", str(report.seed)]
    words += ["--minutes", f"{origin.minutes or 0:g}"] * (origin.minutes is not None)
    if not origin.picks_players:
        words += ["--bots", ",".join(report.bots if len(report.by_bot) > 1 else report.bots[:1])]
    words += ["--no-rotate"] * (len(report.by_bot) > 1 and not report.rotate)
    words += [] if isinstance(build.source.cls.players, int) else ["--players", ",".join(map(str, counts))]
    words += [] if report.max_actions == 10_000 else ["--max-actions", str(report.max_actions)]
    for name, given in build.settled.items():
        if isinstance(given, Rows):
            file = given.file if isinstance(given.file, str) else given.file.name
            for change in [f"={file}", *(f".{change}" for change in given.changes)]:
                words += ["--set", name + change]
        elif name in report.options:
            value = report.options[name]
            words += ["--set", f"{name}={value if isinstance(value, str) else json.dumps(value)}"]
    return shell_words(*words, "--out", "report.html")


def _grouped(choices: Iterable[Choice]) -> list[list[Choice]]:
    """A table for the moves, and one for each parameter of each, with the most favoured first."""
    groups: dict[tuple[str, ...], list[Choice]] = {}
    for choice in choices:
        if choice.kind != "cell":
            key = ("move",) if choice.kind == "move" else (choice.kind, choice.move, choice.argument)
            groups.setdefault(key, []).append(choice)
    return [
        group if group[0].kind == "number" else sorted(group, key=_favour)
        for group in sorted(groups.values(), key=_interest)
        if any(choice.taken < choice.offered or not choice.ever_legal for choice in group)
    ]


def _favour(choice: Choice) -> tuple[bool, float]:
    """Return a sort key that puts the most favoured first.

    By the interval's low end, so that what was seldom offered does not head a table by luck.
    """
    return choice.move.startswith("answer"), -(choice.take_rate.low or 0) if choice.take_rate else 1


def _interest(group: list[Choice]) -> tuple[object, ...]:
    first = group[0]
    has_verdict = any(choice.verdict or not choice.ever_legal for choice in group)
    offered = sum(choice.offered for choice in group)
    return first.kind != "move", not has_verdict, first.kind == "number", -offered


def _counter_tables(counters: Iterable[Counter]) -> list[list[Counter]]:
    """One table for the plain numbers, and one for each dict, with what goes most with winning first."""
    groups: dict[str, list[Counter]] = {"": []}
    for counter in counters:
        groups.setdefault(counter.name if counter.subject else "", []).append(counter)

    def link(counter: Counter) -> float:
        rate = counter.leader_win_rate
        return -(rate.low or 0) if rate and counter.subject else 0

    return [sorted(group, key=link) for group in groups.values() if group]


def _boards(report: BalanceReport, game: LoadedGame) -> Iterator[dict[str, Any]]:
    for board in Subjects.of(build_of(game)).maps:
        cells = [each for each in report.choices if each.kind == "cell" and each.argument == board.name]
        views = {}
        if any(cell.offered for cell in cells):
            views["Taken when offered"] = {cell.name: cell.take_rate for cell in cells}
            views["Its takers win"] = {cell.name: cell.taker_win_rate for cell in cells}
        for held in report.occupancy:
            if held.board == board.name and not views:
                views["Holds a piece at the end"] = {cell.name: cell.share for cell in held.cells}
        if views:
            maps = {title: heat_map(title, board.topology, shares) for title, shares in views.items()}
            yield {"name": board.name, "maps": maps, "cells": cells}
