"""What can be learned about a game before it is observed: from its code, and from some random games.

The games have fixed seeds and are played under CPython, so every process and engine finds the same.
"""

from __future__ import annotations

import contextlib
import types
from collections.abc import Callable, Iterator
from typing import Final

from playtable.compiler.code import codes_in
from playtable.compiler.live import attributes_of, module_constants, parts_of
from playtable.compiler.program_key import ProgramKey
from playtable.engine.loading.builds import Build
from playtable.rules.actions.domain_finder import DomainFinder
from playtable.rules.flow.chance import Generator, derive_seed
from playtable.rules.flow.ending import PLAYING, GameOver
from playtable.rules.flow.questions import await_move, follow_journal
from playtable.rules.game import Game, flow_of
from playtable.rules.schema.nodes import Audience, Kind
from playtable.rules.source.authors import is_authors

# Changing one of these may change the sizes in layouts, and so spoil trained policies.
_GAMES: Final = 24
_MOVES_IN_ALL: Final = 600
_MOVES_IN_A_GAME: Final = 200
_DECISIONS_PER_LOOK: Final = 4

_HOLDING_SECRETS: Final = (Kind.PACK, Kind.PILE, Kind.HAND, Kind.SECRET)
_CHANCE: Final = frozenset({"roll", "pick", "shuffle", "lose_at_random"})


class Survey:
    """The code of a game's rules, and some positions from random games."""

    def __init__(self, build: Build) -> None:
        self.build = build
        self.rules = build.rules
        self.players = build.players
        self.finder = DomainFinder(build.rules)
        self._met = [thing for _, thing in ProgramKey(build.rules).visited.values()]
        functions = [thing for thing in self._met if isinstance(thing, types.FunctionType)]
        self._code = [code for each in functions if is_authors(each) for code in codes_in(each.__code__)]
        self._names = {name for code in self._code for name in code.co_names}
        self.positions: list[Game] = []
        self._play()

    # The code

    def mentions(self, *names: str) -> bool:
        """Whether the author's code uses an attribute or a global with one of these names."""
        return not self._names.isdisjoint(names)

    def passes(self, keyword: str) -> bool:
        """Whether the author's code passes an argument by this name."""
        return any(
            isinstance(each, tuple) and keyword in each for code in self._code for each in code.co_consts
        )

    def may_read_secrets(self, function: Callable[..., object]) -> bool:
        """Whether a function, or any that it may call, names an attribute that can hold a secret."""
        names: set[str] = set()
        codes = list(codes_in(function.__code__))
        while fresh := {name for code in codes for name in code.co_names} - names:
            names |= fresh
            codes = [inner for code in self._code if code.co_name in fresh for inner in codes_in(code)]
        return any(
            node.attribute in names or "getattr" in names
            for node in self.build.schema.nodes()
            if node.can_change and (node.seen_by is Audience.NOBODY or node.kind in _HOLDING_SECRETS)
            if node.item or node.is_shuffled or node.attribute.startswith("_")
        )

    def fixed_strings(self) -> set[str]:
        """Return the strings that exist before play. Compiled rules cannot look at any other."""
        found: list[object] = module_constants(self.rules)
        for thing in self._met:
            found += thing.co_consts if isinstance(thing, types.CodeType) else parts_of(thing)
            found += attributes_of(thing).values()
        return {each for each in found if isinstance(each, str)}

    @property
    def has_chance(self) -> bool:
        return self.mentions(*_CHANCE) or any(flow_of(rules).chance.chance_hash for rules in self.positions)

    @property
    def has_secrets(self) -> bool:
        return (
            bool(flow_of(self.rules).secrets.hidden_states)
            or any(move.declaration.secret for move in self.build.actions.action_space.moves)
            or self.passes("secret")
        )

    # The games

    @property
    def returns(self) -> list[tuple[int, ...]]:
        """Each seat's verdict, in the games that were played to the end."""
        endings = [
            flow_of(rules).ending for rules in self.positions if flow_of(rules).ending.outcome != PLAYING
        ]
        return [tuple(map(ending.verdict, range(self.players))) for ending in endings]

    def _play(self) -> None:
        left = _MOVES_IN_ALL
        for seed in range(_GAMES):
            # A fault in the rules is reported, with a record, when real play meets it.
            with contextlib.suppress(Exception):
                rules = self._start(seed)
                for made in _moves(rules, seed):
                    if made >= _MOVES_IN_A_GAME or left == 0:
                        break
                    left -= 1
                    if made == 0:
                        self.positions.append(self.build.copier.copy(rules))
                self.positions.append(rules)

    def _start(self, seed: int) -> Game:
        """Return a game that leaves copies of itself at some of its decisions, questions included."""
        rules, looks = self.build.copier.copy(self.rules), Generator(derive_seed(seed, 1))

        def look() -> None:
            if flow_of(rules).turn_number > 0 and looks.below(_DECISIONS_PER_LOOK) == 0:
                self.positions.append(self.build.copier.copy(rules))

        flow_of(rules).decisions.rng = _WatchedDice(look)
        return rules


class _WatchedDice(Generator):
    """Every decision of a random game is drawn from these."""

    def __init__(self, look: Callable[[], None]) -> None:
        super().__init__(0)
        self.look = look

    def below(self, count: int) -> int:
        self.look()
        return super().below(count)


def _moves(rules: Game, seed: int) -> Iterator[int]:
    """Play at random, stopping before each move with the count of those made."""
    flow, rng = flow_of(rules), flow_of(rules).decisions.rng
    flow.chance.state, rng.state = seed, derive_seed(seed, 0)
    flow.decisions.autoplay = True
    # The layout must not depend on `max_actions`.
    flow.decisions.limit = 100 * _MOVES_IN_A_GAME
    with contextlib.suppress(GameOver):
        follow_journal(flow)
        for made in range(_MOVES_IN_A_GAME + 1):
            await_move(flow)
            yield made
            offered = flow.decisions.offered
            flow.menus.keep_for_bots(allowed := offered.copy())
            allowed = allowed or offered
            flow.play(flow.due, allowed[rng.below(len(allowed))])
