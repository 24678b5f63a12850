"""Loading games and records as the options common to all commands say."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, Final

from playtable.bots import described
from playtable.cli.output.terminal import warn
from playtable.engine import LoadedGame, State, load, replay_steps
from playtable.engine.arguments import quoted
from playtable.engine.game import checked_engine
from playtable.errors import RecordError, UsageError
from playtable.rules.sheets.addresses import Address, is_address

if TYPE_CHECKING:
    from playtable.playtest.checking import Verdict

_REMEDIES: Final = {
    "`state.record()`": "`save` in `playtable play`",
    "Say which game to replay it with.": "Name the rules with `replay --game GAME` or `play GAME --resume`.",
    "`accept_changes=True`": "--accept-changes",
}
"""The engine gives its advice to callers in Python."""


@dataclass(frozen=True)
class Setup:
    """The options with which a command loads a game."""

    players: int | None
    settings: Sequence[str] | None
    engine: str
    max_actions: int = 10_000
    accept_changes: bool = False

    def load(self, game: str, options: Mapping[str, object] | None = None) -> LoadedGame:
        options = self._options() if options is None else options
        engine = checked_engine(self.engine)
        return load(game, self.players, options, engine, self.max_actions, on_compile=_announce_compiling)

    def check(self, game: str, games: int | None, seed: int) -> Verdict:
        from playtable.playtest.checking import check

        return check(
            game,
            games,
            seed=seed,
            players=self.players,
            options=self._options(),
            engine=checked_engine(self.engine),
            max_actions=self.max_actions,
            on_compile=_announce_compiling,
        )

    def follow(self, record: Any, path: Path, game: str | None) -> Iterator[State]:
        """The states of a record that was read from `path`. Its errors name that file."""
        try:
            if isinstance(record, dict) and record.get("kind") == "playtest":
                raise RecordError("This is a playtest's report, not the record of one game.")
            record = self._overridden(record)
            # The engine vets the record, and the rules file that it names, before anything is compiled.
            replay_steps(record, game, "interpreted")
            setup = replace(self, players=record["players"], max_actions=record["max_actions"])
            loaded = setup.load(game or record["game"], record["options"])
            # Whoever changes an option expects another position.
            yield from replay_steps(record, loaded, accept_changes=self.accept_changes or bool(self.settings))
        except RecordError as error:
            message = str(error)
            for in_python, here in _REMEDIES.items():
                message = message.replace(in_python, here)
            raise RecordError(f"{path}: {message}") from None

    def _overridden(self, record: Any) -> Any:
        if not isinstance(record, dict) or not isinstance(record.get("options"), dict):
            return record
        players = {} if self.players is None else {"players": self.players}
        return record | players | {"options": record["options"] | self._options()}

    def _options(self) -> dict[str, object]:
        options: dict[str, object] = {}
        for setting in self.settings or ():
            name, equals, value = setting.partition("=")
            if not equals or not name.strip():
                raise UsageError(f"--set takes OPTION=VALUE, not {quoted(setting)}.")
            options[name.strip()] = Address(value) if is_address(value) else value
        return options


def check_bots(specs: Iterable[str]) -> None:
    """Refuse a misspelt bot before any time goes into compiling."""
    for spec in specs:
        described(spec)


def tables_of_people(database: str | None, game: LoadedGame) -> list[dict[str, Any]]:
    """Return a game's finished tables from the server's database, and warn if there are none."""
    from playtable.server.results import tables_in_brief

    tables = tables_in_brief(database, game)
    if not tables:
        warn(f"Nobody has finished a table of {game.title} in that database.")
    return tables


def _announce_compiling() -> None:
    warn("Compiling the rules. Later runs will start from the cache.", "dim")
