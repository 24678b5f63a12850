"""What a server is told when it starts, and the limits that it keeps."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Final, NamedTuple

from playtable.engine import secret_seed

DEFAULT_PORT: Final = 8000


class Rate(NamedTuple):
    each_second: float
    burst: int


@dataclass(frozen=True, kw_only=True)
class Limits:
    """What a server allows its visitors, and the rules and bots that it runs."""

    requests: Rate = Rate(50, 500)  # noqa: RUF009
    """This and the next two are for each client address."""
    tables: Rate = Rate(1, 250)  # noqa: RUF009
    uploads: Rate = Rate(0.1, 10)  # noqa: RUF009
    messages: Rate = Rate(50, 400)  # noqa: RUF009
    """For each socket."""
    tables_a_day: int = 20_000
    uploads_a_day: int = 200
    live_tables: int = 2_000
    sockets: int = 4_000
    sockets_an_address: int = 500
    sockets_a_table: int = 100
    message_bytes: int = 64_000
    form_bytes: int = 64_000
    rules_seconds: float = 5
    """Processor time for one load, move or drawing."""
    upload_seconds: float = 2
    bot_seconds: float = 30
    rules_megabytes: int = 1024
    upload_megabytes: int = 512
    bot_megabytes: int = 2048


@dataclass(frozen=True, kw_only=True)
class Settings:
    """A server's settings. Those from `seeds` on have no flag: they are for tests and benchmarks."""

    games: Sequence[str] = ()
    """By default, the bundled ones."""
    host: str = "127.0.0.1"
    port: int | None = None
    """None is the first free one from `DEFAULT_PORT` on, and 0 any free one."""
    database: str | None = None
    public_url: str | None = None
    bots: Sequence[str] = ()
    watch: bool = False
    uploads: bool = True
    training_seconds: float = 300
    """How long the hard bot may learn each version of the host's games, for each number of players."""
    train_uploads: bool = False
    seeds: Callable[[], int | str] = secret_seed
    bot_pause: float = 0.8
    """Seconds from one action to a bot's reply, so that people can follow."""
    compile_bots: bool = True
    workers: int | None = None
    """How many processes usually run rules. By default, one for each core from two to four."""
    shortest_timer: float = 5
    grace_seconds: float = 10
    """For a seat whose time ran out while its table was not in memory, or waited for its rules."""
    database_seconds: float = 4
    """How long a query may take before the database counts as failing."""
    limits: Limits = field(default_factory=Limits)
