"""range, deque, Counter and defaultdict."""

from collections import Counter, defaultdict, deque

from tests.compiler.harness import LARGEST, SEEDS, SMALL, agrees, assert_agrees, digest, rolls

DOORS = {0: [1, 2], 1: [3], 2: [3, 4], 3: [5], 4: [0], 5: []}


@agrees(SMALL, SMALL, range(-3, 4), raises=[ValueError])
def test_ranges_with_any_step(start: int, stop: int, step: int) -> int:
    span = range(start, stop, step)
    return digest([*span, *reversed(span), len(span), bool(span), 1 in span, -2 in span])


@agrees(range(-6, 7), raises=[IndexError])
def test_indexing_and_slicing_a_range(i: int) -> int:
    span = range(3, 15, 3)
    return digest([span[i], span.start, span.stop, span.step, *span[i:]])


@agrees(range(1, 6))
def test_a_range_may_end_at_the_largest_integer(step: int) -> int:
    return digest(LARGEST - n for n in range(LARGEST - 7, LARGEST, step))


@agrees(SEEDS)
def test_both_ends_of_a_deque(seed: int) -> int:
    queue = deque([0])
    for turn, face in enumerate(rolls(seed, 60)):
        if face < 3:
            queue.append(turn)
        elif face < 5:
            queue.appendleft(turn)
        elif len(queue) > 1:
            turn_taken = queue.pop() if face == 5 else queue.popleft()
            queue[0] += turn_taken
    return digest([*queue, queue[-1], len(queue), 7 in queue])


@agrees(range(5), range(-6, 7))
def test_rotating_a_deque(count: int, steps: int) -> int:
    seats = deque(range(count))
    seats.rotate(steps)
    seats.extend([7, 8])
    seats.extendleft([5, 6])
    seats.remove(7)
    return digest(seats)


@agrees(range(3), raises=[IndexError])
def test_an_empty_deque_has_nothing_to_pop(count: int) -> int:
    return deque(rolls(count, count)).popleft()


def test_a_bounded_deque_drops_the_oldest():
    class History:
        def __init__(self):
            self.recent = deque([9], maxlen=3)

        def run(self, move: int) -> int:
            self.recent.append(move)
            return digest(self.recent)

    assert_agrees(History, range(8))


@agrees(range(6))
def test_breadth_first_search(start: int) -> int:
    distance = {start: 0}
    frontier = deque()
    frontier.append(start)
    while frontier:
        room = frontier.popleft()
        for beyond in DOORS[room]:
            if beyond not in distance:
                distance[beyond] = distance[room] + 1
                frontier.append(beyond)
    return digest([*distance, *distance.values()])


@agrees(SEEDS)
def test_a_counter_reads_zero_without_storing_it(seed: int) -> int:
    counts = Counter(rolls(seed))
    missing = counts[9]
    counts[8] += 2
    del counts[7]
    return digest([missing, 9 in counts, counts.total(), *counts, *counts.values()])


@agrees(SEEDS)
def test_most_common_breaks_ties_by_first_appearance(seed: int) -> int:
    counts = Counter(rolls(seed))
    return digest(face * 10 + count for face, count in counts.most_common() + counts.most_common(2))


@agrees(SEEDS)
def test_counter_operators_drop_what_is_not_positive(seed: int) -> int:
    hand, cost = Counter(rolls(seed)), Counter(rolls(seed + 1, 2))
    results = [hand + cost, hand - cost, hand & cost, hand | cost]
    return digest([cost <= hand, *(digest([*result, *result.values()]) for result in results)])


@agrees(SEEDS)
def test_counter_update_and_subtract_keep_negative_counts(seed: int) -> int:
    stock: Counter[int] = Counter()
    stock.update(rolls(seed, 5))
    stock.subtract([1, 2, 2])
    return digest([*stock.values(), *stock.elements()])


@agrees(SEEDS)
def test_reading_a_defaultdict_stores_the_default(seed: int) -> int:
    score = defaultdict(int)
    for face in rolls(seed, 4):
        score[face] += score[face + 1] + 1
    return digest([score.get(9, -1), 9 in score, *score, *score.values()])


@agrees(SEEDS)
def test_each_default_is_a_new_object(seed: int) -> int:
    turns = defaultdict(list)
    lives: defaultdict[int, int] = defaultdict(lambda: 3)
    for turn, face in enumerate(rolls(seed)):
        turns[face].append(turn)
        lives[face] -= 1
    return digest([*lives.values(), *(digest(group) for group in turns.values())])


def test_collections_made_before_play():
    class Bank:
        def __init__(self):
            self.stock = Counter({"ore": 2, "wool": 1})
            self.visitors: defaultdict[str, set[int]] = defaultdict(set)
            self.order = deque([0, 1, 2])
            self.prices = range(10, 40, 5)

        def run(self, face: int) -> int:
            good = ("ore", "wool", "clay")[face % 3]
            self.order.rotate(-1)
            self.stock[good] += self.prices[face - 1]
            self.visitors[good].add(self.order[0])
            return digest([*self.stock.values(), len(self.visitors[good]), len(self.visitors)])

    assert_agrees(Bank, rolls(4, 15))
