"""Driving one game by numbers alone. CPython runs this class as it is, and the compiler takes it whole."""

from __future__ import annotations

from typing import Final

from playtable.compiler.primitives import Buffer, float_as_word, multiply_high, refuel
from playtable.compiler.snapshots import SnapshotStore
from playtable.errors import RulesError
from playtable.rules.flow.chacha import ChaCha20
from playtable.rules.flow.chance import derive_seed
from playtable.rules.flow.decisions import Waiting
from playtable.rules.flow.ending import PLAYING, GameOver
from playtable.rules.flow.journal import (
    ALL_ACTIONS,
    REFRESH,
    RESAMPLED,
    count_hidden_actions,
    hides_anything,
    note_resample,
    resampled_for,
    witnessed,
    write_guess,
)
from playtable.rules.flow.loop import IN_TURN, LISTING, Flow
from playtable.rules.flow.questions import (
    await_move,
    can_act,
    find_mover,
    first_seat,
    follow_journal,
    list_moves,
    play_at_random,
)
from playtable.rules.flow.resampling import MOST_GUESSES, redraw_between_moves
from playtable.rules.game import Game, flow_of

_FRESH: Final = 0
CHECKPOINT: Final = 1
_WAITING: Final = 2
_LEVELS: Final = 3
"""From this slot on, each level has two: a position and its checkpoint."""

_FIRST_PARTICLE: Final = 1_000
"""The level of the first of the positions that a search draws its samples from."""

_ANY_QUESTION: Final = 0
"""In place of a digest of what a seat has seen of a move."""
_JOINT_GUESSES: Final = 100
_SINGLE_GUESSES: Final = 60

SUMMARY: Final = 6
"""How many numbers `summarise` writes before the actions."""
NO_SEAT: Final = -1


class Simulator:
    """Holds a live position. While it waits on a question, it also holds that move's checkpoint.

    Every public method is an entry point of the compiled game. None checks its arguments.
    """

    def __init__(self, store: SnapshotStore[Game]) -> None:
        self.store = store
        self.tracing = False
        self.particles = 0
        self.particle = 0

    @property
    def _flow(self) -> Flow:
        return flow_of(self.store.live)

    # Starting

    def open(self) -> None:
        """Remember the game as `__init__` left it. This comes before any other call."""
        self.store.save(_FRESH)

    def prepare(self, seed: int) -> None:
        """Go to the checkpoint from which a game begins."""
        self._load(_FRESH)
        self._flow.chance.state = seed

    def script(self, word: int) -> None:
        """After `prepare`, add to the scripted outcomes (see `rules.chance`)."""
        self._flow.chance.script.append(word)

    def use_key(self, key: Buffer) -> None:
        """After `prepare`, draw chance from ChaCha20 with these eight words in place of the seed."""
        self._flow.chance.cipher = ChaCha20([key[place] for place in range(8)])

    def use_format(self, record_format: int) -> None:
        """After `prepare`, play as the games of this record format did."""
        self._flow.record_format = record_format

    def begin(self) -> None:
        """After `prepare`, set up and run to the first decision."""
        self.keep_checkpoint()
        self._run()

    # Playing

    def apply(self, seat: int, number: int) -> None:
        """Play a legal action and run to the next decision."""
        if self._flow.decisions.asking:
            self._rewind()
        else:
            self.keep_checkpoint()
        self._flow.decisions.note(seat, number)
        self._run()

    def take_step(self, words: Buffer) -> None:
        """Play as `apply` does, but keep no checkpoint, and then `summarise`: a whole step in one call.

        The seat and the action are the first two words. With `NO_SEAT`, it begins a game that is prepared.
        """
        if self._flow.decisions.asking:
            self._rewind()
        if words[0] != NO_SEAT:
            self._flow.decisions.note(words[0], words[1])
        self._run()
        self.summarise(NO_SEAT, words)

    def follow(self, words: Buffer, end: int) -> None:
        """Play whole moves, of which only the last may wait. After `prepare`, the set-up comes first.

        Each is a count of words and its scripted outcomes, then a count and its actions' seats and numbers.
        In place of an action may come `resampled_for` a seat, and a seed, for a `Deal`.
        """
        at = 0
        while at < end:
            refuel()
            self.store.tidy()
            actions = at + 1 + words[at]
            following = actions + 1 + words[actions]
            dealt_for = RESAMPLED - words[actions + 1] if words[actions] > 0 else NO_SEAT
            if dealt_for >= 0:
                self.reseed(dealt_for, words[actions + 2])
            for place in range(at + 1, actions):
                self.script(words[place])
            if dealt_for >= 0:
                self._deal_unseen(dealt_for)
            else:
                if following >= end:
                    self.keep_checkpoint()
                for place in range(actions + 1, following):
                    self._flow.decisions.journal.append(words[place])
                self._run()
            at = following

    # Sampling

    def is_inferring(self, seat: int, trusts_declarations: bool) -> bool:
        """Whether a seat may know more than `redeal` keeps, or `redeal` keep more than the seat knows.

        With `trusts_declarations`, the rules are taken to `rule_out` all that plays from a hand prove.
        """
        flow = self._flow
        seats = flow.secrets.inferring
        if not trusts_declarations:
            seats |= flow.secrets.inferring_from_hands | flow.decisions.kept_in_the_dark
        if seats >> seat & 1 and not self._is_exchangeable(seat):
            return True
        return flow.decisions.asking and count_hidden_actions(flow, seat) > 0

    def _is_exchangeable(self, seat: int) -> bool:
        return self._flow.concealment.follows_use and self._flow.secrets.is_exchangeable(seat)

    def _deal_unseen(self, seat: int) -> None:
        flow = self._flow
        flow.secrets.deal_unseen(seat, flow.chance)
        if flow.decisions.asking or not find_mover(flow):
            raise RulesError("No move is due after the unseen cards are dealt afresh.")

    def keep_particle(self) -> None:
        """Add the live position to those that `resample` draws from."""
        self.save(_FIRST_PARTICLE + self.particles)
        self.particles += 1

    def drop_particles(self) -> None:
        self.particles = 0

    def last_particle(self) -> int:
        """The index of the particle that `resample` last drew."""
        return self.particle

    def resample(self, seat: int, seed: int) -> None:
        """Go to one of the particles, with fresh chance. If there are none, `redeal`."""
        if self.particles == 0:
            self.redeal(seat, seed)
            return
        self.particle = multiply_high(derive_seed(seed, 0), self.particles)
        self.restore(_FIRST_PARTICLE + self.particle)
        self.reseed(seat, seed)

    def reseed(self, seat: int, seed: int) -> None:
        """Draw future chance afresh, and change nothing else."""
        if self._flow.decisions.asking:
            self._flow.decisions.note(resampled_for(seat), seed)
        else:
            note_resample(self._flow, seat, seed)

    def redeal(self, seat: int, seed: int) -> None:
        """Guess the cards and secret values that a seat has not seen, and draw future chance afresh."""
        self.reseed(seat, seed)
        flow = self._flow
        if flow.decisions.asking:
            if hides_anything(flow):
                self._guess_waiting_move(seat, seed)
        elif flow.secrets.hidden_states:
            redraw_between_moves(flow, seat, seed)

    def _guess_waiting_move(self, seat: int, seed: int) -> None:
        """Run the move again on guesses until one looks the same to the seat, or else merely waits too."""
        wanted = witnessed(self._flow, seat)
        hidden = count_hidden_actions(self._flow, seat)
        is_released_format = self._flow.record_format == 1
        self.store.save(_WAITING)
        if hidden > 0 and self._guess(seat, derive_seed(seed, -1), ALL_ACTIONS, _JOINT_GUESSES, wanted):
            return
        # Records of format 1 then guessed the secret actions one at a time, and kept the rest.
        is_guessed = False
        for which in range(hidden if is_released_format else 0):
            if self._guess(seat, derive_seed(seed, which + 1), which, _SINGLE_GUESSES, wanted):
                self.store.save(_WAITING)
                is_guessed = True
        if is_guessed:
            self._load(_WAITING)
        elif not (
            self._guess(seat, seed, hidden if is_released_format else ALL_ACTIONS, MOST_GUESSES, wanted)
            or self._guess(seat, seed, ALL_ACTIONS, MOST_GUESSES, _ANY_QUESTION)
        ):
            self._load(_WAITING)
            self._rewind()
            self._run()
            raise RulesError(
                f"No guess at what seat {seat} has not seen leads to a question, as the true game did. "
                "Say what the question gives away with `show`, `tell` or `rule_out`."
            )

    def _guess(self, seat: int, seed: int, which: int, attempts: int, wanted: int) -> bool:
        for attempt in range(attempts):
            refuel()
            self._load(_WAITING)
            write_guess(self._flow, seat, derive_seed(seed, attempt), which)
            self._rewind()
            try:
                follow_journal(self._flow)
                await_move(self._flow)
            except Waiting:
                is_alike = wanted == _ANY_QUESTION or witnessed(self._flow, seat) == wanted
                if is_alike and not self._flow.decisions.is_guessing:
                    return True
            except (Exception, GameOver):
                # A wrong guess can lead the rules anywhere. A true fault shows when play gets there.
                continue
        return False

    def refresh(self) -> None:
        """Test the end conditions and list the moves again, after the position was changed by hand."""
        if self._flow.ending.outcome == PLAYING:
            self.apply(REFRESH, 0)

    def keep_checkpoint(self) -> None:
        """Make the live position the checkpoint."""
        if self._flow.plan.asks:
            self.store.save(CHECKPOINT)

    def _rewind(self) -> None:
        self.store.stash(self._flow.decisions.journal)
        self._load(CHECKPOINT)
        self.store.unstash(self._flow.decisions.journal)

    def _load(self, slot: int) -> None:
        self.store.load(slot)
        self._flow.decisions.tracing = self.tracing

    def _run(self) -> None:
        flow = self._flow
        flow.secrets.is_running = True
        try:
            if flow.secrets.hidden_states and flow.concealment.follows_use:
                self._note_listing()
            follow_journal(flow)
            await_move(flow)
        except Waiting:
            flow.secrets.is_running = False
            return
        except GameOver:
            pass
        flow.secrets.is_running = False
        flow.decisions.journal.clear()
        flow.decisions.cursor = 0
        if flow.decisions.secret_actions and flow.concealment.follows_use:
            flow.secrets.note_secret_action()
        if flow.plan.asks:
            flow.decisions.guess_end = -1
            flow.secrets.begin_move()

    def _note_listing(self) -> None:
        """A move shows that it was legal, so whatever was read in listing it is now used."""
        flow, journal = self._flow, self._flow.decisions.journal
        if flow.groups and journal and 0 <= journal[0] != flow.due:
            list_moves(flow, journal[0])
        flow.secrets.clock += 1
        flow.secrets.has_sealed = False

    # Looking

    def seat_count(self) -> int:
        return self._flow.seat_count

    def seat(self) -> int:
        """The first seat that may act, or -1 once the game is over."""
        return first_seat(self._flow) if self._flow.ending.outcome == PLAYING else -1

    def list_actions(self, seat: int) -> int:
        """How many actions a seat has now. `action` then gives their numbers, in ascending order."""
        flow = self._flow
        return len(flow.decisions.offered) if flow.ending.outcome == PLAYING and can_act(flow, seat) else 0

    def list_bot_actions(self, seat: int) -> int:
        """As `list_actions`, without the moves that bots never make. Only a search may go on from here."""
        if self.list_actions(seat) == 0:
            return 0
        self._flow.menus.keep_for_bots(self._flow.decisions.offered)
        return len(self._flow.decisions.offered)

    def has_secrets(self) -> bool:
        return self.particles > 0 or hides_anything(self._flow)

    def disclosures(self) -> int:
        """How often somebody has been shown something."""
        return self._flow.secrets.disclosures

    def audience(self) -> int:
        """The seats that know what the last action was, as bits."""
        return self._flow.decisions.last_audience

    def action(self, index: int) -> int:
        return self._flow.decisions.offered[index]

    def summarise(self, seat: int, words: Buffer) -> None:
        """Write what a position offers to a seat or, with `NO_SEAT`, to the first one to act.

        That is the seat, whether it is being asked, whether others may be active too, the chance hash, the
        count of its actions, the disclosures, and as many actions as fit.
        """
        flow = self._flow
        if seat < 0:
            seat = self.seat()
        count = self.list_actions(seat)
        words[0] = seat
        words[1] = int(flow.decisions.asking)
        words[2] = int(not flow.decisions.asking and len(flow.groups) > 0 and len(flow.groups[-1]) > 1)
        words[3] = flow.chance.chance_hash
        words[4] = count
        words[5] = flow.secrets.disclosures
        for index in range(min(count, len(words) - SUMMARY)):
            words[SUMMARY + index] = flow.decisions.offered[index]

    def summarise_ending(self, words: Buffer) -> None:
        """Write the outcome, and the counts of verdicts, scores and stakes. Those follow, in that order."""
        ending, seats = self._flow.ending, self.seat_count()
        words[0] = ending.outcome
        words[1] = seats
        words[2] = len(ending.scores)
        words[3] = len(ending.stakes)
        for seat in range(seats):
            words[4 + seat] = ending.verdict(seat)
            if ending.scores:
                words[4 + seats + seat] = float_as_word(ending.scores[seat])
            if ending.stakes:
                words[4 + seats + len(ending.scores) + seat] = float_as_word(ending.stakes[seat])

    def length(self) -> int:
        return self._flow.decisions.count

    def chance_hash(self) -> int:
        """A digest of the chance outcomes so far."""
        return self._flow.chance.chance_hash

    def outcome(self) -> int:
        return self._flow.ending.outcome

    def verdict(self, seat: int) -> int:
        return self._flow.ending.verdict(seat)

    def return_to(self, seat: int) -> float:
        return self._flow.ending.return_to(seat)

    def has_stakes(self) -> bool:
        return len(self._flow.ending.stakes) > 0

    def has_scores(self) -> bool:
        return len(self._flow.ending.scores) > 0

    def score(self, seat: int) -> float:
        return self._flow.ending.scores[seat]

    def value_to(self, seat: int) -> float:
        """A seat's return, or the game's estimate of it if play has not ended."""
        flow = self._flow
        if flow.ending.outcome != PLAYING:
            return flow.ending.return_to(seat)
        moment = flow.moment
        flow.moment = LISTING
        estimate = flow.game.estimate(seat)
        flow.moment = moment
        return max(-1.0, min(1.0, estimate))

    # Searching

    def guidance(self) -> float:
        return self._flow.plan.guidance

    def weight(self, index: int) -> float:
        """The game's weight for one of the listed actions. Answers all have 1."""
        flow = self._flow
        if flow.decisions.asking:
            return 1.0
        moment, current = flow.moment, flow.current
        flow.moment, flow.current = LISTING, flow.decisions.seat
        weight = flow.menus.weight(flow.game, flow.decisions.offered[index])
        flow.moment, flow.current = moment, current
        return max(0.0, weight)

    def save(self, level: int) -> None:
        """Keep the live position, with its checkpoint, under a number from 0 to 2,000."""
        self.store.save(_LEVELS + 2 * level)
        if self._flow.decisions.asking:
            self.store.duplicate(CHECKPOINT, _LEVELS + 2 * level + 1)

    def restore(self, level: int) -> None:
        self._load(_LEVELS + 2 * level)
        if self._flow.decisions.asking:
            self.store.duplicate(_LEVELS + 2 * level + 1, CHECKPOINT)

    def foresee(self, level: int) -> None:
        """Say that this level is soon to be restored."""
        self.store.foresee(_LEVELS + 2 * level)

    def play_out(self, seed: int, guided: bool) -> None:
        """Play on at random. A guided playout follows the game's weights and stops at its `lookahead`.

        Afterwards the position is good only for its result or `value_to`.
        """
        if self._flow.ending.outcome != PLAYING:
            return
        resuming = self._flow.decisions.asking or self._flow.moment != IN_TURN
        lookahead = self._flow.plan.lookahead if guided else 0
        horizon = self._flow.decisions.count + lookahead
        if self._flow.decisions.asking:
            self._rewind()
        flow = self._flow
        flow.decisions.autoplay = True
        flow.decisions.guided = guided
        flow.decisions.rng.state = seed
        try:
            if resuming:
                follow_journal(flow)
            while lookahead == 0 or flow.decisions.count < horizon:
                play_at_random(flow)
                self.store.tidy()
                refuel()
        except GameOver:
            pass

    def playouts(
        self,
        seed: int,
        first: int,
        lengths: Buffer,
        outcomes: Buffer,
        verdicts: Buffer,
        scores: Buffer,
        stakes: Buffer,
    ) -> bool:
        """Play one random game for each entry of `lengths`. Game `n` has the seed `derive_seed(seed, n)`.

        Unless `scores` is empty, a game that has any leaves them there as the bits of floats.
        Unless `stakes` is empty, every game's returns go there likewise. Return whether any had stakes.
        """
        seats, any_stakes = self.seat_count(), False
        for index in range(len(lengths)):
            own_seed = derive_seed(seed, first + index)
            self.prepare(own_seed)
            self.play_out(derive_seed(own_seed, 0), False)
            lengths[index] = self.length()
            outcomes[index] = self.outcome()
            for seat in range(seats):
                verdicts[index * seats + seat] = self.verdict(seat)
                if len(scores) > 0 and self.has_scores():
                    scores[index * seats + seat] = float_as_word(self.score(seat))
                if len(stakes) > 0:
                    stakes[index * seats + seat] = float_as_word(self.return_to(seat))
            any_stakes = any_stakes or self.has_stakes()
        return any_stakes

    def perft(self, depth: int) -> int:
        """The number of action sequences of exactly this length, each by the first seat to act."""
        if depth == 0:
            return 1
        refuel()
        seat = self.seat()
        count = self.list_actions(seat)
        if depth == 1 or count == 0:
            return count
        self.save(depth)
        total = 0
        for index in range(count):
            if index > 0:
                self.restore(depth)
            self.apply(seat, self.action(index))
            total += self.perft(depth - 1)
        return total

    # Reproducing a fault: run the same call again while tracing, and read the trail

    def trace(self, tracing: bool) -> None:
        """While tracing, each position that is loaded notes the events that follow it."""
        self.tracing = tracing

    def trail_length(self) -> int:
        return len(self._flow.decisions.trail)

    def trail(self, index: int) -> int:
        return self._flow.decisions.trail[index]


ENTRIES: Final = tuple(
    name for name, member in vars(Simulator).items() if callable(member) and not name.startswith("_")
)
