"""Games to step through: a picture for each step, with all that the pictures share stored once."""

from __future__ import annotations

import math
import re
from dataclasses import dataclass
from typing import Any, Final

from playtable.engine import LoadedGame, State
from playtable.playtest.balance.figures import SampleGame
from playtable.playtest.wording import capitalised, listed

_MOST_FRAMES: Final = 60
_FEWEST_FRAMES: Final = 6
_MOST_DRAWN: Final = 8_000_000
"""The characters of markup that are drawn for all the games, which is what the page's time goes by."""
_MOST_STEPS: Final = 1_000
"""Of a longer game, only the opening is shown."""
_MOST_CHARACTERS: Final = 1_500_000
"""What one game may add to the page, before it is compressed. Past this, only its last picture is added."""
_MOST_LINES: Final = 12
_TAG_START: Final = re.compile("(?=<)")


@dataclass(frozen=True)
class GameReplay:
    """One game that the page steps through."""

    game: SampleGame
    result: str
    frames: list[tuple[int, list[str], list[int], list[int]]]
    """The step, what happened since the frame before, and its pictures for a wide and a narrow screen.

    A picture is runs of pieces, as starts and lengths.
    """
    last: str


class GameReplays:
    """All the games that the page steps through, and the pieces of markup that they share."""

    def __init__(self, game: LoadedGame, count: int) -> None:
        self._game, self._room = game, _MOST_DRAWN // max(1, count)
        self._pieces: dict[str, int] = {}
        self._characters = 0
        self.replays: list[GameReplay] = []

    def as_json(self) -> dict[str, Any]:
        return {"pieces": list(self._pieces), "replays": [replay.frames for replay in self.replays]}

    def add(self, sample: SampleGame) -> None:
        actions = sample.record["actions"][:_MOST_STEPS]
        state = self._game.start(sample.record["seed"])
        affordable = self._room // (2 * len(state.picture().html))
        every = math.ceil(len(actions) / min(max(affordable, _FEWEST_FRAMES), _MOST_FRAMES)) or 1
        limit = self._characters + _MOST_CHARACTERS
        frames, told, picture = [], -1, ""
        for step in range(len(actions) + 1):
            if step:
                seat, action = actions[step - 1]
                state.apply(action, seat)
            if step == len(actions) or (step % every == 0 and self._characters < limit):
                picture = state.picture().html
                lines = [event.text for event in state.events(since=told) if not event.quiet]
                narrow = state.picture(compact=True).html
                frames.append((step, lines[-_MOST_LINES:], self._runs(picture), self._runs(narrow)))
                told = step
        self.replays.append(GameReplay(sample, self._result(state), frames, picture))

    def _runs(self, picture: str) -> list[int]:
        runs: list[int] = []
        for piece in _TAG_START.split(picture):
            if (number := self._pieces.get(piece)) is None:
                number = self._pieces[piece] = len(self._pieces)
                self._characters += len(piece)
            if runs and runs[-2] + runs[-1] == number:
                runs[-1] += 1
            else:
                runs += [number, 1]
        self._characters += 4 * len(runs)
        return runs

    def _result(self, state: State) -> str:
        if (result := state.result) is None:
            return f"The first {_MOST_STEPS:,} are shown"
        names = [self._game.seat_names[seat] for seat in result.winners]
        said = {"draw": "A draw", "loss": "Everybody loses", "cut-off": "Cut off", "stuck": "Stuck"}.get(
            result.outcome
        )
        said = "Finished" if said == "A draw" and self._game.players == 1 else said
        said = said or f"{capitalised(listed(names))} win{'s' if len(names) == 1 else ''}"
        scores = [f"{score:g}" for score in result.scores or ()]
        return said + (f", with scores of {listed(scores, most=8)}" if scores else "")
