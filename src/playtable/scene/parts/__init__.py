"""The parts of the automatic table, for any drawing: cards, piles, tokens, player boards, tracks and maps.

Each takes plain values and returns a widget or a shape, whose `click`, `label` and `key` are yours to set.
"""

from playtable.scene.parts.boards import Place, board_map, terrain_key
from playtable.scene.parts.cards import card, card_tag, playing_card
from playtable.scene.parts.networks import network
from playtable.scene.parts.pieces import counter, meeple, plate
from playtable.scene.parts.piles import fan, market, mat, stack, trick
from playtable.scene.parts.players import player_board, roster
from playtable.scene.parts.spaces import action_space, score_box, score_sheet
from playtable.scene.parts.tiles import HEX_STEPS, tile, tile_map
from playtable.scene.parts.tokens import badge, die, figure, goods_icon, seat_icon, token, verdict
from playtable.scene.parts.tracks import lanes, race_track, track

__all__ = [
    "HEX_STEPS",
    "Place",
    "action_space",
    "badge",
    "board_map",
    "card",
    "card_tag",
    "counter",
    "die",
    "fan",
    "figure",
    "goods_icon",
    "lanes",
    "market",
    "mat",
    "meeple",
    "network",
    "plate",
    "player_board",
    "playing_card",
    "race_track",
    "roster",
    "score_box",
    "score_sheet",
    "seat_icon",
    "stack",
    "terrain_key",
    "tile",
    "tile_map",
    "token",
    "track",
    "trick",
    "verdict",
]
