"""`playtable print`: a print-and-play PDF."""

import os
from collections import Counter
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from playtable.cli import components as shared
from playtable.cli.commands.app import app
from playtable.cli.commands.options import Players, Settings
from playtable.cli.files import read_bytes, require_writable, write_bytes
from playtable.cli.output.terminal import counted, say
from playtable.errors import UsageError

if TYPE_CHECKING:
    from playtable.engine.components import Components


@app.command("print", short_help="Make a PDF of cards, tokens, boards and rules to cut out.")
def print_(
    game: shared.GameOrSheet,
    out: Annotated[str, typer.Option("--out", metavar="FILE.pdf", help="Where to write.")],
    paper: Annotated[str, typer.Option(metavar="NAME", help="a4 or letter.")] = "a4",
    size: shared.CardSize = None,
    bleed: Annotated[bool, typer.Option("--bleed", help="Colour 1/8 inch beyond each cut.")] = False,
    backs: Annotated[bool, typer.Option(help="Follow each page of cards with their backs.")] = True,
    changed_since: Annotated[
        str | None,
        typer.Option(metavar="OLD", help="Print only what differs from an earlier PDF, sheet or game."),
    ] = None,
    players: Players = None,
    settings: Settings = None,
    tab: shared.Tab = None,
    encoding: shared.Encoding = None,
) -> None:
    """Write print-and-play sheets for a game, or for a spreadsheet that has no rules yet."""
    from playtable.printing import pdf
    from playtable.printing.imposition import PAPERS

    path = Path(os.path.expanduser(out))
    if path.suffix.lower() != ".pdf":
        raise UsageError(f"--out must name a .pdf file, not {path}.")
    require_writable(path)
    _require_own(path)
    manner = pdf.Manner(
        PAPERS[shared.one_of(paper, PAPERS, "--paper")], shared.size_named(size), bleed, backs
    )
    found = shared.find_components(game, players, settings, tab, encoding)
    earlier: Counter[str] | None = None
    if changed_since is not None and changed_since.lower().endswith(".pdf"):
        earlier = pdf.contents_of_pdf(read_bytes(Path(os.path.expanduser(changed_since))))
        if earlier is None:
            raise UsageError(
                f"{changed_since} was not made by `playtable print`. Name the old sheet or game."
            )
    elif changed_since is not None:
        if shared.is_sheet(changed_since) and not shared.is_sheet(game):
            old = _with_old_sheet(game, players, settings, changed_since)
        else:
            old = shared.find_components(changed_since, players, settings, tab, encoding)
        # A copy that was put aside has another name, and may be far from its pictures.
        is_copy = shared.is_sheet(changed_since)
        earlier = pdf.contents_of(
            replace(old, title=found.title, folder=found.folder) if is_copy else old, manner
        )
    printed = pdf.print_components(found, manner, earlier)
    if printed.data is None:
        say(f"Nothing needs printing since {changed_since}, so {path} was not written.")
    else:
        _require_own(path)
        write_bytes(path, printed.data)
        say(f"Wrote {path}. {'. '.join(pdf.listed(printed.artwork) + ['The rules'] * printed.has_rules)}.")
        sides = ", on both sides, flipped on the long edge" if backs and printed.artwork.decks else ""
        say(f"Print it at 100%{sides}.")
    if printed.retired:
        say(f"Take {counted(printed.retired, 'old card or piece', 'old cards or pieces')} out of the box.")


def _require_own(path: Path) -> None:
    from playtable.printing.pdf import contents_of_pdf

    if path.is_file() and path.stat().st_size and contents_of_pdf(read_bytes(path)) is None:
        raise UsageError(
            f"{path} exists, and `playtable print` did not write it, so it is kept. Name another file."
        )


def _with_old_sheet(game: str, players: int | None, settings: list[str] | None, old: str) -> "Components":
    """Return a game's components with an old file in place of whichever of its sheets that file fits."""
    from playtable.engine.loading.find_game import find_source
    from playtable.engine.loading.options import options_of

    names = [name for name, option in options_of(find_source(game).cls).items() if option.is_sheet]
    fitting, refusal = {}, UsageError(f"{game} reads no sheet. Give --changed-since an old PDF or game.")
    for name in names:
        others = [each for each in settings or () if each.partition("=")[0].partition(".")[0] != name]
        try:
            fitting[name] = shared.find_components(game, players, [*others, f"{name}={old}"], None, None)
        except UsageError as error:
            refusal = error
    likely = [name for name in fitting if name in Path(old).stem.lower()] or list(fitting)
    if len(likely) > 1:
        raise UsageError(f"{old} could be the old {' or '.join(likely)}. Put that word in the file's name.")
    if not likely:
        raise refusal
    return fitting[likely[0]]
