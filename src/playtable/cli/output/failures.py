"""Turning what goes wrong into a short message and an exit status."""

from __future__ import annotations

import contextlib
import errno
import os
import sys
import warnings
from collections.abc import Iterator
from typing import Any

from playtable.cli.output.terminal import err, plain, tolerate_any_encoding, warn
from playtable.cli.records import keep_record
from playtable.errors import (
    BotFault,
    CheckpointWarning,
    FallbackWarning,
    PlaytableError,
    RulesFault,
    UsageError,
)
from playtable.shell import shell_words


@contextlib.contextmanager
def explained() -> Iterator[None]:
    """Run a command, turning each of Playtable's errors into a message and an exit status."""
    tolerate_any_encoding()
    try:
        with _plain_warnings():
            try:
                yield
            finally:
                if sys.stdout is not None:
                    sys.stdout.flush()
    except RulesFault as fault:
        show_fault(fault)
        if fault.record is not None:
            _save_fault(fault.record, "The rules failed", "to see it fail again")
        sys.exit(1)
    except BotFault as fault:
        if trace := vars(fault).get("_traceback"):
            err.print(plain(trace))
        warn(fault, "red")
        if fault.record is not None:
            _save_fault(fault.record, "The bot failed", "to see the position")
        sys.exit(1)
    except PlaytableError as error:
        warn(error, "red")
        sys.exit(2 if isinstance(error, UsageError) else 1)
    except OSError as error:
        if error.errno not in (errno.EPIPE, errno.ENOSPC):
            raise
        # Otherwise Python would try to write the rest as it exits, and complain.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        if error.errno == errno.ENOSPC:
            warn(f"Cannot write the output: {error.strerror}.", "red")
        sys.exit(1)


def show_fault(fault: RulesFault) -> None:
    """Print a fault with the author's own lines of its traceback."""
    from playtable.engine import format_fault

    err.print(plain(format_fault(fault)))


def _save_fault(record: dict[str, Any], failure: str, purpose: str) -> None:
    try:
        path = keep_record("playtable-fault", record)
    except UsageError as error:
        warn(f"\n{failure}, and the game could not be saved. {error}", "red")
    else:
        warn(f"\n{failure}. The game is saved in {path}; {purpose}:", "red")
        err.print(plain(f"    playtable replay {shell_words(path)}"))


@contextlib.contextmanager
def _plain_warnings() -> Iterator[None]:
    with warnings.catch_warnings():
        usual = warnings.showwarning
        shown: set[str] = set()

        def show(message: Warning | str, category: type[Warning], *rest: Any, **named: Any) -> None:
            if not issubclass(category, FallbackWarning | CheckpointWarning):
                usual(message, category, *rest, **named)
            elif str(message) not in shown:
                shown.add(str(message))
                warn(message, "yellow")

        warnings.showwarning = show
        warnings.simplefilter("always", FallbackWarning)
        yield
