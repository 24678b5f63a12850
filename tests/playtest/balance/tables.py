"""Finished tables, in the form that the server hands over."""

from playtable.engine.loading.rules_version import digest_of


def table_of(game, winner=0, actions=4, rating=None, comment="", kinds=("person", "person"), **changes):
    returns = [1 if seat == winner else -1 for seat in range(len(kinds))]
    table = {
        "game": game.name,
        "rules_version": digest_of(game),
        "edited": False,
        "finished": 86_400.0,
        "seats": [{"kind": kind} for kind in kinds],
        "result": {"outcome": "win", "winners": [winner], "scores": None, "returns": returns},
        "record": {"options": changes.pop("options", game.options), "actions": [[0, "go"]] * actions},
        "feedback": [{"seat": 1, "rating": rating, "comment": comment}] if rating or comment else [],
    }
    return table | changes
