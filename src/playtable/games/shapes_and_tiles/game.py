"""The course of a game: its set-up, its rounds and a player's turn."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import ClassVar, Final, TypeVar

from playtable.games.shapes_and_tiles import box, display, options
from playtable.games.shapes_and_tiles.board import GRID, Mark, Site
from playtable.games.shapes_and_tiles.bonuses import Bonus
from playtable.games.shapes_and_tiles.box import POWERS_IN_PLAY, ROUNDS
from playtable.games.shapes_and_tiles.happenings import Placed, Trumped, Used
from playtable.games.shapes_and_tiles.players import Grave, PowerNumber, Side
from playtable.games.shapes_and_tiles.powers import Power
from playtable.games.shapes_and_tiles.shapes import (
    CIRCLE,
    COLOURS,
    RED,
    SQUARE,
    TRIANGLE,
    Kind,
    Shape,
    opponent,
)
from playtable.games.shapes_and_tiles.table import Table
from playtable.games.shapes_and_tiles.tiles.base import Tile
from playtable.rules import Cell, Phase, Seat, Turn, counter, move, running_score, tile_name

T = TypeVar("T")

CONVERSIONS: Final = ((CIRCLE, SQUARE), (SQUARE, CIRCLE), (SQUARE, TRIANGLE), (TRIANGLE, SQUARE))


def price(old: Kind, new: Kind) -> int:
    """How many shapes a conversion takes from the bank."""
    return 3 if new > old else 1


class ShapesAndTiles(Table):
    """Put circles, squares and triangles on nine tiles, each with rules of its own.

    The higher score wins. The game ends after round 6, or after any round that leaves every tile with a
    ruler. Game design by adoliner1.

    A round opens with the **Start** effects, and each player adds a circle, a square and a triangle to their
    bank. Turns alternate until both have passed. Then come the **End** effects and the round's bonus, and
    after the last round the **Final** effects. Whoever passed first begins the next round.

    On your turn, convert as often as you like: 3 circles to a square, 3 squares to a triangle, or one shape
    to the next weaker kind. Then do one thing: place a shape from your bank on an empty slot, trump, use a
    tile, use one of your three powers, or pass for the rest of the round.

    - **Trump**: put a shape in the slot of a weaker one, of either player.
    - **Bury**: the owner of a trumped shape may put it on one of their three powers, which is how those fill.
    - **Strength**: 1 for a circle, 2 for a square, 3 for a triangle.
    - **Power**: the total strength of your shapes on a tile. A tile marked Power 5 is ruled by whoever has
      more power on it, and at least 5.
    - **Count**: how many shapes you have on a tile. A tile marked Count 2 is ruled by whoever has more shapes
      on it, and at least 2.
    - **Ruler**: whoever leads on a tile, and has at least the count or power in its heading.
    - **Peak**: your greatest power on any one tile.
    - **Present**: you have a shape on the tile.
    - **Presence**: the number of tiles on which you have a shape.
    - **Adjacent**: sharing a side.
    - **Chain**: the number of tiles on the longest path through adjacent tiles that you rule.
    - **Produce**: add a new shape to your bank.
    - **Receive**: get a new shape on a tile, if it has an empty slot.
    - **Burn**: remove a shape from the game.
    - **Pay**: burn one of your shapes on the tile that you use.
    - **Once**: the effect puts its tile or power on cooldown.
    - **Cooldown**: nobody can use it until the next round.

    A bare number such as +3 is points.
    """

    title = "Shapes and Tiles"

    tile_classes: ClassVar[Sequence[type[Tile]]] = box.TILES
    power_classes: ClassVar[Sequence[type[Power]]] = box.POWERS
    bonus_classes: ClassVar[Sequence[type[Bonus]]] = box.BONUSES

    def __init__(
        self,
        tiles: options.TileNames = None,
        powers: options.PowerNames = None,
        bonuses: options.BonusNames = None,
        turn_limit: options.TurnLimit = 50,
        numbers: options.VariedNumbers = None,
    ) -> None:
        super().__init__()
        classes = [*self.tile_classes, *self.power_classes, *self.bonus_classes]
        numbers = options.checked_numbers({} if numbers is None else numbers, classes)
        self.turn_limit = turn_limit
        self._all_tiles: list[Tile] = options.made(self.tile_classes, numbers)
        self._all_powers: list[Power] = options.made(self.power_classes, numbers)
        self._all_bonuses: list[Bonus] = options.made(self.bonus_classes, numbers)
        self._named_tiles: list[Tile] = options.named("tiles", tiles, GRID.size, self._all_tiles)
        self._named_powers: list[Power] = options.named("powers", powers, POWERS_IN_PLAY, self._all_powers)
        self._named_bonuses: list[Bonus] = options.named("bonuses", bonuses, ROUNDS, self._all_bonuses)
        self.first_to_pass: Seat = RED

    def setup(self) -> None:
        tiles = self._named_tiles or self.draw(self._all_tiles, GRID.size)
        powers = self._named_powers or self.draw(self._all_powers, POWERS_IN_PLAY)
        self.bonuses = self._named_bonuses or self.draw(self._all_bonuses, ROUNDS)
        self.board.sites = [Site(tiles[position.index], position) for position in GRID.cells]
        for side in self.sides:
            side.graveyard = [Grave(power) for power in powers]

    def draw(self, cards: list[T], count: int) -> list[T]:
        deck = cards.copy()
        self.shuffle(deck)
        return deck[:count]

    # A round

    def start_round(self) -> None:
        self.round += 1
        self.first_player = self.first_to_pass
        self.log(f"Round {self.round} begins. The first player is {COLOURS[self.first_player]}.")
        for site in self.board.sites:
            site.ready = True
        for side in self.sides:
            side.passed = False
            side.turns = 0
            for grave in side.graveyard:
                grave.ready = True

        for site in self.board.sites:
            site.tile.at_start(self, site)
        for seat in self.player_order:
            for grave in self.sides[seat].graveyard:
                grave.power.at_start(self, grave, seat)

        for side in self.sides:
            for kind in Kind:
                side.bank[kind] += 1
        self.log("Income: each player produces a circle, a square and a triangle.")

    def first_to_move(self) -> Seat:
        return self.first_player

    def next_to_move(self) -> Seat:
        other = opponent(self.turn_owner)
        return self.turn_owner if self.sides[other].passed else other

    def count_turn(self) -> None:
        self.mover.turns += 1

    def both_have_passed(self) -> bool:
        return all(side.passed for side in self.sides)

    def end_round(self) -> None:
        bonus = self.bonuses[self.round - 1]
        self.log(f"Round {self.round} ends. Its bonus is {bonus}.")
        for site in self.board.sites:
            site.tile.at_end(self, site)
        for seat in self.player_order:
            bonus.award(self, seat)
        if self.round == ROUNDS or all(site.ruler is not None for site in self.board.sites):
            self.end_game()

    def end_game(self) -> None:
        self.log(
            f"{'That was the last round' if self.round == ROUNDS else 'Every tile is ruled'}. Final effects:"
        )
        for site in self.board.sites:
            if site.ruler is not None:
                self.score(site.tile, site.ruler, site.tile.final_score(site))
        self.finish(scores=[side.score for side in self.sides])

    # What the player on turn may do

    @property
    def mover(self) -> Side:
        return self.sides[self.current]

    @property
    def must_pass(self) -> bool:
        return self.mover.turns >= self.turn_limit

    def can_spend(self, kind: Kind, count: int = 1) -> bool:
        return self.mover.bank[kind] >= count and not self.must_pass

    def conversions(self) -> Iterator[tuple[Kind, Kind]]:
        for old, new in CONVERSIONS:
            if self.can_spend(old, price(old, new)):
                yield old, new

    def placements(self) -> Iterator[tuple[Kind, Cell]]:
        for kind in Kind:
            if self.can_spend(kind):
                for site in self.board.sites:
                    if site.has_room and site.tile.allows(kind):
                        yield kind, site.position

    def trumps(self) -> Iterator[tuple[Kind, Cell, Shape]]:
        for kind in (SQUARE, TRIANGLE):
            if self.can_spend(kind):
                for site in self.board.sites:
                    if site.filled > 0 and site.tile.allows(kind):
                        for owner in self.seats:
                            for weaker in (CIRCLE, SQUARE):
                                if weaker < kind and site.count(owner, weaker) > 0:
                                    yield kind, site.position, Shape(owner, weaker)

    def usable_tiles(self) -> Iterator[Cell]:
        if not self.must_pass:
            for site in self.board.sites:
                if site.tile.can_use(self, site, self.current):
                    yield site.position

    def usable_powers(self) -> Iterator[PowerNumber]:
        if not self.must_pass:
            for number, grave in enumerate(self.mover.graveyard, 1):
                if grave.power.can_use(self, grave, self.current):
                    yield number

    # The moves

    def _conversion_sentence(self, old: Kind, new: Kind) -> str:
        return f"{{player}} converts {old.counted(price(old, new))} to a {new}"

    @move(legal=conversions, free=True, says=_conversion_sentence)
    def convert(self, old: Kind, new: Kind) -> None:
        self.mover.bank[old] -= price(old, new)
        self.mover.bank[new] += 1

    @move(legal=placements, says=lambda game, kind, at: f"{{player}} places a {kind} on {game.board[at]}")
    def place(self, kind: Kind, position: Cell) -> None:
        site = self.board[position]
        self.mover.bank[kind] -= 1
        placed = site.add(Shape(self.current, kind))
        self.log(Placed(self.current, placed.shape, site.tile))
        self.resolve_placement(placed)

    def _trump_sentence(self, kind: Kind, position: Cell, weaker: Shape) -> str:
        return f"{{player}} trumps a {weaker.words} on {self.board[position]} with a {kind}"

    @move(legal=trumps, says=_trump_sentence)
    def trump(self, kind: Kind, position: Cell, weaker: Shape) -> None:
        site = self.board[position]
        self.mover.bank[kind] -= 1
        placed = Mark(site, site.first(weaker).slot, Shape(self.current, kind))
        site.put(placed.slot, placed.shape)
        self.log(Trumped(self.current, placed.shape, site.tile, weaker))
        self.offer_burial(weaker)
        self.resolve_placement(placed)

    def offer_burial(self, shape: Shape) -> None:
        side = self.sides[shape.owner]
        burial = self.may_choose(shape.owner, f"Trumped: bury your {shape.kind}?", side.burials(shape.kind))
        if burial is not None:
            side.bury(shape.kind, burial)
            self.log(
                f"{COLOURS[shape.owner].title()} buries it on {side.grave(burial.number).power}"
                f"{', in place of a circle' if burial.replacing else ''}."
            )

    def resolve_placement(self, placed: Mark) -> None:
        for here in self.board.sites:
            here.tile.after_place(self, here, placed)

    @move(legal=usable_tiles, says=lambda game, at: f"{{player}} uses {game.board[at]}")
    def use(self, position: Cell) -> None:
        site = self.board[position]
        self.log(Used(self.current, site.tile))
        site.tile.use(self, site, self.current)

    @move(legal=usable_powers, says=lambda game, number: f"{{player}} uses {game.mover.grave(number).power}")
    def power(self, number: PowerNumber) -> None:
        grave = self.mover.grave(number)
        self.log(Used(self.current, grave.power))
        grave.power.use(self, grave, self.current)

    @move
    def pass_(self) -> None:
        if not self.sides[opponent(self.current)].passed:
            self.first_to_pass = self.current
        self.mover.passed = True

    phases = (
        Phase("start", start=True, on_begin=start_round, next="turns"),
        Phase(
            "turns",
            moves=(convert, place, trump, use, power, pass_),
            turn=Turn(first_seat=first_to_move, next_seat=next_to_move, on_end=count_turn),
            end_if=both_have_passed,
            next="end",
        ),
        Phase("end", on_begin=end_round, next="start"),
    )

    # For people

    def describe(self, seat: Seat | None) -> str:
        return display.describe(self)

    # For the balance report

    @running_score
    def points_so_far(self, seat: Seat) -> int:
        return self.sides[seat].score

    @tile_name
    def tile_on(self, position: Cell) -> str:
        return str(self.board[position])

    @counter
    def rounds_played(self) -> int:
        return self.round

    @counter
    def tiles_ruled(self, seat: Seat) -> dict[str, bool]:
        """Whether a player rules each tile at the end."""
        return {str(site): site.ruler == seat for site in self.board.sites}

    @counter
    def points_by_source(self, seat: Seat) -> dict[str, int]:
        """The points that each tile, power and bonus in the game gave a player."""
        tiles = [site.tile for site in self.board.sites]
        powers = [grave.power for grave in self.sides[seat].graveyard]
        return {str(card): self.points_from(card, seat) for card in (*tiles, *powers, *self.bonuses)}
