"""Translating phases, turns, stages and end rules."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace

from playtable.bagel import model
from playtable.bagel.problems import GameFileError, spell
from playtable.bagel.translation import conditions, moves, records, values
from playtable.bagel.translation.code import Code, Type, any_of, bundle, known
from playtable.bagel.translation.module import Module, identifier, indented, literal
from playtable.bagel.translation.scope import Scope
from playtable.bagel.translation.survey import paths_from


def _result(scope: Scope, result: model.Result | None) -> str:
    if result is None:
        return "EMPTY"
    # Whether a winner is a seat, or `next` a phase, shows only once the result has been returned.
    path = {"path": known(spell((*scope.at, "result")))}
    if result.source is not None:
        computed = scope.value(values.translate(scope, result.source))
        return f"EMPTY.under({computed}).under({scope.value(bundle(path))})"
    written = {"draw": result.draw, "winner": result.winner, "winners": result.winners, "next": result.next}
    fields = {key: values.translate(scope, node) for key, node in written.items() if node is not None}
    if isinstance(result.winners, model.MapMax):
        fields["winners"] = Code(f"self.unless_everybody({scope.value(fields['winners'])})", Type.VALUE)
    return scope.value(bundle(fields | path if fields.keys() - {"draw"} else fields))


def end_rules(scope: Scope, rules: Sequence[model.EndRule]) -> list[str]:
    """The lines that return the result of the first rule that holds."""
    lines = []
    for number, rule in enumerate(rules, 1):
        inner, body = replace(scope.about(f"{scope.topic}_rule_{number}"), at=rule.at), list[str]()
        lines.append(f"if {inner.test('', conditions.each(inner, rule.conditions, None))}:")
        own = inner
        if wanted := paths_from("results", [rule.result] if rule.result else []):
            own, results = inner.assign("results", records.of_all(inner, rule.conditions, None, wanted), body)
            own = own.having(results=results)
        body.append(f"return {_result(own, rule.result)}")
        lines += indented([f"return {inner.call('result', 'Value', body)}"] if len(body) > 1 else body)
    return [*lines, "return NULL"]


class Schedule:
    """Writes the methods that the phases need, and then their declarations."""

    def __init__(self, module: Module, game: model.Game) -> None:
        self.module = module
        self.game = game
        self.declarations: list[str] = []
        self._moves: dict[int, tuple[str, str]] = {}
        shared = (
            self._turn(game.turn, "")
            if game.turn
            else self._declare("one_move_turn", "TurnRules(min_moves=1, max_moves=1)")
        )
        starts = [name for name, phase in game.phases.items() if phase.start]
        start = starts[-1] if starts else next(iter(game.phases), "")
        phases = [self._phase(name, phase, shared, name == start) for name, phase in game.phases.items()]
        phases.append(f"PhaseRules('', {', '.join([f'turn={shared}', *self._menu(game.moves or {}, '')])})")
        self.declarations.append(f"schedule = ({', '.join(phases)},)")
        if not self._moves:
            raise GameFileError.at((), 'this game has no moves. Add "moves" to it, or to a phase or a stage.')

    def _declare(self, stem: str, source: str) -> str:
        name = self.module.fresh(stem)
        self.declarations.append(f"{name} = {source}")
        return name

    def _menu(self, offered: Mapping[str, model.Move], owner: str) -> list[str]:
        for name, move in offered.items():
            if id(move) not in self._moves:
                self._moves[id(move)] = moves.of_player(
                    Scope(self.module, identifier(name, "move")), name, move
                )
        written = [self._moves[id(move)] for move in offered.values()]
        settings = [f"moves=({''.join(f'{method}, ' for method, _ in written)})"]
        if self.module.survey.asks_for_moves and written:
            body = [f"return {any_of([f'self.counts({test})' for _, test in written])}"]
            stem = f"can_move_in_{owner}" if owner else "can_move"
            settings.append(f"can_move={self.module.method(stem, {}, 'bool', body)}")
        return settings

    def _initial_moves(self, scope: Scope, initial: Sequence[model.Move]) -> list[str]:
        lines = moves.in_order(scope, initial)
        if not lines:
            return []
        return [f"initial_moves={self.module.method(scope.topic, {}, 'None', lines, at=initial[0].at[:-1])}"]

    def _turn(self, turn: model.Turn, owner: str) -> str:
        topic = f"{owner}_turn" if owner else "shared_turn"
        limits = {"min_moves": turn.min_moves, "max_moves": turn.max_moves}
        settings = [f"{name}={limit:d}" for name, limit in limits.items() if limit]
        if turn.order is not None and turn.order.play_order is not None:
            settings.append("rotates=True")
        if turn.active_players is not None:
            settings.append(f"active={moves.active_options(turn.active_players)}")
        settings += self._initial_moves(Scope(self.module, f"begin_{topic}"), turn.initial_moves)
        if turn.stages:
            settings.append(f"stages=({''.join(f'{self._stage(*each)}, ' for each in turn.stages.items())})")
        return self._declare(topic, f"TurnRules({', '.join(settings)})")

    def _stage(self, name: str, stage: model.Stage) -> str:
        topic = identifier(name, "stage")
        settings = [] if stage.moves is None else self._menu(stage.moves, topic)
        settings += self._initial_moves(Scope(self.module, f"begin_{topic}", stage=name), stage.initial_moves)
        return f"StageRules({', '.join([literal(name), *settings])})"

    def _phase(self, name: str, phase: model.Phase, shared_turn: str, is_start: bool) -> str:
        game, topic = self.game, identifier(name, "phase")
        scope = Scope(self.module, f"begin_{topic}")
        settings = [literal(name), *["start=True"] * is_start]
        settings += self._initial_moves(
            replace(scope, is_between_turns=not phase.initial_moves_each_turn), phase.initial_moves
        )
        settings += ["each_turn=True"] * phase.initial_moves_each_turn
        settings.append(f"turn={shared_turn if phase.turn is None else self._turn(phase.turn, topic)}")
        settings += self._menu({**(game.moves or {}), **(phase.moves or {})}, topic)
        if phase.end_if:
            lines = end_rules(scope.about(f"end_{topic}"), phase.end_if)
            method = self.module.method(f"end_{topic}_if", {}, "Value", lines, at=phase.end_if[0].at[:-1])
            settings.append(f"end_if={method}")
        if not (phase.moves or phase.turn or phase.end_if or game.moves or game.turn):
            settings.append("ends_at_once=True")
        if phase.next is not None:
            settings.append(f"next={literal(phase.next)}")
        return f"PhaseRules({', '.join(settings)})"
