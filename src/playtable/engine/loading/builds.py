"""Rules made ready for one choice of players and options, and kept for the next load."""

from __future__ import annotations

import contextlib
import functools
import threading
from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, Final

from cachetools import LRUCache

from playtable import compiler
from playtable.compiler import cache
from playtable.compiler.program_key import ProgramKey
from playtable.compiler.snapshots import SnapshotStore
from playtable.engine.actions import ActionTable
from playtable.engine.loading.file_tracking import LOADING, Stamps, is_current, noting_reads
from playtable.engine.loading.find_game import Source
from playtable.engine.loading.options import arguments_for, fingerprint
from playtable.engine.records.fault_messages import fault_of
from playtable.engine.running.backends import Runtime, compiled_runtime, interpreted_runtime
from playtable.engine.running.simulator import ENTRIES, Simulator
from playtable.errors import CompileError, PlaytableError, UsageError
from playtable.rules.actions.numbering import ActionSpace
from playtable.rules.building.build import Assembly, assemble, seat_counts
from playtable.rules.game import Game
from playtable.rules.schema.infer import Schema
from playtable.rules.schema.shuffles import may_shuffle_a_list
from playtable.rules.schema.values import check_nesting
from playtable.rules.secrets.redaction import Redactor
from playtable.rules.sheets import Rows

if TYPE_CHECKING:
    from playtable.engine.sampling.rules_reader import RulesReader
    from playtable.engine.sampling.sampler import Sampler

_MOST_SAMPLES: Final = 30
_LONGEST_SAMPLE: Final = 2_000
_ENOUGH_SIGHTINGS: Final = 20_000

_builds: Final[LRUCache[object, Build]] = LRUCache(32)


class Build:
    """A game's rules, constructed for one choice of players and options, with what is derived from them.

    `rules` is the game as `__init__` left it. It is never played itself: each game is a copy.
    """

    def __init__(self, source: Source, players: int, settled: Mapping[str, object], max_actions: int) -> None:
        self.source = source
        self.players = players
        self.settled = settled
        self.max_actions = max_actions
        self.title = source.cls.title or source.cls.__name__
        self.stamps: Stamps = {}
        """The files that `__init__` read."""
        try:
            given = arguments_for(source.cls, settled)
            with noting_reads(self.stamps):
                assembly = assemble(source.cls, players, given, max_actions)
                if assembly.action_space.sighted:
                    sampled = _sampled(
                        assemble(source.cls, players, arguments_for(source.cls, settled), _LONGEST_SAMPLE)
                    )
                    assembly = assemble(
                        source.cls, players, arguments_for(source.cls, settled), max_actions, sampled
                    )
                self.rules, action_space, self.copier, self._guard = assembly
            self.seat_names = tuple(str(self.rules.name_of(seat)) for seat in range(players))
        except PlaytableError:
            raise
        except ValueError as error:
            raise UsageError(f"{self.title}: {error}") from error
        except Exception as error:
            raise fault_of(error) from error
        check_nesting(self.rules)
        if may_shuffle_a_list(self.rules):  # The schema refuses a deal whose intent cannot be known.
            self.check_once("deals", lambda: self.schema, for_each_setting=False)
        self.is_known_to_be_pure = False
        """Whether `load` has found that its `legal` functions and the like change nothing."""
        self.actions = ActionTable(action_space)
        self.interpreted = interpreted_runtime(
            self.rules, self.copier, lambda store: self.guarded(Simulator(store))
        )
        self._compiled: dict[bool | None, Runtime | CompileError] = {}
        """By when the machine code is optimised."""
        self._compiling = threading.Lock()

    def check_once(self, name: str, check: Callable[[], object], *, for_each_setting: bool) -> None:
        """Run a slow check that raises if it fails, unless the cache says that these rules passed it.

        Args:
            for_each_setting: Whether other players or options count as other rules.
        """
        digest = ProgramKey(self.rules).digest if for_each_setting else self._digest_of_class
        key = digest and cache.key_of(name, digest)
        if key is None or not cache.is_marked(key):
            check()
            if key is not None:
                cache.mark(key)

    @functools.cached_property
    def _digest_of_class(self) -> str | None:
        return ProgramKey(self.source.cls).digest

    @functools.cached_property
    def schema(self) -> Schema:
        """The description of the state. It is worked out when first needed, which playouts never do."""
        return Schema(self.rules)

    def guarded(self, simulator: Simulator) -> Simulator:
        """Make a simulator under CPython refuse, and undo, any change to what all games share."""
        for entry in ("begin", "apply", "take_step", "play_out"):
            setattr(simulator, entry, self._guard.around(getattr(simulator, entry)))
        return simulator

    @functools.cached_property
    def redactor(self) -> Redactor:
        """What makes the seats' copies of a position that an author's drawing and `describe` are given."""
        return Redactor(self.rules, self.schema, self.copier)

    @functools.cached_property
    def sampler(self) -> Sampler:
        """What finds the other histories that a seat could not tell from the true one."""
        from playtable.engine.sampling.sampler import Sampler

        return Sampler(self)

    @functools.cached_property
    def rules_reader(self) -> RulesReader:
        """What gives users' bots the rules object of a compiled sample."""
        from playtable.engine.sampling.rules_reader import RulesReader

        return RulesReader(self)

    def compiled(self, on_compile: Callable[[], None] | None = None) -> Runtime | CompileError:
        """Return the compiled runtime, compiling at the first call, or else the reason why there is none."""
        optimised = compiler.optimises_by_default()
        with self._compiling:
            if optimised not in self._compiled:
                try:
                    self._compiled[optimised] = self.compile(self.rules, on_compile)
                except CompileError as error:
                    self._compiled[optimised] = error
            return self._compiled[optimised]

    def compile(self, rules: Game, on_compile: Callable[[], None] | None = None) -> Runtime:
        """Compile a runtime whose games begin with a copy of this rules object."""
        root = Simulator(SnapshotStore(self.copier.copy(rules), self.copier))
        return compiled_runtime(compiler.compile_program(root, ENTRIES, on_compile=on_compile))


def _sampled(assembly: Assembly) -> ActionSpace:
    """Play some random games, the same every time, so that the `sighted` arguments see their values."""
    rules, action_space, copier, guard = assembly
    runner = interpreted_runtime(rules, copier).runner()
    for seed in range(_MOST_SAMPLES):
        simulator = runner.enter(None)
        with contextlib.suppress(Exception):  # A fault is for play to report, with its record.
            simulator.prepare(seed)
            guard.around(simulator.play_out)(seed, False)
        if max(each.count for each in action_space.sighted) > _ENOUGH_SIGHTINGS:
            break
    return action_space


def build_for(source: Source, players: int | None, settled: Mapping[str, object], max_actions: int) -> Build:
    """Return the build for these players and options, from the cache unless a file has changed."""
    if players is None:
        players = source.cls.default_players or seat_counts(source.cls)[0]
    options = fingerprint(settled)
    if options is None:
        return Build(source, players, settled, max_actions)
    sheets = [(value.file, value.changes) for value in settled.values() if isinstance(value, Rows)]
    key = (source, players, options, max_actions, *sheets)
    with LOADING:
        build = _builds.get(key)
        if build is None or not is_current(build.stamps):
            build = Build(source, players, settled, max_actions)
        _builds[key] = build
    return build
