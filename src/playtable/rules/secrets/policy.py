"""Working out, from a game's source and objects, what the flow must hide for it."""

from __future__ import annotations

import ast
import contextlib
import functools
import operator
from collections.abc import Iterable, Iterator, Sequence
from typing import Final, NamedTuple

from cachetools import LRUCache, cached

from playtable.compiler.live import attributes_of, hints_of, parts_of, reachable
from playtable.compiler.source import Definition
from playtable.errors import RulesError
from playtable.rules.actions.dispatch import SKIP
from playtable.rules.actions.numbering import ActionSpace, Move
from playtable.rules.flow.log import EVERYONE
from playtable.rules.flow.plan import NONE
from playtable.rules.game import Game, Seat
from playtable.rules.secrets.concealment import (
    NO_PACK,
    READS_PLAIN_SECRET,
    SECRET_AFTER_READING,
    SECRET_CHOICES,
    SECRET_CONFIRMATIONS,
    SECRET_MOVE,
    SECRET_MOVE_IF_IT_ASKS,
    SECRET_NUMBERS,
    MoveFlags,
    Policy,
)
from playtable.rules.secrets.dataflow import Call, Node, dataflow_of, holder_of, parameters_of
from playtable.rules.secrets.packs import Pack
from playtable.rules.secrets.piles import Place, card_id, pack_bit
from playtable.rules.secrets.values import Secret

_FLAG_OF_QUESTION: Final = {
    "choose": SECRET_CHOICES,
    "may_choose": SECRET_CHOICES,
    "choose_part": SECRET_CHOICES,
    "choose_several": SECRET_CHOICES,
    "choose_number": SECRET_NUMBERS,
    "confirm": SECRET_CONFIRMATIONS,
}
_CONTAINERS: Final = (list, tuple, dict)
_MOST_NESTED: Final = 4


class _Holders(NamedTuple):
    """The names of the attributes that hold piles or secrets, themselves or in containers."""

    hidden: frozenset[str]
    face_up: frozenset[str]
    has_hands: bool
    """Whether some seats, but not all, can see into one."""


def policy_for(game: Game, action_space: ActionSpace, menus: Sequence[Sequence[Move]]) -> Policy:
    """Return the policy of a game whose plan and menus are made. It may give `skip` an action number."""
    plan, objects = game._flow.plan, reachable(game)
    source = _analysis_of(type(game), _holders_among(objects))
    together = {move for phase in plan.phases if phase.simultaneous for move in _menu(menus, phase.menu)}
    staged = {move for phase in plan.phases for stage in phase.stages for move in _menu(menus, stage.menu)}
    flags = {move: source.flags_of(move, move in together) for move in action_space.moves}
    if not plan.asks:
        flags = {move: own & ~SECRET_MOVE_IF_IT_ASKS for move, own in flags.items()}
    secret_moves = [move for move in flags if move.declaration.secret or flags[move] & SECRET_MOVE]
    secret_attributes = source.secret_attributes(secret_moves, but=set())
    open_dice = source.rolls_in_play([type(game).setup, *(phase.on_begin for phase in plan.phases)])
    readers = source.readers_of(secret_attributes)
    tests = [
        type(game).check_end,
        *(test for phase in plan.phases for test in (phase.end_if, phase.end_turn_if)),
    ]
    hooks = [hook for phase in plan.phases for hook in vars(phase).values() if callable(hook)]
    for move in flags:
        flags[move] |= READS_PLAIN_SECRET if source.may_call(readers, move.method, *tests) else 0
    hook_flags = source.hook_flags | (READS_PLAIN_SECRET if source.may_call(readers, *hooks) else 0)

    reactions = action_space.moves if source.graph.calls.get("activate") else together | staged
    skip = NONE
    if any(source.may_secretly_be_illegal(move) for move in reactions):
        skip = action_space.first_answer + SKIP
        action_space.count = max(action_space.count, skip + 1)

    packs_by_answer: dict[int, int] = {}
    answer_by_card = {}
    packs = [thing for thing in objects if isinstance(thing, Pack)] if plan.asks else []
    for pack in packs:
        for kind, card in enumerate(pack.cards):
            with contextlib.suppress(RulesError):
                number = answer_by_card[card_id(pack, kind)] = game._flow.menus.answer_number(card)
                packs_by_answer[number] = packs_by_answer.get(number, 0) | pack_bit(pack)

    offers_secrets = source.offers_plain_secrets(reactions)
    may_ask_secretly = plan.asks and (bool(game._flow.secrets.hidden_states) or offers_secrets)
    return Policy(
        is_active=may_ask_secretly
        or skip != NONE
        or source.adds_drawn_cards
        or any([hook_flags, *flags.values()]),
        moves=tuple(
            MoveFlags(move.base, move.base + move.arguments.size, flags[move])
            for move in flags
            if flags[move]
        ),
        hook_flags=hook_flags,
        packs_by_answer=packs_by_answer,
        answer_by_card=answer_by_card,
        standing_reads=NO_PACK if offers_secrets else 0,
        skip=skip,
        declares_proofs=any(source.graph.calls.get(name) for name in ("rule_out", "tell")),
        words_use_cards=source.words_use_cards(),
        asks_over_hidden_chance=source.asks_over_hidden_chance(),
        adds_by_chance=source.adds_by_chance,
        adds_drawn_cards=source.adds_drawn_cards,
        keeps_drawn_cards=source.keeps_drawn_cards,
        secret_attributes=secret_attributes,
        redacted_attributes=source.secret_attributes(secret_moves, but=open_dice),
    )


def _holders_among(objects: list[object]) -> _Holders:
    viewers = {id(each): each._viewers for each in objects if isinstance(each, Place | Secret)}
    hidden, face_up = set[str](), set[str]()
    for thing in objects if viewers else ():
        for name, value in attributes_of(thing).items():
            level = [value]
            for _ in range(_MOST_NESTED):
                for item in level:
                    if id(item) in viewers:
                        (face_up if viewers[id(item)] == EVERYONE else hidden).add(name)
                level = [part for item in level if isinstance(item, _CONTAINERS) for part in parts_of(item)]
    return _Holders(frozenset(hidden), frozenset(face_up), not {0, EVERYONE}.issuperset(viewers.values()))


def _menu(menus: Sequence[Sequence[Move]], index: int) -> Sequence[Move]:
    return () if index == NONE else menus[index]


class _Analysis:
    """What a game's source does with chance, hidden cards and its players' choices.

    A public attribute passes nothing on, since what is put there is announced. One that is shuffled, or
    that holds a pile or a `Secret`, is not public in that sense.
    """

    def __init__(self, cls: type[Game], holders: _Holders) -> None:
        graph = self.graph = dataflow_of(cls)
        self._stored = {store.target for store in graph.stores if store.target.kind == "attribute"}
        self._private = {node for node in self._stored if node.name.startswith("_")} - set(self._announced())
        self._holders = {Node("attribute", name) for name in holders.hidden}
        self._known = self._stored | self._holders | {Node("attribute", name) for name in holders.face_up}
        self._chance = {call.result for call in self._calls("roll", "pick")}
        for call in self._calls("shuffle"):
            if len(call.syntax.args) == 1 and (items := holder_of(call.syntax.args[0], call.function)):
                self._chance |= graph.aliases_of(items)
        self._by_chance = self._reach(self._chance, conditions=True)
        draws = {call.result for call in self._calls("draw") if not call.arguments}
        turned_over = graph.reached_from(draws, through=())
        self.keeps_drawn_cards = self._passes_to(turned_over, "set") or any(
            store.target in self._private and store.sources & draws for store in graph.stores
        )
        kept = draws if self.keeps_drawn_cards else set()
        self._sources = self._chance | self._holders | kept
        self._unseen = self._reach(self._sources, conditions=True)

        adds = [call for call in self._calls("add", "add_all") if call.arguments and self._is_on_holder(call)]
        self.adds_by_chance = any(
            call.arguments[0].union(call.receiver, call.conditions) & self._by_chance for call in adds
        )
        drawn = self._reach(draws)
        drawn |= self._reach(call.result for call in self._questions() if drawn & _options(call))
        self.adds_drawn_cards = self.keeps_drawn_cards or (
            holders.has_hands and any(call.arguments[0] & drawn for call in adds)
        )

        self._secret_questions = {call: self._flags_of_question(call) for call in self._questions()}
        self.hook_flags = self._flags_within(graph.unmentioned)

    def _is_on_holder(self, call: Call) -> bool:
        """Whether a method is called on a pile that not everybody can see, and not on a set, say."""
        callee = call.syntax.func
        holder = holder_of(callee.value, call.function) if isinstance(callee, ast.Attribute) else None
        if attributes := self._known & (self.graph.aliases_of(holder) if holder else set()):
            return bool(attributes & self._holders)
        return bool(call.receiver & self._reach(self._holders))  # It came from a function or a property.

    def flags_of(self, move: Move, is_simultaneous: bool) -> int:
        definition = self._definition_of(move.method)
        if definition is None:
            return 0
        flags = self._flags_within([definition])
        hints = hints_of(move.method)
        arguments = {node for node in self._arguments_of(move) if hints.get(node.name) != Seat}
        at_once = self.graph.reached_from(arguments, through=())
        if self._is_kept_secretly(arguments, is_simultaneous):
            return flags | SECRET_MOVE
        return flags | SECRET_MOVE_IF_IT_ASKS if self._passes_to(at_once, "give", "set") else flags

    def may_secretly_be_illegal(self, move: Move) -> bool:
        """Whether `legal` tests something unseen. Whether a whole hand is empty is no secret."""
        legal = self._definition_of(move.declaration.legal)
        tests = (ast.Compare, ast.Call, ast.comprehension, ast.If, ast.IfExp)
        return (
            legal is not None
            and Node("function", "", legal) in self._unseen
            and any(isinstance(node, tests) for node in ast.walk(legal))
        )

    def offers_plain_secrets(self, reactions: Iterable[Move]) -> bool:
        """Whether the options of a question, or the legal reactions, come from an ordinary hidden list."""
        kept = self._reach((self._by_chance & self._private) - self._holders, conditions=True)
        legals = {Node("function", "", self._definition_of(move.declaration.legal)) for move in reactions}
        offered = map(_options, self._calls("may_choose", "choose_several"))
        return bool(kept & legals.union(*offered))

    def rolls_in_play(self, dealers: Iterable[object]) -> set[Node]:
        """The dice that none of these functions rolls."""
        dealing = self.graph.callees_of(dealers)
        return {call.result for call in self._calls("roll") if call.function not in dealing}

    def secret_attributes(self, secret_moves: Iterable[Move], but: set[Node]) -> frozenset[str]:
        """The `_` attributes that follow from chance, hidden things or secret actions, `but` for some."""
        choices = {node for move in secret_moves for node in self._arguments_of(move)}
        choices |= {
            call.result for call, flags in self._secret_questions.items() if flags or call.keyword("secret")
        }
        unseen = self._reach((self._sources | choices) - but, conditions=True)
        return frozenset(node.name for node in (unseen & self._private) - self._holders)

    def readers_of(self, secret_attributes: frozenset[str]) -> set[Definition]:
        """The functions that look into one of these attributes, or into a list that is shuffled and kept."""
        names = secret_attributes | {node.name for node in self._chance if node.kind == "attribute"}
        return {
            definition
            for definition, mentions in self.graph.mentions.items()
            if not names.isdisjoint(mentions) and not names.isdisjoint(_attributes_read(definition))
        }

    def may_call(self, targets: set[Definition], *functions: object) -> bool:
        return bool(targets) and not targets.isdisjoint(self.graph.callees_of(functions))

    def _flags_of_question(self, call: Call) -> int:
        reached = self.graph.reached_from([call.result], through=())
        own = {store.target for store in self.graph.stores if call.result in store.sources} | {call.result}
        if self._passes_to(reached, "set") or self._is_kept_secretly(own, is_simultaneous=False):
            return _FLAG_OF_QUESTION[call.result.name]
        return SECRET_AFTER_READING if self._passes_to(reached, "give") else 0

    def _is_kept_secretly(self, choices: set[Node], is_simultaneous: bool) -> bool:
        """Whether a choice is put in a `_` attribute as a secret, and in no public attribute.

        It is a secret if it is later played, given or sealed, if it joins other secrets there, or if the
        other seats have yet to choose.
        """
        reached = self.graph.reached_from(choices, through=())
        if any(node.kind == "attribute" and node not in self._private for node in reached):
            return False
        later = self._reach(reached & self._private) - reached
        copies = {store.target for store in self.graph.stores if store.is_copy and store.sources & choices}
        kept = (copies | choices) & self._private
        is_hidden_there = bool(kept) and (is_simultaneous or bool(kept & self._by_chance))
        return is_hidden_there or self._passes_to(later | kept, "give", "set", "play")

    def _flags_within(self, roots: list[Definition]) -> int:
        """The flags of the questions that these functions may come to ask."""
        questions = {call: flags for call, flags in self._secret_questions.items() if flags}
        callees = self.graph.callees(roots) if questions else ()
        return functools.reduce(
            operator.or_, (questions[call] for call in questions if call.function in callees), 0
        )

    def words_use_cards(self) -> bool:
        """Whether a line of the log or a prompt may be made from a hidden card or `Secret`."""
        words = [call.arguments[0] for call in self._calls("log") if call.arguments]
        words += [call.arguments[1] for call in self._questions() if len(call.arguments) > 1]
        return not self._reach(self._holders).isdisjoint(frozenset().union(*words))

    def asks_over_hidden_chance(self) -> bool:
        """Whether a variable may hold an outcome of chance that nobody was told, while a question waits."""
        for call in self._questions():
            names = [node for node in ast.walk(call.function) if isinstance(node, ast.Name)]
            start = call.syntax.lineno, call.syntax.col_offset
            earlier = {node.id for node in names if (node.lineno, node.col_offset) < start}
            later = {node.id for node in names if (node.lineno, node.col_offset) > start}
            for name in (earlier & later) - _names_told(call):
                if Node("variable", name, call.function) in self._by_chance:
                    return True
        return False

    def _announced(self) -> Iterator[Node]:
        """The attributes that a function both assigns and writes, as they are, in a line for everybody."""
        for call in self._calls("log"):
            for part in ast.walk(call.syntax) if call.keyword("to") is None else ():
                name = getattr(part.value, "attr", "") if isinstance(part, ast.FormattedValue) else ""
                if name.startswith("_") and any(
                    isinstance(node, ast.Attribute) and node.attr == name and type(node.ctx) is ast.Store
                    for node in ast.walk(call.function)
                ):
                    yield Node("attribute", name)

    def _reach(self, sources: Iterable[Node], *, conditions: bool = False) -> set[Node]:
        return self.graph.reached_from(sources, through=self._private, conditions=conditions)

    def _passes_to(self, nodes: set[Node], *methods: str) -> bool:
        calls = [call for call in self._calls(*methods) if isinstance(call.syntax.func, ast.Attribute)]
        return any(call.arguments and call.arguments[0] & nodes for call in calls)

    def _calls(self, *names: str) -> list[Call]:
        return [call for name in names for call in self.graph.calls.get(name, ())]

    def _questions(self) -> list[Call]:
        return self._calls(*_FLAG_OF_QUESTION)

    def _definition_of(self, function: object) -> Definition | None:
        return self.graph.definitions.get(function)

    def _arguments_of(self, move: Move) -> set[Node]:
        definition = self._definition_of(move.method)
        parameters = [] if definition is None else parameters_of(definition)[1:]
        return {Node("variable", parameter.arg, definition) for parameter in parameters}


_analysis_of = cached(LRUCache[object, _Analysis](32))(_Analysis)


def _names_told(question: Call) -> set[str]:
    """The variables that a question names or offers, or that were logged or stored in the open before it."""
    told: list[ast.expr] = [*question.syntax.args[2:]]
    for node in ast.walk(question.function):
        if getattr(node, "lineno", 0) > (question.syntax.end_lineno or 0):
            continue
        is_line = isinstance(node, ast.Call) and getattr(node.func, "attr", "") == "log" and not node.keywords
        if is_line or node is question.syntax:
            told += [part.value for part in ast.walk(node) if isinstance(part, ast.FormattedValue)]
        elif isinstance(node, ast.Assign) and not getattr(node.targets[0], "attr", "_").startswith("_"):
            told.append(node.value)
    return {node.id for node in told if isinstance(node, ast.Name)}


def _options(question: Call) -> frozenset[Node]:
    return frozenset().union(*question.arguments[2:])


def _attributes_read(node: ast.AST) -> Iterator[str]:
    """The attributes that code reads, but for their lengths and the acting seat's own entries."""
    match node:
        case ast.Call(func=ast.Name(id="len")) | ast.UnaryOp(op=ast.Not(), operand=ast.Attribute()):
            return
        case ast.Subscript(value=ast.Attribute(), slice=ast.Attribute(attr="current")):
            return
        case ast.Attribute(attr=name, ctx=ast.Load()):
            yield name
    for child in ast.iter_child_nodes(node):
        yield from _attributes_read(child)
