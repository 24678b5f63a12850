"""Observing where play stands: who is to act, the phase, and the move that waits on a question."""

from __future__ import annotations

from typing import Final

from playtable.compiler.primitives import Constant, hot
from playtable.rl.encoding.survey import Survey
from playtable.rules.actions.domains import notation_of
from playtable.rules.flow.loop import Flow
from playtable.rules.flow.plan import NONE
from playtable.rules.game import flow_of
from playtable.rules.schema.features import Indexes, Layout, Values, put, relative, seat_labels

_MOST_VALUES: Final = 4096
"""Past this many, the values of an argument share features, and so do answers."""


class Progress(Constant):
    """Observes the seat, the phase and the turn. A part's start is -1 if the game has no use for it."""

    def __init__(self, survey: Survey, layout: Layout) -> None:
        plan, players = flow_of(survey.rules).plan, survey.players
        self.players = players

        def by_seat(name: str, is_needed: bool) -> int:
            return layout.add(name, [players], "flags", seat_labels(players)) if is_needed else NONE

        def one_of(name: str, labels: list[str], is_needed: bool) -> int:
            return layout.add(name, [len(labels)], "flags", labels) if is_needed else NONE

        phases = [phase.name or "none" for phase in plan.phases]
        stages = list(dict.fromkeys(stage.name for phase in plan.phases for stage in phase.stages))
        self.stage_places = tuple(stages.index(stage.name) for phase in plan.phases for stage in phase.stages)
        self.first_stages = tuple(
            sum(len(phase.stages) for phase in plan.phases[:index]) for index in range(len(phases))
        )
        calls_others = (
            plan.asks
            or survey.mentions("activate")
            or any(phase.simultaneous or phase.stages for phase in plan.phases)
            or survey.build.schema.supplied is not None
        )
        counts_moves = any(phase.max_moves != 1 for phase in plan.phases)

        self.seat = one_of("seat", [str(seat) for seat in range(players)], True)
        self.to_act = by_seat("to_act", True)
        self.turn_owner = by_seat("turn_owner", calls_others)
        self.eliminated = by_seat("eliminated", survey.mentions("eliminate"))
        self.phase = one_of("phase", phases, len(phases) > 1)
        self.stage = one_of("stage", stages, bool(stages))
        self.turn = layout.add("turn", [], "counts")
        self.moves_made = layout.add("moves_made", [], "counts") if counts_moves else NONE

    @hot
    def write(self, out: Values, indexes: Indexes, at: int, flow: Flow, seat: int, acting: int) -> int:
        """`acting` has a bit for each seat that may act."""
        at = put(out, indexes, at, self.seat + seat, 1.0)
        for other in range(self.players):
            if acting >> other & 1:
                at = put(out, indexes, at, self.to_act + relative(other, seat, self.players), 1.0)
            if self.eliminated != NONE and flow.is_eliminated(other):
                at = put(out, indexes, at, self.eliminated + relative(other, seat, self.players), 1.0)
        if self.turn_owner != NONE:
            at = put(out, indexes, at, self.turn_owner + relative(flow.turn_owner, seat, self.players), 1.0)
        if self.phase != NONE:
            at = put(out, indexes, at, self.phase + flow.phase_index, 1.0)
        if self.stage != NONE and acting:
            first = flow.decisions.seat if flow.decisions.asking else flow.due
            part = flow.active_seat(seat if acting >> seat & 1 else first)
            if part is not None and part.stage != NONE:
                stage = self.stage_places[self.first_stages[flow.phase_index] + part.stage]
                at = put(out, indexes, at, self.stage + stage, 1.0)
        at = put(out, indexes, at, self.turn, float(flow.turn_number))
        if self.moves_made != NONE:
            at = put(out, indexes, at, self.moves_made, float(flow.moves_made))
        return at


class Question(Constant):
    """Observes a waiting move by its actions so far and what it offers. Compiled rules build no prompts."""

    def __init__(self, survey: Survey, layout: Layout) -> None:
        action_space = survey.build.actions.action_space
        self.first_answer = action_space.first_answer
        self.bases = tuple(move.base for move in action_space.moves)
        self.is_open = layout.add("question", [], "flags")
        self.answered = layout.add("question.answered", [], "counts")
        self.move = layout.add(
            "question.move", [len(self.bases)], "flags", [move.attribute for move in action_space.moves]
        )
        # Arguments with the same values share flags, so that a room is the same room in every move.
        starts: dict[tuple[int, tuple[str, ...]], int] = {}
        labels: list[str] = []
        arguments = []
        for index, move in enumerate(action_space.moves):
            for place, domain in enumerate(move.arguments.parts):
                names = tuple(
                    notation_of(domain.value(number)) for number in range(min(domain.size, _MOST_VALUES))
                )
                if (place, names) not in starts:
                    starts[place, names] = len(labels)
                    labels += names
                arguments.append((index, move.arguments.strides[place], domain.size, starts[place, names]))
        self.arguments = tuple(arguments)
        self.argument = layout.add("question.arguments", [len(labels)], "flags", labels) if labels else NONE
        labels = [
            action_space.notation(number)
            for number in range(self.first_answer, action_space.count)[:_MOST_VALUES]
        ]
        self.options = layout.add("question.options", [len(labels)], "counts", labels)
        self.answers = layout.add("question.answers", [len(labels)], "counts", labels)
        self.last_answer = layout.add("question.last_answer", [len(labels)], "flags", labels)

    def write(self, out: Values, indexes: Indexes, at: int, flow: Flow, seat: int) -> int:
        decisions = flow.decisions
        if not decisions.asking:
            return at
        at = put(out, indexes, at, self.is_open, 1.0)
        journal, last = decisions.journal, NONE
        for place in range(0, len(journal), 2):
            if journal[place] < 0:
                continue
            number = journal[place + 1]
            is_seen = not any(
                action.place == place and not action.audience >> seat & 1
                for action in decisions.secret_actions
            )
            if number >= self.first_answer:
                at = put(out, indexes, at, self.answered, 1.0)
                last = (number - self.first_answer) % _MOST_VALUES if is_seen else NONE
                if last != NONE:
                    at = put(out, indexes, at, self.answers + last, 1.0)
            elif is_seen:
                at = self._write_move(out, indexes, at, number)
        if last != NONE:
            at = put(out, indexes, at, self.last_answer + last, 1.0)
        if seat == decisions.seat:
            for number in decisions.offered:
                at = put(out, indexes, at, self.options + (number - self.first_answer) % _MOST_VALUES, 1.0)
        return at

    def _write_move(self, out: Values, indexes: Indexes, at: int, number: int) -> int:
        move = sum(base <= number for base in self.bases) - 1
        at = put(out, indexes, at, self.move + move, 1.0)
        for owner, stride, size, start in self.arguments:
            if owner == move:
                at = put(
                    out,
                    indexes,
                    at,
                    self.argument + start + (number - self.bases[move]) // stride % size % _MOST_VALUES,
                    1.0,
                )
        return at
