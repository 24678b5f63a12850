"""Seating a user's bot: what it is shown, how it is seeded, and what happens when it fails."""

from __future__ import annotations

import contextlib
import functools
import hashlib
import inspect
import random
import threading
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from playtable.bots.base import Bot
from playtable.bots.finding import UserBotSpec
from playtable.engine import Action, State, format_fault
from playtable.engine.arguments import as_integer, checked_seed, quoted
from playtable.engine.internals import build_of, number_of
from playtable.engine.records.fault_messages import fault_of
from playtable.engine.sampling.bot_samples import BotSample, restore_record
from playtable.errors import BotFault, IllegalAction, RulesFault

_shared_dice = threading.RLock()


class UserBot(Bot):
    def __init__(self, spec: UserBotSpec, seed: int | None) -> None:
        super().__init__(spec, checked_seed(seed))
        maker = spec.maker
        takes_seed = _takes_seed(maker)
        self._lends_dice = seed is not None and not takes_seed
        with self._running(None, "could not be made"):
            self.player = maker(seed=self._fresh_seed() >> 21) if takes_seed else maker()
            """The user's own object."""
        if not callable(getattr(self.player, "choose", None)):
            raise self._fault(None, f"gave {quoted(self.player)}, which has no method `choose(state, seat)`.")

    def _pick(self, state: State, seat: int, offered: list[int]) -> int:
        with (
            BotSample.lent(state, seat, self._fresh_seed(), self._count_samples) as sample,
            self._running(state, f"failed in seat {seat}"),
        ):
            answer = self.player.choose(sample, seat)
        table = build_of(state.game).actions
        number = as_integer(answer)
        if isinstance(answer, Action | str):
            with contextlib.suppress(IllegalAction):
                number = number_of(state, answer, seat, offered)
        if number is not None and number in offered:
            return number
        shown = str(answer) if isinstance(answer, Action) else answer
        hint = table.hint(shown if isinstance(shown, str) else "", offered)
        raise self._fault(state, f"answered {quoted(shown)}, which seat {seat} may not play now. {hint}")

    def _fresh_seed(self) -> int:
        """Hashed, since a bot's seed often comes from the game's by steps that could be retraced."""
        word = self._rng.word().to_bytes(8, signed=True)
        return int.from_bytes(hashlib.blake2s(word, digest_size=8).digest()) >> 11

    @contextlib.contextmanager
    def _running(self, state: State | None, failure: str) -> Iterator[None]:
        try:
            with _dice_seeded(self._fresh_seed()) if self._lends_dice else contextlib.nullcontext():
                yield
        except RulesFault as fault:
            restore_record(fault)
            raise
        except (Exception, SystemExit) as error:
            account = fault_of(error)
            blame = self._fault(state, f"{failure}. {account}")
            vars(blame)["_traceback"] = format_fault(account)
            raise blame from error

    def _fault(self, state: State | None, problem: str) -> BotFault:
        name = str(self._spec)
        return BotFault(f"The bot {name} {problem}", name, None if state is None else state.record())


def _takes_seed(maker: Callable[..., Any]) -> bool:
    if isinstance(maker, type) and inspect.getattr_static(maker, "__init__") is Bot.__init__:
        return False
    if isinstance(maker, functools.partial) and "seed" in maker.keywords:
        return False
    try:
        return "seed" in inspect.signature(maker).parameters
    except (TypeError, ValueError):
        return False


@contextlib.contextmanager
def _dice_seeded(seed: int) -> Iterator[None]:
    """Seed the generators that a whole process shares, and put them back afterwards."""
    with _shared_dice:
        plain, numpy = random.getstate(), np.random.get_state()
        random.seed(seed)
        np.random.seed(seed >> 21)
        try:
            yield
        finally:
            random.setstate(plain)
            np.random.set_state(numpy)
