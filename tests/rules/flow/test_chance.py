"""The seeded generator, and scripted outcomes."""

import struct

import pytest

import playtable
from playtable.engine import secret_seed
from playtable.errors import PlaytableError, RulesFault
from playtable.rules import Game, move
from playtable.rules.flow.chacha import ChaCha20
from playtable.rules.flow.chance import Generator, derive_seed
from tests.rules.playing import start

# The first outputs of Vigna's reference splitmix64.c for the seed 1234567.
SEED = 1234567
WORDS = (
    6457827717110365317,
    3203168211198807973,
    9817491932198370423,
    4593380528125082431,
    16408922859458223821,
)


def below(word, count):
    return word * count >> 64


def test_the_generator_gives_splitmix64_s_published_words():
    generator = Generator(SEED)
    assert tuple(generator.word() % 2**64 for _ in WORDS) == WORDS


def test_derived_seeds_differ_between_neighbouring_seeds_and_streams():
    assert len({derive_seed(seed, index) for seed in range(50) for index in range(50)}) == 2500


class Casino(Game):
    players = 5

    @move
    def dice(self) -> None:
        self.finish(scores=[self.roll(2**50) for _ in self.seats])

    @move
    def deal(self) -> None:
        cards = [10, 20, 30, 40, 50]
        self.shuffle(cards)
        self.finish(scores=cards)

    @move
    def mix(self) -> None:
        lone, cards = [7], [10, 20, 30]
        self.shuffle(lone)
        die = self.roll()
        self.shuffle(cards)
        self.finish(scores=[die, self.pick((100, 200, 300)), *cards])

    @move
    def flat(self) -> None:
        self.roll(0)

    @move
    def void(self) -> None:
        self.pick(range(0))


def test_a_roll_is_the_high_word_of_the_product(engine):
    assert start(Casino, engine, "dice", seed=SEED).result.scores == tuple(1 + below(w, 2**50) for w in WORDS)


# RFC 8439, appendix A.1: vectors 1 and 2 are blocks 0 and 1 of the key of zeros.
ZERO_KEY_STREAM = (
    "76b8e0ada0f13d90405d6ae55386bd28bdd219b8a08ded1aa836efcc8b770dc7"
    "da41597c5157488d7724e03fb8d84a376a43b8f41518a11cc387b669b2ee6586"
    "9f07e7be5551387a98ba977c732d080dcb0f29a048e3656912c6533e32ee7aed"
    "29b721769ce64e43d57133b074d839d531ed1f28510afb45ace10a1f4b794d6f"
)
# From `openssl enc -chacha20` on zeros, with the key 00 01 ... 1f and an IV of zeros.
COUNTING_KEY_STREAM = "39fd2b7dd9c5196a8dbd0377b8dc4a498a35d86fbcde6accb2cc7d4cd8ea24922b23cce7a26023ab"


def words_of(stream):
    return struct.unpack(f"<{len(stream) // 16}Q", bytes.fromhex(stream))


def test_the_cipher_gives_chacha20_s_published_stream():
    cipher = ChaCha20([0] * 8)
    assert tuple(cipher.word() % 2**64 for _ in range(16)) == words_of(ZERO_KEY_STREAM)


def test_a_secret_seed_is_the_key_of_chacha20(engine):
    state = playtable.load(Casino, engine=engine).start(bytes(range(32)).hex())
    state.apply("dice")
    assert state.result.scores == tuple(1 + below(word, 2**50) for word in words_of(COUNTING_KEY_STREAM))
    assert playtable.replay(state.record(), engine="interpreted").result == state.result


def test_a_sample_forgets_the_secret_seed(engine):
    sample = playtable.load(Casino, engine=engine).start(secret_seed()).resample(0, SEED)
    sample.apply("dice")
    assert sample.result.scores == tuple(1 + below(word, 2**50) for word in WORDS)


def test_a_shuffle_is_fisher_yates_from_the_top(engine):
    cards = [10, 20, 30, 40, 50]
    for last, word in zip((4, 3, 2, 1), WORDS, strict=False):
        other = below(word, last + 1)
        cards[last], cards[other] = cards[other], cards[last]
    assert start(Casino, engine, "deal", seed=SEED).result.scores == tuple(cards)


def test_scripted_outcomes_are_a_face_an_order_and_an_index(engine):
    assert start(Casino, engine, "mix", chance=[3, [2, 0, 1], 1]).result.scores == (3, 200, 30, 10, 20)


def test_the_generator_takes_over_when_the_script_ends(engine):
    scores = start(Casino, engine, "dice", seed=SEED, chance=[4, 5]).result.scores
    assert scores[:3] == (4, 5, 1 + below(WORDS[0], 2**50))


@pytest.mark.parametrize(
    ("script", "message"),
    [
        ([7], "a number from 1 to 6"),
        ([[1, 0]], "a number from 1 to 6"),
        ([1, 2], "an order of 0 to 2"),
        ([1, [1, 0]], "an order of 0 to 2"),
    ],
)
def test_a_script_that_does_not_fit_says_what_was_needed(engine, script, message):
    with pytest.raises(PlaytableError, match=message):
        start(Casino, engine, "mix", chance=script)


@pytest.mark.parametrize(("action", "message"), [("flat", "0 sides"), ("void", "nothing to pick from")])
def test_chance_with_no_outcomes_is_a_fault(engine, action, message):
    with pytest.raises(RulesFault, match=message):
        start(Casino, engine, action)


class Unordered(Game):
    @move
    def draw(self) -> None:
        self.finish(scores=[len(self.pick({"king", "ace", "queen"})), 0])


def test_picking_from_a_set_is_picking_from_its_sorted_items():
    picked = [start(Unordered, "interpreted", "draw", chance=[place]).result.scores[0] for place in range(3)]
    assert picked == [len("ace"), len("king"), len("queen")]
