"""All the tiles, powers and bonuses that a game is drawn from."""

from typing import Final

from playtable.games.shapes_and_tiles import bonuses, powers
from playtable.games.shapes_and_tiles.tiles import attacking, growing, moving, producing, reacting, scoring

ROUNDS: Final = 6
POWERS_IN_PLAY: Final = 3

# A seed's draw depends on the order of these, and so do saved games.
TILES: Final = (
    producing.Algebra,
    moving.Aqueduct,
    reacting.Ash,
    growing.Boron,
    producing.Calculus,
    reacting.Captain,
    growing.Carbon,
    reacting.Caves,
    growing.Chicken,
    producing.Combinatorics,
    reacting.Conductor,
    scoring.Duke,
    reacting.Ember,
    growing.Evolution,
    producing.Geometry,
    moving.Highway,
    scoring.Jester,
    producing.Jupiter,
    scoring.King,
    growing.Lion,
    reacting.Maestro,
    growing.Nitrogen,
    moving.Orbit,
    reacting.Phoenix,
    reacting.Plains,
    producing.Pluto,
    scoring.Prince,
    reacting.Queen,
    moving.RedDwarf,
    moving.Road,
    producing.Saturn,
    scoring.SolarArray,
    attacking.Spear,
    attacking.Sword,
    moving.TeleportingCabinet,
    producing.Turbine,
    scoring.Waterfalls,
    growing.Wolf,
    moving.Wormhole,
)
POWERS: Final = (
    powers.Well,
    powers.Garden,
    powers.Quarry,
    powers.Forge,
    powers.Pyre,
    powers.Altar,
    powers.Lever,
)
BONUSES: Final = (
    bonuses.Rows,
    bonuses.Columns,
    bonuses.RuledTiles,
    bonuses.PresencePoints,
    bonuses.PeakPoints,
    bonuses.ChainPoints,
    bonuses.PresenceCircles,
    bonuses.PeakCircles,
    bonuses.ChainCircles,
)
