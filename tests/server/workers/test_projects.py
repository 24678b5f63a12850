"""Which game a stored table is of, and which files a visitor's options may reach."""

import pytest

import playtable
from playtable.engine.records.history import Opening
from playtable.server.results import finished_tables
from playtable.server.workers import caps, visitor_options
from playtable.server.workers.describing import describe
from playtable.server.workers.loading import load_rules
from tests.server.serving import Server

DUEL = """
from playtable.rules import Game, move

class Duel(Game):
    def __init__(self) -> None:
        self.total = 0

    @move
    def add(self) -> None:
        self.total += 1
        if self.total >= GOAL:
            self.finish(winner=self.current)
"""


def project(folder, goal):
    folder.mkdir()
    (folder / "game.py").write_text(DUEL.replace("GOAL", str(goal)))
    return folder / "game.py"


def test_projects_with_a_game_of_one_name_keep_their_own_tables_even_after_a_move(tmp_path):
    short, long = project(tmp_path / "short", 1), project(tmp_path / "long", 3)
    with Server(tmp_path, short, long) as server:
        ann, database = server.visitor(), server.settings["database"]
        finished, live = (ann.open(key, seats=["person", "person"]) for key in ("duel", "duel-2"))
        for table in (finished, live):
            ann.connect(table).move()
        server.stop()

        server.settings["games"] = [str(long)]
        server.start()
        assert [table["url"] in ann.http.get("/").text for table in (finished, live)] == [False, True]
        assert "another project" in ann.http.get(finished["url"]).text
        assert ann.connect(live).frame["step"] == 1

    def counts(*files):
        return [len(finished_tables(database, playtable.load(file, engine="interpreted"))) for file in files]

    assert counts(short, long) == [1, 0]
    moved = short.parent.rename(tmp_path / "moved") / "game.py"
    assert counts(moved) == [1]


def test_a_table_waits_if_edited_rules_would_resume_it_at_another_position(tmp_path):
    rules = project(tmp_path / "duel", 50)
    with Server(tmp_path, rules) as server:
        ann = server.visitor()
        played, fresh = (ann.open("duel", seats=["person", "person"]) for _ in range(2))
        ann.connect(played).move()
        server.stop()
        rules.write_text(rules.read_text().replace("+= 1", "+= 2"))
        server.start()
        assert "`total` now holds something else" in ann.connect(played).frame["fault"]
        assert "have been edited" in ann.connect(fresh).frame["notice"]


WORDS = """
from pathlib import Path
from typing import Literal
from playtable.rules import Game, move

HERE = Path(__file__).parent

class Words(Game):
    def __init__(
        self,
        word_list: str = "easy.txt",
        pack: Literal["easy.txt", "hard.txt"] = "easy.txt",
        theme: str = "easy",
        late: str = "",
        extras: tuple[str, ...] = (),
        motto: str = "",
        level: int = 0,
    ) -> None:
        names = (word_list, pack, *extras, ("easy.txt", "hard.txt")[level])
        self.words = [(HERE / name).read_text() for name in names]
        try:
            self.words.append((HERE / f"{theme.lower()}.txt").read_text())
        except Exception:
            pass
        self._late = late

    @move
    def read(self) -> None:
        self.words.append((HERE / self._late).read_text())
"""


@pytest.fixture(scope="module")
def words(tmp_path_factory):
    folder = tmp_path_factory.mktemp("words")
    for name in ("easy", "hard", "private"):
        (folder / f"{name}.txt").write_text(name)
    (folder / "words.py").write_text(WORDS)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(caps, "allow", lambda seconds=None: None)
        yield str(folder / "words.py")


@pytest.mark.parametrize(
    "options",
    [
        {"word_list": "private.txt"},
        {"Word-List": "new.txt"},
        {"theme": "PRIVATE"},
        {"late": "private.txt"},
        {"late": "../elsewhere"},
        {"late": "/no/such/file"},
        {"extras": "private.txt"},
    ],
    ids=str,
)
def test_a_visitors_text_cannot_choose_a_file(words, options):
    with pytest.raises(playtable.UsageError, match="names a file"):
        visitor_options.start(load_rules(words), 2, options, Opening(1))


def test_a_visitor_can_pick_among_the_authors_files_and_type_other_text(words):
    options = {"pack": "hard.txt", "level": 1, "motto": "3/4 of it... is easy"}
    state = visitor_options.start(load_rules(words), 2, options, Opening(1))
    assert state.rules.words == ["easy", "hard", "hard", "easy"]
    assert [field["name"] for field in describe(words)["fields"]][:2] == ["pack", "theme"]
