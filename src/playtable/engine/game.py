"""A game that is loaded and ready to start."""

from __future__ import annotations

import mmap
import warnings
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, Final, Literal, TypeAlias, TypeVar, get_args

from playtable.engine.arguments import as_integer, checked_number, checked_seed, is_secret_seed, quoted
from playtable.engine.loading.builds import Build, build_for
from playtable.engine.loading.find_game import GameSpec, Source, find_source
from playtable.engine.loading.options import settle, with_defaults
from playtable.engine.loading.purity import refuse_impurity
from playtable.engine.records.fault_messages import CompiledOnlyFault, callers_level
from playtable.engine.records.history import Opening, checked_outcomes
from playtable.engine.running.backends import Runtime
from playtable.engine.running.perft import DEEPEST, count_sequences
from playtable.engine.running.playouts import MOST_PLAYOUTS, Batch, Endings, run_playouts
from playtable.engine.running.watchdog import WATCHDOG
from playtable.engine.state import State
from playtable.errors import CompileError, FallbackWarning, UsageError, suggest

T = TypeVar("T")
Engine: TypeAlias = Literal["auto", "compiled", "interpreted"]

_MOST_ACTIONS: Final = 10**18


def load(
    game: GameSpec,
    players: int | None = None,
    options: Mapping[str, object] | None = None,
    engine: Engine = "auto",
    max_actions: int = 10_000,
    *,
    on_compile: Callable[[], None] | None = None,
) -> LoadedGame:
    """Load a game's rules, and make them ready to play.

    Args:
        game: A bundled name, a path (`game.json`, `rules.py` or `rules.py:Class`), or a Game class.
        players: How many play. By default, the game's usual number.
        options: Arguments for the game's `__init__`. Text is converted as on the command line.
        engine: `compiled`, `interpreted`, or `auto` to compile if possible and otherwise warn.
        max_actions: A game that reaches this many actions ends as a cut-off.
        on_compile: Called before a compilation that is not in the cache, which takes some seconds.

    Raises:
        UsageError: There is no such game, or the players or options do not fit it.
        RulesError: The rules are put together wrongly, or their games would not repeat.
        RulesFault: The file or its `__init__` raised an exception.
        CompileError: The engine is `compiled`, and the compiler cannot take the rules.

    >>> game = load("connect-four", options={"width": 5}, engine="interpreted")
    >>> len(game.start(seed=1).legal_actions())
    5
    """
    engine = checked_engine(engine)
    WATCHDOG.start()
    loaded = load_source(find_source(game), players, options, engine, max_actions, on_compile)
    build = loaded._build
    if not build.is_known_to_be_pure:
        refuse_impurity(LoadedGame(build, "interpreted"))
    build.is_known_to_be_pure = True
    return loaded


def checked_engine(engine: Any) -> Engine:
    """Return an engine's name in lower case, or raise `UsageError`."""
    known: tuple[Engine, ...] = get_args(Engine)
    for name in known:
        if isinstance(engine, str) and engine.casefold() == name:
            return name
    raise UsageError(f"There is no engine {quoted(engine)}. {suggest(str(engine), known)}")


def load_source(
    source: Source,
    players: int | None,
    options: Mapping[str, object] | None,
    engine: Engine,
    max_actions: int,
    on_compile: Callable[[], None] | None = None,
) -> LoadedGame:
    """Load rules that have already been found. The other arguments are those of `load`."""
    WATCHDOG.start()
    count = as_integer(players)
    if players is not None and (count is None or abs(count) > 1 << 62):
        raise UsageError(f"`players` must be a number of seats, not {quoted(players)}.")
    max_actions = checked_number(max_actions, "max_actions", 1, _MOST_ACTIONS)
    return LoadedGame(build_for(source, count, settle(source.cls, options), max_actions), engine, on_compile)


class LoadedGame:
    """A game's rules with their players and options settled, from which any number of games can be started.

    `playtable.load` makes one. Threads may share it, and it can be pickled. It never changes, except that the
    engine `auto` leaves machine code for CPython if that cannot go on.
    """

    def __init__(self, build: Build, engine: Engine, on_compile: Callable[[], None] | None = None) -> None:
        self._build = build
        self._requested = engine
        self._runtime = self._interpreted = build.interpreted
        self._has_warned = mmap.mmap(-1, 1)
        """A flag that forked workers share, so that only one of them warns."""
        self._fallback_reason: CompileError | None = None
        if engine != "interpreted":
            compiled = build.compiled(on_compile)
            if isinstance(compiled, CompileError):
                self._fallback_reason = compiled
                self._fall_back(compiled)
            else:
                self._runtime = compiled

    def _fall_back(self, reason: CompileError) -> None:
        if self._requested == "compiled":
            raise reason.with_traceback(None)
        message = (
            f"{self.title} runs under CPython, which is far slower, since it was not compiled.\n{reason}"
        )
        warnings.warn(message, FallbackWarning, stacklevel=callers_level())

    def _leave_machine_code(self, fault: CompiledOnlyFault) -> None:
        """Run under CPython from now on, or raise the fault if the compiled engine was asked for."""
        if self._requested == "compiled":
            raise fault
        self._go_on_interpreted(fault.as_refusal())
        if not self._has_warned[0]:
            self._has_warned[0] = 1
            message = f"{self.title} goes on under CPython, which is far slower.\n{self._fallback_reason}"
            warnings.warn(message, FallbackWarning, stacklevel=callers_level())

    def _go_on_interpreted(self, reason: CompileError) -> None:
        """Run under CPython from now on, without a warning, unless the game does already."""
        if self._runtime.is_compiled:
            self._runtime, self._fallback_reason = self._interpreted, reason

    def _with_fallback(self, work: Callable[[Runtime], T]) -> T:
        """Do some work in the game's engine, and again under CPython if only machine code fails at it."""
        try:
            return work(self._runtime)
        except CompiledOnlyFault as fault:
            self._leave_machine_code(fault)
        return work(self._runtime)

    def __repr__(self) -> str:
        return f"<LoadedGame {self.name}: {self.players} players, {self.engine}>"

    def __deepcopy__(self, memo: object) -> LoadedGame:
        return self

    def __reduce__(self) -> tuple[Any, ...]:
        build = self._build
        return load_source, (build.source, build.players, build.settled, self._requested, build.max_actions)

    @property
    def name(self) -> str:
        """The bundled name, or else the class's name with hyphens."""
        return self._build.source.name

    @property
    def title(self) -> str:
        """The name that people see: the class's `title`, or else its name."""
        return self._build.title

    @property
    def players(self) -> int:
        """The number of seats."""
        return self._build.players

    @property
    def seat_names(self) -> tuple[str, ...]:
        """Each seat's name, as the rules give it."""
        return self._build.seat_names

    @property
    def options(self) -> dict[str, Any]:
        """Every option's value, defaults included."""
        return with_defaults(self._build.source.cls, self._build.settled)

    @property
    def max_actions(self) -> int:
        """The number of actions after which a game ends as a cut-off."""
        return self._build.max_actions

    @property
    def action_count(self) -> int:
        """The size of the action space: every action's number is below this."""
        return self._build.actions.action_space.count

    @property
    def engine(self) -> Literal["compiled", "interpreted"]:
        """The engine that new games run in."""
        return "compiled" if self._runtime.is_compiled else "interpreted"

    @property
    def fallback_reason(self) -> CompileError | None:
        """The reason why `auto` runs the rules under CPython, or None if it does not."""
        return self._fallback_reason

    def start(
        self,
        seed: int | str | None = None,
        *,
        chance: Iterable[int | Sequence[int]] | None = None,
        arrange: Callable[[Any], object] | None = None,
    ) -> State:
        """Set up a game, and return its state at the first decision.

        Args:
            seed: Decides all chance. Without one, a fresh seed is picked and kept in the record.
                One from `secret_seed` makes the game draw from a cryptographic generator.
            chance: Outcomes to use first: a number for a roll, and for a shuffle the list `p` with
                `new[i] = old[p[i]]`.
            arrange: Given the rules object when the first move is due, changes it.

        Raises:
            UsageError: An argument is of the wrong kind, or an outcome does not fit its roll or shuffle.
            RulesFault: The rules raised an exception in the set-up.
        """
        if arrange is not None and not callable(arrange):
            raise UsageError(f"`arrange` must be a function of the rules object, not {quoted(arrange)}.")
        seed = seed if is_secret_seed(seed) else checked_seed(seed)
        return State(self, Opening(seed, checked_outcomes(chance), arrange))

    def playouts(self, count: int, seed: int | None = None) -> Batch:
        """Play uniformly random games on this thread, and return their lengths and returns.

        Args:
            count: How many games to play.
            seed: Each game has a seed of its own, made from this one. By default it is fresh.

        Raises:
            RulesFault: The rules failed in one of the games. Its `record` repeats that game.
        """
        count = checked_number(count, "count", 0, MOST_PLAYOUTS)
        return self._playouts(count, checked_seed(seed), with_scores=False)[0]

    def _playouts(
        self, count: int, seed: int, first: int = 0, *, with_scores: bool = True
    ) -> tuple[Batch, Endings]:
        """Games `first` onward of the seed's series, with how each ended."""
        seed = checked_seed(seed)
        return self._with_fallback(
            lambda runtime: run_playouts(self._build, runtime, seed, first, count, with_scores=with_scores)
        )

    def perft(self, depth: int, seed: int = 0) -> int:
        """Count the action sequences of exactly this length, each action by `state.seat`.

        Comparing the counts with published ones is the usual test of a game's legal moves.

        >>> load("tic-tac-toe", engine="interpreted").perft(2)
        72
        """
        depth = checked_number(depth, "depth", 0, DEEPEST)
        return count_sequences(self.start(seed), depth)

    def _restore(self, record: Mapping[str, Any], arrange: Callable[[Any], object] | None) -> State:
        """Unpickle a state."""
        from playtable.engine.records.replay import replay

        return replay(record, self, arrange=arrange)
