"""The bundled games' layouts in the manual. `python -m tests.rl.manual` writes them afresh."""

from pathlib import Path

from playtable import rl
from playtable.games import BUNDLED

PAGE = Path(__file__).parents[2] / "docs" / "observations.md"
HEADING = "## The bundled games\n"


def section(observer):
    game = observer._loaded
    facts = f"{observer.size:,} numbers and {game.action_count:,} actions, with {game.players} players."
    return f"### {game.title}\n\n{facts}\n\n{observer}\n"


if __name__ == "__main__":
    prose = PAGE.read_text(encoding="utf-8").partition(HEADING)[0]
    sections = [section(rl.observer(name)) for name in BUNDLED]
    PAGE.write_text("\n".join([prose + HEADING, *sections]), encoding="utf-8")
