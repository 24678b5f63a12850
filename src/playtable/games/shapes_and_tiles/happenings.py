"""The typed events that the picture animates: where each new shape came from."""

from __future__ import annotations

from playtable.games.shapes_and_tiles.cards import Card
from playtable.games.shapes_and_tiles.shapes import Shape
from playtable.rules import Event, Seat


class Placed(Event):
    says = "{seat} places a {shape.kind} on {tile}."
    seat: Seat
    shape: Shape
    tile: Card


class Trumped(Placed):
    says = "{seat} trumps a {weaker.words} on {tile} with a {shape.kind}."
    weaker: Shape


class Received(Placed):
    says = "{source}: {seat} receives a {shape.kind} on {tile}."
    source: Card


class Used(Event):
    says = "{seat} uses {card}."
    seat: Seat
    card: Card
