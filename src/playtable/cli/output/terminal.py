"""The two output streams, on which other people's text stays text."""

from __future__ import annotations

import io
import re
import sys
from collections.abc import Sequence
from typing import TypeAlias

from rich.console import Console
from rich.table import Table
from rich.text import Text

Row: TypeAlias = Sequence[Text | str]

_CONTROLS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")

# With markup off, styles come only from `Text`. Soft wrapping leaves boards, paths and JSON whole.
out = Console(markup=False, emoji=False, highlight=False, soft_wrap=True)
err = Console(markup=False, emoji=False, highlight=False, soft_wrap=True, stderr=True)


def tolerate_any_encoding() -> None:
    """Show a character that the terminal lacks as `?`, instead of failing."""
    for stream in (sys.stdin, sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")


def is_conversation() -> bool:
    """Whether a person is both typing and watching."""
    return all(stream is not None and stream.isatty() for stream in (sys.stdin, sys.stdout))


def plain(text: object, style: str = "") -> Text:
    """Text whose control characters are spelled out, so that it cannot drive the terminal."""
    return Text(_CONTROLS.sub(lambda found: f"\\x{ord(found[0]):02x}", str(text)), style=style)


def say(text: object = "", style: str = "", *, to: Console = out) -> None:
    """Print prose, broken between words if a person is watching."""
    content = text if isinstance(text, Text) else plain(text, style)
    for line in content.split(allow_blank=True):
        if to.is_terminal and line.cell_len > to.width:
            indent = len(line) - len(line.plain.lstrip())
            for part in line[indent:].wrap(to, max(10, to.width - indent), overflow="fold"):
                part.rstrip()
                to.print(Text(" " * indent) + part)
        else:
            to.print(line)


def warn(text: object, style: str = "") -> None:
    """Print prose to standard error."""
    say(text, style, to=err)


def show_table(sections: Sequence[tuple[Row, Sequence[Row]]], *, figures: bool = False) -> None:
    """Blocks of a heading and its rows, in shared columns. What does not fit wraps, and is never cut."""
    table = Table(box=None, show_header=False, pad_edge=False)
    for place in range(len(sections[0][0])):
        table.add_column(justify="right" if figures and place else "left", overflow="fold")
    for heading, rows in sections:
        table.add_row()
        table.add_row(*heading, style="bold")
        for row in rows:
            table.add_row(*row)
    columns = table.columns
    for column in columns[1:] if figures else columns[:-1]:
        column.no_wrap = True
    for line in out.render_lines(table, pad=False):
        text = Text.assemble(*((part.text, part.style or "") for part in line))
        text.rstrip()
        out.print(text)


def counted(count: int, noun: str, plural: str = "") -> str:
    """Write a count with its noun, such as "1,200 games"."""
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"
