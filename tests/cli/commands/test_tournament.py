"""`playtable tournament`."""

import json
from pathlib import Path

TALKER = """
class Talker:
    def choose(self, state, seat):
        print("thinking")
        return state.legal_actions(seat)[0]
"""


def test_the_standings_show_ratings_and_what_the_games_cannot_tell(command):
    run = command(
        "tournament", "tic-tac-toe", "--bots", "random,mcts:1,mcts:2", "--games", "2", "--seed", "1"
    )
    assert run.status == 0
    for text in ("6 games", "95% interval", "Score against", "These games do not tell"):
        assert text in run.out


def test_what_a_bot_prints_stays_out_of_the_json(command):
    Path("Talker.py").write_text(TALKER)
    flags = "--games", "3", "--workers", "1", "--json", "--out", "standings.json"
    run = command("tournament", "tic-tac-toe", "--bots", "random,Talker.py", *flags)
    standings = json.loads(run.out)
    assert standings == json.loads(Path("standings.json").read_text())
    assert standings["games"] == 4
    assert {bot["name"] for bot in standings["bots"]} == {"random", "Talker.py:Talker"}
