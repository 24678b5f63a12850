"""Playtable's games as OpenSpiel's, and OpenSpiel's bots as Playtable's."""

from __future__ import annotations

import hashlib
import itertools
import threading
from collections.abc import Callable
from typing import Any, ClassVar, Final

import numpy as np
import pyspiel
from numpy.typing import NDArray

from playtable.engine import Action, State
from playtable.engine.arguments import as_integer, checked_seed, quoted
from playtable.engine.display.views import as_data
from playtable.engine.internals import build_of
from playtable.errors import IllegalAction, UsageError
from playtable.rl.adapters.game_tree import CHANCE, Node
from playtable.rl.adapters.openspiel_observers import (
    HistoryObserver,
    PositionObserver,
    PrivateObserver,
    recalled_steps,
)
from playtable.rl.adapters.planes import plane_indexes
from playtable.rl.adapters.utility import Utility, sums_to_zero, utility_of
from playtable.rl.observing import Observer, observer
from playtable.rules.flow.chance import Generator

MOST_OUTCOMES: Final = 10_000

_KEPT_NUMBERS: Final = 3_000_000
"""Bounds the memory of a kept tree, by the size of its observations. Leduc poker's takes two thirds of it."""
_TYPE: Final = pyspiel.GameType
_lock = threading.Lock()
_registered: dict[str, type[SpielGame]] = {}


class SpielGame(pyspiel.Game):  # type: ignore[misc]
    """A Playtable game in OpenSpiel. `register` makes a subclass for each game."""

    observer: ClassVar[Observer]
    game_type: ClassVar[Any]
    utility: ClassVar[Utility]
    recalled_steps: ClassVar[int]
    planes: ClassVar[NDArray[np.intp] | None]
    _root: Node | None = None

    def __init__(self, params: dict[str, Any] | None = None) -> None:
        game, utility = self.observer.game, self.utility
        info = pyspiel.GameInfo(
            num_distinct_actions=game.action_count,
            max_chance_outcomes=MOST_OUTCOMES if self.observer._compiled_observer.has_chance else 0,
            num_players=game.players,
            min_utility=utility.least,
            max_utility=utility.most,
            utility_sum=0.0 if utility.is_zero_sum else None,
            max_game_length=min(game.max_actions, 1 << 29),
        )
        super().__init__(self.game_type, info, params or {})
        self.position_observer = PositionObserver(self.observer, False, self.planes)

    def __reduce__(self) -> tuple[Any, ...]:
        name, has_planes = self.game_type.short_name, self.planes is not None
        return _registered_as, (self.observer, name, self.utility.is_zero_sum, has_planes)

    def __deepcopy__(self, memo: object) -> SpielGame:
        return type(self)()

    def new_initial_state(self) -> SpielState:
        if self._root is None:
            self._root = Node.root(self.observer.game)
            if self.observer._compiled_observer.has_secrets:
                self._root.keep_descendants(_KEPT_NUMBERS // (100 + self.observer.size))
        return SpielState(self, self._root)

    def max_chance_nodes_in_history(self) -> int:
        return 1 << 29 if self.observer._compiled_observer.has_chance else 0

    def make_py_observer(self, iig_obs_type: Any = None, params: dict[str, Any] | None = None) -> Any:
        if params:
            raise UsageError(f"Playtable's observations take no parameters, but were given {quoted(params)}.")
        wanted = iig_obs_type or pyspiel.IIGObservationType(perfect_recall=False)
        is_public = wanted.private_info == pyspiel.PrivateInfoType.NONE
        is_all = wanted.private_info == pyspiel.PrivateInfoType.ALL_PLAYERS
        if not (wanted.public_info or wanted.perfect_recall or is_public or is_all):
            return PrivateObserver()
        if not wanted.public_info or (is_all and self.observer._compiled_observer.has_secrets):
            return None  # That is how an OpenSpiel game says that it has no such observer.
        if wanted.perfect_recall:
            return HistoryObserver(self.observer, is_public, self.recalled_steps)
        return PositionObserver(self.observer, is_public, self.planes)


class SpielState(pyspiel.State):  # type: ignore[misc]
    """A position in OpenSpiel.

    Seats that may act together are asked in order, and their secret moves stay secret.
    """

    def __init__(self, game: SpielGame, node: Node, mover: int | None = None) -> None:
        super().__init__(game)
        self.node = node
        self._mover = mover
        """The seat to act, if it is not the first of those that may."""

    def current_player(self) -> int:
        node = self.node
        if node.wanted or node.position is None:
            return int(pyspiel.PlayerId.CHANCE)
        if node.position.seat < 0:
            return int(pyspiel.PlayerId.TERMINAL)
        return node.position.seat if self._mover is None else self._mover

    def is_terminal(self) -> bool:
        return self.current_player() == int(pyspiel.PlayerId.TERMINAL)

    def returns(self) -> list[float]:
        position = self.node.position
        if position is None or position.finish is None:
            return [0.0] * self.node.game.players
        returns = list(map(float, position.finish.returns))
        if not sums_to_zero(returns) and self.get_game().utility.is_zero_sum:
            raise UsageError(
                f"{self.node.game.title} is registered as zero-sum, but a game has ended with returns of "
                f"{returns}. Register it with `zero_sum=False`."
            )
        return returns

    def chance_outcomes(self) -> list[tuple[int, float]]:
        count = abs(self.node.wanted)
        if count > MOST_OUTCOMES:
            raise UsageError(f"A roll has {count:,} outcomes, and a chance node may have {MOST_OUTCOMES:,}.")
        return [(outcome, 1 / count) for outcome in range(count)]

    def information_state_tensor(self, *player: int) -> Any:
        """Raise if the game has no such tensor, where OpenSpiel would give an empty one."""
        if not self.get_game().recalled_steps:
            raise UsageError(
                f"{self.node.game.title} has no information-state tensor, which is for short games with "
                "secrets. Use `observation_tensor`."
            )
        return super().information_state_tensor(*player)

    # OpenSpiel's own forms of the next three go through C++ and back, which takes ten times as long.

    def legal_actions(self, player: int | None = None) -> list[int]:
        offered = self._offered_to_mover(player)
        return super().legal_actions(*_given(player)) if offered is None else offered.copy()

    def legal_actions_mask(self, player: int | None = None) -> list[int]:
        if (offered := self._offered_to_mover(player)) is None:
            return super().legal_actions_mask(*_given(player))  # type: ignore[no-any-return]
        mask = [0] * self.node.game.action_count
        for number in offered:
            mask[number] = 1
        return mask

    def observation_tensor(self, player: int | None = None) -> list[float]:
        seat = self.current_player() if player is None else player
        if type(seat) is not int or not 0 <= seat < self.node.game.players:
            return super().observation_tensor(*_given(player))  # type: ignore[no-any-return]
        observer = self.get_game().position_observer
        observer.set_from(self, seat)
        return observer.tensor.tolist()  # type: ignore[no-any-return]

    def _offered_to_mover(self, player: int | None) -> list[int] | None:
        position = self.node.position
        if position is None or self.node.wanted or self._mover is not None:
            return None
        return position.offered if position.seat >= 0 and player in (None, position.seat) else None

    def _legal_actions(self, player: int) -> list[int]:
        return self.node.offered(player)

    def _apply_action(self, action: int) -> None:
        node, player = self.node, self.current_player()
        if action not in (range(abs(node.wanted)) if node.wanted else node.offered(player)):
            raise IllegalAction(f"Action {action} is not legal now. Choose from `legal_actions()`.")
        self.node, self._mover = node.child((CHANCE if node.wanted else player, action)), None

    def _action_to_string(self, player: int, action: int) -> str:
        if player == int(pyspiel.PlayerId.CHANCE):
            return f"outcome {action}"
        if not 0 <= action < self.node.game.action_count:
            raise UsageError(f"There is no action {action}.")
        return str(build_of(self.node.game).actions[action])

    def __str__(self) -> str:
        """Every outcome and action so far, secrets and all, which tells any two states apart."""
        return self.node.transcript()

    def resample_from_infostate(self, player: int, sampler: Callable[[], float]) -> SpielState:
        """A state that the player cannot tell from this one. Its `history` starts here."""
        if self.node.wanted:
            raise UsageError("A state cannot be resampled at a chance node.")
        node = self.node.resampled(player, int(sampler() * (1 << 53)))
        return SpielState(self.get_game(), node, self._mover)


def _given(player: int | None) -> tuple[int, ...]:
    return () if player is None else (player,)


def _game_type(observer: Observer, name: str, zero_sum: bool, has_history_tensor: bool) -> Any:
    game, facts = observer._loaded, observer._compiled_observer
    information = _TYPE.Information
    return pyspiel.GameType(
        short_name=name,
        long_name=game.title,
        dynamics=_TYPE.Dynamics.SEQUENTIAL,
        chance_mode=_TYPE.ChanceMode.EXPLICIT_STOCHASTIC
        if facts.has_chance
        else _TYPE.ChanceMode.DETERMINISTIC,
        information=information.IMPERFECT_INFORMATION
        if facts.has_secrets
        else information.PERFECT_INFORMATION,
        utility=_TYPE.Utility.ZERO_SUM if zero_sum else _TYPE.Utility.GENERAL_SUM,
        reward_model=_TYPE.RewardModel.TERMINAL,
        max_num_players=game.players,
        min_num_players=game.players,
        provides_information_state_string=True,
        provides_information_state_tensor=has_history_tensor,
        provides_observation_string=True,
        provides_observation_tensor=True,
    )


def register(observer: Observer, name: str | None, zero_sum: bool | None, planes: bool = True) -> Any:
    """Register a game, and load it."""
    if name is None:
        name = _name_of(observer)
    elif not isinstance(name, str) or not (name.isascii() and name.isidentifier()):
        raise UsageError(f"OpenSpiel cannot take the name {quoted(name)}. Use letters, digits and `_`.")
    with _lock:
        if name not in _registered and name in pyspiel.registered_names():
            raise UsageError(f'OpenSpiel already has a game called "{name}". Give another `name`.')
        utility = utility_of(observer, zero_sum)
        steps = recalled_steps(observer)
        game_type = _game_type(observer, name, utility.is_zero_sum, steps > 0)
        cls = _registered[name] = type(
            f"Game_{name}",
            (SpielGame,),
            {
                "observer": observer,
                "game_type": game_type,
                "utility": utility,
                "recalled_steps": steps,
                "planes": plane_indexes(observer) if planes else None,
            },
        )
        # Pickle finds a class by its name in its module.
        globals()[cls.__name__], cls.__module__ = cls, __name__
        pyspiel.register_game(game_type, cls)
    return pyspiel.load_game(name)


def _registered_as(observer: Observer, name: str, zero_sum: bool, planes: bool) -> Any:
    """Unpickle a game, registering it if this process has not."""
    known = _registered.get(name)
    if (
        known
        and build_of(known.observer._loaded) is build_of(observer._loaded)
        and (known.utility.is_zero_sum, known.planes is not None) == (zero_sum, planes)
    ):
        return known()
    return register(observer, name, zero_sum, planes)


def _registration_of(observer: Observer) -> Any:
    """Return the game as its user has registered it, or else under a name that takes nobody's place."""
    for known in reversed(_registered.values()):
        if build_of(known.observer._loaded) is build_of(observer._loaded):
            return known()
    names = (
        _name_of(observer) + suffix for suffix in itertools.chain([""], map("_{}".format, itertools.count(2)))
    )
    return register(observer, next(name for name in names if name not in _registered), None)


def _name_of(observer: Observer) -> str:
    """The game's own name, with a digest of its players and options if they are not the usual ones."""
    game, build = observer._loaded, build_of(observer._loaded)
    name = "playtable_" + "".join(
        letter if letter.isascii() and letter.isalnum() else "_" for letter in game.name
    )
    options = [(key, as_data(value, None)) for key, value in sorted(build.settled.items())]
    settings = [game.players, game.max_actions, options]
    cls = build.source.cls
    usual = cls.default_players or (cls.players if isinstance(cls.players, int) else cls.players[0])
    if build.settled or game.players != usual or game.max_actions != 10_000:
        name += "_" + hashlib.sha256(repr(settings).encode()).hexdigest()[:8]
    return name


def state_for(game: SpielGame, state: State, seat: int) -> SpielState:
    """Return a Playtable state as OpenSpiel's, with this seat to act."""
    return SpielState(game, Node.at(game.observer.game, state), None if seat == state.seat else seat)


def _step(bot: Any, state: SpielState) -> object:
    # Their `step` lets go of the GIL and then copies the state, which crashes on any game in Python.
    if isinstance(bot, (pyspiel.MCTSBot, pyspiel.ISMCTSBot)):
        return bot.step_with_policy(state)[1]
    return bot.step(state)


class SpielBot:
    """One of OpenSpiel's bots, which sees only a sample of what its seat does not know."""

    def __init__(self, make: Callable[[Any, int], Any], seed: int | None = None) -> None:
        if not callable(make):
            raise UsageError(
                f"Give a function from an OpenSpiel game and a seat to a bot, not {quoted(make)}."
            )
        self._make = make
        self._rng = Generator(checked_seed(seed))
        self._made: dict[tuple[object, int], tuple[SpielGame, Any]] = {}

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_made": {}}

    def choose(self, state: State, seat: int | None = None) -> Action:
        if not isinstance(state, State):
            raise UsageError(f"A bot chooses from a state, not {quoted(state)}. `game.start()` makes one.")
        watched = observer(state.game)
        seat = watched.checked_seat(state, seat)
        legal = {action.number: action for action in state.legal_actions(seat)}
        if not legal:
            raise UsageError(f"Seat {seat} cannot act now. Choose for one of `state.seats`: {state.seats}.")
        key = (build_of(state.game), seat)
        if key not in self._made:
            game = _registration_of(watched)
            self._made[key] = game, self._make(game, seat)
        game, bot = self._made[key]
        if game.observer._compiled_observer.has_secrets or game.observer._compiled_observer.has_chance:
            state = state.resample(seat, self._rng.word())
        number = as_integer(answer := _step(bot, state_for(game, state, seat)))
        if number not in legal:
            raise IllegalAction(
                f"OpenSpiel's bot answered {quoted(answer)}, which is not legal for seat {seat}."
            )
        return legal[number]
