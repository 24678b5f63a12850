"""Building a position of Heist in a few words, and reading one."""

import re

import playtable
from playtable.games.heist.building import Circuit
from playtable.games.heist.cards import Role, Tile
from playtable.games.heist.events import EVENTS
from playtable.games.heist.loot import LOOT
from playtable.games.heist.plan import BEGINNER_WALLS, PLAN
from playtable.games.heist.rooms import TILES
from playtable.games.heist.tools import TOOLS

at = PLAN.named


def key(card):
    return card.name.lower().replace(" ", "-")


CARDS = {key(card): card for card in (*TOOLS, *LOOT, *EVENTS)}


def unshuffled(burglars=2):
    """The `chance` outcomes that leave every pile of the set-up in its printed order."""
    loot, events = (13, 26) if burglars > 1 else (11, 22)
    return [list(range(size)) for size in (3, 42, 16, 16, 16, 13, loot, events, 16, 16, 16)]


def scene(
    *places,
    crew="hacker scout",
    players=None,
    rooms=None,
    hidden=None,
    guards="",
    patrols=None,
    carrying=None,
    lying=None,
    stealth=(),
    actions=4,
    alarms="",
    tokens=None,
    dice=None,
    marked="",
    opened=(),
    events="",
    tools="",
    loot="",
    rolls=(),
    then=None,
    **options,
):
    """The first burglar's turn, with the crew in `places`. Those with no place are outside.

    A burglar named without a side has no ability. Rooms not in `rooms` or `hidden` are revealed, have no
    effect and are numbered 1. `guards` is written "1:B1>D3 s2, 2:A1>A2 s3". Unless named there, floor 1
    has a guard in its far corner, as has any floor with a burglar on it. Decks are listed from the top.
    """
    names = crew.split()
    sides = [name if name[-2:] in ("-a", "-b") else f"{name}-b" for name in names]

    def arrange(game):
        _lay_rooms(game, rooms or {}, hidden or {})
        for name, burglar in zip(names, game.crew, strict=True):
            burglar.position = None
            if name not in sides:
                burglar.role = Role()
        for burglar, place in zip(game.crew, places, strict=False):
            burglar.position = at(place)
        for burglar, level in zip(game.crew, stealth, strict=False):
            burglar.stealth = level
        game.this_turn.actions = actions
        for place, items in (carrying or {}).items():
            game.crew[place].items += [_take(game, item) for item in items.split()]
        for item, room in (lying or {}).items():
            game.lay(_take(game, item), at(room))
        for deck, cards in ((game.events.cards, events), (game.tools.cards, tools), (game.loot, loot)):
            for card in reversed(cards.split()):
                deck.play(CARDS[card], deck, on_top=True)
        for circuit, count in (tokens or {}).items():
            game.building.hack_tokens[Circuit[circuit.upper()]] = count
        for floor, count in (dice or {}).items():
            game.safes[floor - 1].dice = count
        for floor in opened:
            game.safes[floor - 1].is_open = True
        game.building.marked = PLAN.select(map(at, marked.split()))
        game.building.alarms = PLAN.select(map(at, alarms.split()))
        _post_guards(game, guards, patrols or {})
        if then is not None:
            then(game)

    game = playtable.load(
        "heist", players=players or len(names), options={"crew": sides, **options}, engine="interpreted"
    )
    state = game.start(seed=1, chance=[*unshuffled(len(names)), *rolls], arrange=arrange)
    state.apply("room 1:B1")
    return state


def _take(game, item):
    (game.tools.cards if CARDS[item] in TOOLS else game.loot).play(CARDS[item])
    return CARDS[item]


def _lay_rooms(game, revealed, hidden):
    spare, chosen = list(TILES), {}
    for room, name in {**revealed, **hidden}.items():
        if name.isdigit():
            chosen[at(room)] = Tile(int(name))
        else:
            chosen[at(room)] = next(tile for tile in spare if str(tile).startswith(name))
            spare.remove(chosen[at(room)])
    building = game.building = type(game.building)()
    for first, second in BEGINNER_WALLS:
        building.walls.add(first, second)
    building.hidden = PLAN.select(map(at, hidden))
    for safe in game.safes:
        safe.room = None
    for pile in game._tiles:
        pile.give_all()
    for room in PLAN.cells:
        if room in building.hidden:
            game._tiles[room.z].add(chosen[room])
        else:
            game._tiles[room.z].add(spare.pop() if chosen.get(room) not in TILES else chosen[room])
            building.rooms[room] = chosen.get(room, Tile(1))
            building.rooms[room].on_reveal(game, room)
    for room in building.hidden:
        above = PLAN.find(room.x, room.y, room.z + 1)
        if chosen[room].name == "Stairs" and above is not None and above not in building.hidden:
            building.stairs = building.stairs.plus(room)


def _post_guards(game, written, patrols):
    posts = {int(floor): rest for floor, *rest in re.findall(r"(\d):(\w\d)>(\w\d)(?: s(\d))?", written)}
    for floor in {1, *(burglar.room.z + 1 for burglar in game.inside())}:
        posts.setdefault(floor, ("D4", "A4", ""))
    for floor, guard in enumerate(game.guards, 1):
        deck = guard.patrol
        deck.discards.give_all(deck.cards)
        if floor in patrols:
            deck.cards.give_all(deck.discards)
            for room in patrols[floor].split():
                deck.discards.play(at(f"{floor}:{room}"), deck.cards)
        if floor in posts:
            room, destination, speed = posts[floor]
            guard.position = at(f"{floor}:{room}")
            guard.speed = int(speed or guard.speed)
            guard.head_for(game, at(f"{floor}:{destination}"))
            guard.update_destination(game)


def play(state, actions):
    """Play actions that are separated by commas, and give the rules object afterwards."""
    for action in actions.split(", "):
        state.apply(action)
    return state.rules


def legal(state, word=""):
    """The legal actions, or what follows a word in those that begin with it."""
    actions = sorted(str(action) for action in state.legal_actions())
    return [action.removeprefix(word).strip() for action in actions if f"{action} ".startswith(word)]


def steps(state, floor=1):
    """The rooms that a floor's guard has stepped into."""
    log = "\n".join(entry.get("text", "") for entry in state.log())
    return " ".join(re.findall(rf"guard steps into {floor}:(\w\d)", log))


def drawn_events(state):
    return [key(event) for event in state.rules.events.discards]


def guard(game, floor=1):
    """As "B1>D3 s2", or None while it sleeps."""
    it = game.guards[floor - 1]
    return f"{it.room.name[2:]}>{it.destination.name[2:]} s{it.speed}" if it.is_awake else None


def places(game):
    return [burglar.position and burglar.position.name for burglar in game.crew]


def stealth(game):
    return [burglar.stealth for burglar in game.crew]


def items(game, place=0):
    return [key(item) for item in game.crew[place].items]


def lying(game):
    return [(key(each.item), each.room.name) for each in game.building.lying]


def alarms(game):
    return str(game.building.alarms)


def tokens(game):
    return list(game.building.hack_tokens.values())


def actions(game):
    return game.this_turn.actions


def is_hidden(game, room):
    return at(room) in game.building.hidden


def safe_needing_a_five(floor=1):
    """Arguments for `scene`: a safe in B2 with one die, whose only unmarked room is a 5."""
    return {
        "rooms": {f"{floor}:B2": "Safe", f"{floor}:D2": "5"},
        "marked": " ".join(f"{floor}:{room}" for room in ("A2", "C2", "B1", "B3", "B4")),
        "dice": {floor: 1},
    }
