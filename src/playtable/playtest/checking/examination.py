"""A check from start to end: loading the rules for each count of players, and playing them."""

from __future__ import annotations

import os
import warnings
from collections.abc import Callable, Mapping
from dataclasses import dataclass

from playtable.bagel.problems import GameFileError
from playtable.engine import LoadedGame, load
from playtable.engine.arguments import checked_number, checked_seed
from playtable.engine.game import Engine
from playtable.engine.internals import build_of
from playtable.engine.loading.find_game import GameSpec, find_source, is_json
from playtable.errors import FallbackWarning, PlaytableError, UsageError
from playtable.playtest.checking.findings import Finding
from playtable.playtest.checking.outlines import JsonOutline, Outline, python_outline, split_place
from playtable.playtest.checking.trials import Trials
from playtable.rules.building.build import seat_counts
from playtable.rules.game import Game
from playtable.rules.schema.outline import opaque_notes

_USUAL_GAMES = 100
_ORDER = ("error", "warning", "note")


@dataclass(frozen=True)
class Verdict:
    """The result of a check."""

    findings: tuple[Finding, ...]
    games: int
    """How many were played."""

    @property
    def is_sound(self) -> bool:
        """Whether no finding is an error."""
        return all(finding.severity != "error" for finding in self.findings)


def check(
    game: GameSpec,
    games: int | None = None,
    *,
    seed: int = 0,
    players: int | None = None,
    options: Mapping[str, object] | None = None,
    engine: Engine = "auto",
    max_actions: int = 10_000,
    on_compile: Callable[[], None] | None = None,
) -> Verdict:
    """Load a game, play it at random, and report what goes wrong.

    Args:
        game: As for `load`, as are `options`, `engine`, `max_actions` and `on_compile`.
        games: How many to play. By default 100, or fewer if they are long.
        seed: Decides all chance.
        players: By default, the usual and the largest number are tried.

    Raises:
        UsageError: If an argument is wrong. A mistake in the rules is a finding.
    """
    is_quick, seed = games is None, checked_seed(seed)
    games = _USUAL_GAMES if games is None else checked_number(games, "games", 1, 10**9)
    name = os.fspath(game) if isinstance(game, str | os.PathLike) else game.__name__
    findings: list[Finding] = []
    outline: Outline | None = None
    trials: Trials | None = None
    try:
        cls = find_source(game).cls
        if is_json(name):
            outline = _json_outline(name, cls)
        counts = seat_counts(cls)
        tables = (
            list(dict.fromkeys([cls.default_players or counts[0], counts[-1]]))
            if players is None
            else [players]
        )
        for place, count in enumerate(tables):
            # Compiling takes seconds, so only the first table is compiled.
            try:
                with warnings.catch_warnings():
                    warnings.simplefilter("ignore", FallbackWarning)
                    wanted: Engine = "interpreted" if place else engine
                    loaded = load(game, count, options, wanted, max_actions, on_compile=on_compile)
            except UsageError:
                if place:
                    break  # The options need not suit every number of players.
                raise
            outline = outline or python_outline(loaded)
            trials = trials or Trials(outline, seed, is_quick=is_quick)
            with warnings.catch_warnings(action="ignore", category=FallbackWarning):
                trials.play(loaded, -(-games // 10) if place else games, only_watched=place > 0)
            findings += _refusal(loaded, outline)
            for line, note in [] if place else opaque_notes(build_of(loaded).schema):
                findings.append(Finding("note", *outline.locate(f"{line}: {note}" if line else note)))
            if trials.has_overrun:
                break
    except UsageError:
        raise
    except GameFileError as error:
        findings += [
            Finding("error", f"{name}:{problem.line or 1}", problem.text) for problem in error.problems
        ]
    except PlaytableError as error:
        findings.append(
            Finding("error", *(outline.locate(str(error)) if outline else split_place(str(error), name)))
        )
    if trials is not None:
        findings += trials.findings()
    findings.sort(key=lambda finding: _ORDER.index(finding.severity))
    return Verdict(tuple(findings), trials.played if trials else 0)


def _json_outline(file: str, cls: type[Game]) -> Outline:
    from playtable.bagel.reading import examine

    return JsonOutline(examine(os.path.expanduser(file)), cls)


def _refusal(game: LoadedGame, outline: Outline) -> list[Finding]:
    if game.fallback_reason is None:
        return []
    where, reason = outline.locate(str(game.fallback_reason))
    return [Finding("warning", where, f"the rules run under CPython, which is far slower: {reason}")]
