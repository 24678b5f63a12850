"""A game in several files: rules, a module beside them, a sheet and other data."""

FILES = {
    "shop.py": """
import json
from collections.abc import Sequence
from pathlib import Path

from playtable.rules import Game, Sheet, move
from shop_parts import TAX, Ware

WARES = Sheet("wares.csv", Ware)


class Shop(Game):
    def __init__(self, wares: Sequence[Ware] = WARES) -> None:
        self.wares = wares
        self.bonus = json.loads((Path(__file__).parent / "data" / "bonus.json").read_text())

    @move(legal=lambda game: game.wares)
    def buy(self, ware: Ware) -> None:
        self.finish(scores=[ware.points + self.bonus - TAX, self.roll()])
""",
    "shop_parts.py": """
import enum
from dataclasses import dataclass

TAX = 1


class Kind(enum.Enum):
    FOOD = 1
    CLOTH = 2


@dataclass(frozen=True)
class Ware:
    name: str
    points: int
    kind: Kind = Kind.FOOD
""",
    "wares.csv": "name,points,kind\nSalt,2,\nSt. Anne's Silk,5,cloth\n",
    "data/bonus.json": "1",
}


def write_shop(folder):
    for name, text in FILES.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, encoding="utf-8")
    return folder / "shop.py"


def edit(path, old, new):
    text = path.read_text(encoding="utf-8")
    assert old in text
    path.write_text(text.replace(old, new), encoding="utf-8")
