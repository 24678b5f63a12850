"""What only the rules object can tell: how a game ended, its counters, its running score and its pieces."""

from __future__ import annotations

import bisect
import contextlib
import functools
import inspect
import numbers
import os
from collections.abc import Callable, Iterator, Mapping
from typing import Any, Final

from playtable.engine.display.views import details_of
from playtable.engine.loading.builds import Build
from playtable.engine.records.fault_replay import Trajectory
from playtable.engine.records.history import Opening
from playtable.engine.results import OUTCOMES
from playtable.errors import RulesError
from playtable.playtest.measuring.deals import count_kept, count_winning_texts
from playtable.playtest.measuring.holdings import Holdings, holdings_in, kind_of_piece
from playtable.playtest.measuring.leads import leaders_by_score, stage_steps
from playtable.playtest.measuring.maps import held_cells
from playtable.playtest.measuring.rerun import Rerun
from playtable.playtest.measuring.rows import is_figure, observation, table
from playtable.playtest.measuring.subjects import AGAINST, Subject, Subjects
from playtable.playtest.running.matches import Match
from playtable.playtest.statistics.measures import Measures
from playtable.rules import Cell
from playtable.rules.actions.numbering import place_in_source
from playtable.rules.flow.ending import CUT_OFF, STUCK
from playtable.rules.flow.loop import LISTING
from playtable.rules.game import flow_of
from playtable.rules.schema.values import values_at

_CAUSES: Final = ("cause", "reason")
_LONGEST_TEXT: Final = 120


class Replay:
    """One game, run again under CPython. `tiles` gives numbers to the subjects of `on_tiles`."""

    def __init__(
        self,
        build: Build,
        match: Match,
        dealt: Holdings,
        measures: Measures,
        tiles: dict[tuple[Subject, ...], int],
    ) -> None:
        self._schema, self._dealt = build.schema, dealt
        self._before: Holdings | None = None
        self.leaders: list[int] | None = None
        """By the running score, if the game has one."""
        self.on_tiles = Match(match.seed, [], [], match.finish)
        """The same decisions, with the tile and the pieces that each action names in place of the action."""
        self._match, self._measures, self._tiles = match, measures, tiles
        self._subjects = Subjects.of(build)
        self._rerun = Rerun(build, match.seed, match.events)
        self._rules = self._rerun.rules
        try:
            last_move = self._run()
            with self._looking():
                self._count_ending(last_move)
                self._count_holdings()
                for name, method in self._subjects.metrics.counters.items():
                    self._count(name, method)
        except Exception as error:
            Trajectory(build, Opening(match.seed)).fail(error, match.events, "describing")

    @contextlib.contextmanager
    def _looking(self) -> Iterator[None]:
        flow = flow_of(self._rules)
        moment, flow.moment = flow.moment, LISTING
        yield
        flow.moment = moment

    def _run(self) -> str | None:
        """Play the game through, measuring as it goes, and return the name of the last move."""
        metrics, stages = self._subjects.metrics, stage_steps(self._match)
        leaders: list[int] = []
        steps = None
        for steps in self._rerun:
            if self._before is None:
                self._before = holdings_in(self._schema, self._rules)
            if metrics.running_score and (due := bisect.bisect_left(stages, steps.stop) - len(leaders)):
                with self._looking():
                    score = metrics.running_score
                    scores = [_number(score(self._rules, seat), score) for seat in self._rules.seats]
                for stage in range(len(leaders) + 1, len(leaders) + due + 1):
                    for seat, value in enumerate(scores):
                        if is_figure(value):
                            self._measures.add(table("running", seat), str(stage), observation(value))
                leaders += [leaders_by_score(scores)] * due
            if metrics.tile_name or self._subjects.armies:
                with self._looking():
                    self._name_tiles(steps)
        self.leaders = leaders if metrics.running_score else None
        return None if steps is None else self._subjects.meaning(self._match.events[steps.start][1]).move

    def _name_tiles(self, steps: range) -> None:
        known: dict[tuple[str, tuple[Cell, ...]], int] = {}
        tile_on, piece_on = functools.cache(self._tile_on), functools.cache(self._piece_on)

        def subjects_at(move: str, cells: tuple[Cell, ...]) -> Iterator[Subject]:
            if (tile := tile_on(cells[-1])) is not None:
                yield table("tiles", move, "tile"), str(tile)
            if (piece := piece_on(cells[0])) is not None:
                yield table("pieces", move, "piece"), piece
                if cells[-1] != cells[0] and (target := piece_on(cells[-1])) is not None:
                    yield table("pieces", move, "match-up"), f"{piece}{AGAINST}{target}"

        def number_for(action: int) -> int:
            move, _, cells = self._subjects.meaning(action)
            if (found := known.get((move, cells))) is None:
                subjects = tuple(subjects_at(move, cells)) if cells else ()
                found = known[move, cells] = self._tiles.setdefault(subjects, len(self._tiles))
            return found

        for step in steps:
            seat, number = self._match.events[step]
            self.on_tiles.events.append((seat, number_for(number)))
            self.on_tiles.offered.append(list(map(number_for, self._match.offered[step])))

    def _tile_on(self, cell: Cell) -> str | None:
        name_of = self._subjects.metrics.tile_name
        return None if name_of is None else name_of(self._rules, cell)

    def _piece_on(self, cell: Cell) -> str | None:
        for node in self._subjects.armies:
            for board in values_at(self._rules, node) if node.topology is cell.topology else ():
                if node.item is not None and board[cell] is not None:
                    return kind_of_piece(self._schema, node.item, board[cell])
        return None

    def _count_holdings(self) -> None:
        finish, details = self._match.finish, details_of(self._rules)
        after = holdings_in(self._schema, self._rules)
        count_kept(self._measures, after if self._before is None else self._before, after, finish)
        texts = [text[:_LONGEST_TEXT] for _, text in _texts("", details)]
        count_winning_texts(self._measures, self._dealt, finish, texts)

    def _count_ending(self, last_move: str | None) -> None:
        measures, details = self._measures, details_of(self._rules)
        measures.add("figures", "turns", observation(self._rules.turn_number))
        measures.add(
            "endings", table(OUTCOMES[self._match.finish.outcome], *self._why(details, last_move)), [1]
        )
        for key, text in set(_texts("", {k: v for k, v in details.items() if k not in _CAUSES})):
            measures.add(table("details", key), text[:_LONGEST_TEXT], [1])
        for place, each in enumerate(self._subjects.maps):
            if (held := held_cells(self._rules, each)) is not None:
                row = [0] * each.topology.size
                for index in held:
                    row[index] = 1
                measures.add("held", str(place), row)

    def _why(self, details: Mapping[str, object], last_move: str | None) -> tuple[str, str]:
        """The cause in words, and the author's line that ended the game."""
        calls = self._rerun.ended_in
        if self._match.finish.outcome == CUT_OFF:
            return "at the limit of actions", ""
        own = [call for call in calls if call.is_authors and call.file.endswith(".py")]
        where = f"{os.path.basename(own[-1].file)}:{own[-1].line}" if own else ""
        for key in _CAUSES:
            if isinstance(cause := details.get(key), str):
                return cause[:_LONGEST_TEXT], where
        if self._match.finish.outcome == STUCK or any(call.function == "on_stuck" for call in calls):
            return "no legal move", where
        return "during the set-up" if last_move is None else f'after "{last_move}"', where

    def _count(self, name: str, method: Callable[..., Any]) -> None:
        rules, verdicts = self._rules, self._match.finish.verdicts
        is_by_seat = len(inspect.signature(method).parameters) == 2
        readings = [method(rules, seat) for seat in rules.seats] if is_by_seat else [method(rules)]
        by_subject: dict[str, dict[int, float]] = {}
        for seat, reading in enumerate(readings):
            for subject, value in reading.items() if isinstance(reading, Mapping) else [("", reading)]:
                if value is not None and is_figure(figure := _number(value, method)):
                    by_subject.setdefault(str(subject), {})[seat] = figure
        for subject, values in by_subject.items():
            tops = [seat for seat, value in values.items() if value == max(values.values())]
            has_top = len(tops) == 1 < len(values)
            row = [*observation(sum(values.values()) / len(values)), int(verdicts[0] > 0)]
            row += [int(has_top), int(has_top and verdicts[tops[0]] > 0)]
            for has_won in (True, False):
                own = [value for seat, value in values.items() if (verdicts[seat] > 0) == has_won]
                row += observation(sum(own) / len(own)) if own else (0, 0, 0)
            self._measures.add(table("counter", name), subject, row)


def _number(value: object, method: Callable[..., Any]) -> float:
    if not isinstance(value, numbers.Real):
        raise RulesError(
            f"{place_in_source(method)}: `{method.__name__}` gave {type(value).__name__}, and the report "
            "needs a number. A counter may also give a dict of numbers by name, or None."
        )
    return float(value)


def _texts(key: str, value: object) -> Iterator[tuple[str, str]]:
    """Each piece of text in an ending's details, after the keys that lead to it."""
    if isinstance(value, str):
        yield key, value
    elif isinstance(value, dict):
        for name, part in value.items():
            yield from _texts(f"{key} {name}".lstrip(), part)
    elif isinstance(value, list):
        for part in value:
            yield from _texts(key, part)
