"""`playtable new`: start a game from a template."""

from __future__ import annotations

import contextlib
import importlib.util
import keyword
import os
import re
import string
import unicodedata
from pathlib import Path
from typing import Annotated, Final

import typer

from playtable.cli.commands.app import app
from playtable.cli.output.terminal import out, plain, say
from playtable.errors import UsageError, quoted, suggest
from playtable.shell import shell_words

TEMPLATES: Final = ("board", "deck", "json")

_FOLDER: Final = Path(__file__).parent.with_name("starters")
_OTHER_NAMES: Final = {"board-game": "board", "cards": "deck", "deck-builder": "deck", "deckbuilder": "deck"}
_LONGEST_NAME: Final = 50


@app.command(short_help="Start a game of your own from a template.")
def new(
    name: Annotated[str, typer.Argument(metavar="NAME", help="The game's name, and the folder to make.")],
    template: Annotated[
        str, typer.Option(metavar="KIND", help="board, deck (cards in a spreadsheet) or json.")
    ] = "board",
) -> None:
    """Make a folder with a game that is ready to play, and its tests. No file is ever replaced."""
    folder = Path(os.path.expanduser(name))
    files = _files_for(os.path.basename(os.path.abspath(folder)), _checked(template))
    _write_new(folder, files)
    rules = next(file for file in files if file.endswith((".py", ".json")) and not file.startswith("test_"))
    say(f"Made {', '.join(files)} in {folder}. To play:")
    for command in (["cd", str(folder)], ["playtable", "serve", rules, "--watch"]):
        if command != ["cd", "."]:
            out.print(plain(f"    {shell_words(*command)}", "cyan"))
    say("README.md says how to test it and balance it.", "dim")


def _checked(template: str) -> str:
    name = template.strip().casefold()
    name = _OTHER_NAMES.get(name, name)
    if name not in TEMPLATES:
        raise UsageError(f"There is no template {quoted(template)}. {suggest(template, TEMPLATES)}")
    return name


def _files_for(name: str, template: str) -> dict[str, str]:
    """Return the new game's files by name.

    Only the name's letters and digits reach the files, so it cannot be taken for code.
    """
    words = re.findall(r"[^\W_]+", re.sub("['\u2019]", "", unicodedata.normalize("NFKC", name)))
    if not words or len(name) > _LONGEST_NAME or not "_".join(["game", *words]).isidentifier():
        raise UsageError(f"{quoted(name)} cannot name a game. Use up to {_LONGEST_NAME} letters and digits.")
    texts = {
        file.name.removesuffix(".template"): file.read_text(encoding="utf-8")
        for file in sorted((_FOLDER / template).glob("*.template"))
    }
    capitalised = [word[0].upper() + word[1:] for word in words]
    module, cls = "_".join(words).lower(), "".join(capitalised)
    if (
        not module.isidentifier()
        or module.startswith("test")
        or module.endswith("_test")
        or _is_taken(module)
    ):
        module = f"game_{module}_rules" if module.endswith("_test") else f"game_{module}"
    used = set(re.findall(r"\w+", re.sub(r'(?s)""".*?"""', "", texts.get("MODULE.py", ""))))
    if not cls.isidentifier() or keyword.iskeyword(cls) or cls in used:
        cls = f"My{cls}"
    fields = {"title": " ".join(capitalised), "name": cls, "module": module}
    return {
        file.replace("MODULE", module): string.Template(text).substitute(fields)
        for file, text in texts.items()
    }


def _is_taken(module: str) -> bool:
    """Return whether a module of this name exists.

    A rules file called random.py would hide the real module from whatever runs in its folder.
    """
    if module == "conftest":
        return True
    spec = importlib.util.find_spec(module)
    return spec is not None and spec.origin is not None and Path(spec.origin).parent != Path.cwd()


def _write_new(folder: Path, files: dict[str, str]) -> None:
    """Write all of them or none."""
    if present := [name for name in files if os.path.lexists(folder / name)]:
        raise UsageError(
            f"{folder} already has {', '.join(present)}. Nothing was changed. Name another folder."
        )
    written = []
    try:
        folder.mkdir(parents=True, exist_ok=True)
        for name, text in files.items():
            with (folder / name).open("x", encoding="utf-8") as stream:
                written.append(folder / name)
                stream.write(text)
    except OSError as error:
        for path in written:
            with contextlib.suppress(OSError):
                path.unlink()
        cause = "it is a file" if folder.is_file() else error.strerror
        raise UsageError(f"Cannot write in {folder}: {cause}.") from None
