"""Lists: indexes, slices, methods, operators, aliasing and sorting."""

# ruff: noqa: RUF005

from tests.compiler.harness import BOTH, SEEDS, SMALL, Trace, agrees, digest, rolls

PLACES = range(-7, 8)


@agrees(PLACES, raises=[IndexError])
def test_reading_counts_negative_indexes_from_the_end(i: int) -> int:
    return [10, 20, 30, 40][i]


@agrees(PLACES, raises=[IndexError])
def test_writing_and_deleting_items(i: int) -> int:
    row = [10, 20, 30, 40, 50]
    row[i] = 7
    row[-1] += i
    del row[i // 2]
    return digest(row)


@agrees(PLACES, PLACES)
def test_slices_are_clamped(start: int, stop: int) -> int:
    row = [1, 2, 3, 4, 5]
    return digest([digest(row[start:stop]), digest(row[start:]), digest(row[:stop])])


@agrees(PLACES, PLACES, range(-3, 4), raises=[ValueError])
def test_slices_with_a_step(start: int, stop: int, step: int) -> int:
    row = [1, 2, 3, 4, 5]
    parts = [row[start:stop:step], row[start::step], row[:stop:step], row[::step]]
    return digest(digest(part) for part in parts)


@agrees(PLACES, PLACES, (0, 1, 4))
def test_assigning_to_a_slice_changes_the_length(start: int, stop: int, count: int) -> int:
    row = [10, 20, 30, 40, 50]
    row[start:stop] = rolls(1, count)
    return digest(row)


@agrees(PLACES, PLACES)
def test_deleting_a_slice(start: int, stop: int) -> int:
    row = [10, 20, 30, 40, 50]
    del row[start:stop]
    return digest(row)


@agrees(PLACES)
def test_insert_clamps_its_place(i: int) -> int:
    row = [1, 2, 3]
    row.insert(i, 9)
    return digest(row)


@agrees(range(4), SMALL, raises=[IndexError])
def test_pop(count: int, i: int) -> int:
    deck = [10, 20, 30][:count]
    return digest([deck.pop(i), deck.pop(), *deck])


@agrees(SEEDS, range(1, 7), raises=[ValueError])
def test_index_and_remove_find_the_first(seed: int, face: int) -> int:
    hand = rolls(seed)
    place = hand.index(face)
    hand.remove(face)
    return digest([place, hand.count(face), face in hand, face not in hand, *hand])


@agrees(SEEDS)
def test_extend_reverse_copy_and_clear(seed: int) -> int:
    deck = rolls(seed, seed % 5)
    deck.extend(range(2))
    deck.extend(face * 2 for face in (4, 5))
    deck.reverse()
    kept = deck.copy()
    deck.clear()
    deck.append(1)
    return digest(kept + deck)


@agrees(range(-1, 4))
def test_repeating_and_joining(times: int) -> int:
    return digest([1, 2] * times + [9] + times * [3])


@agrees(SMALL)
def test_augmented_operators_change_the_list_in_place(n: int) -> int:
    hand = [n]
    alias = hand
    hand += [1, 2]
    hand *= 2
    hand = hand + [3]
    hand[0] = 8
    return digest([*alias, *hand, alias is hand])


@agrees(range(6))
def test_a_list_extended_with_itself(count: int) -> int:
    row = rolls(2, count)
    row.extend(row)
    row += row
    row[1:2] = row
    return digest(row)


@agrees(range(3), range(2))
def test_repeated_rows_are_one_row(row: int, column: int) -> int:
    shared = [[0] * 2] * 3
    separate = [[0] * 2 for _ in range(3)]
    shallow = separate[:]
    shared[row][column] = separate[row][column] = 5
    return digest(cell for grid in (shared, separate, shallow) for line in grid for cell in line)


@agrees((0, 1, 4, 5, 17, 3000))
def test_an_alias_follows_a_list_as_it_grows(count: int) -> int:
    pile = []
    piles = [pile, pile]
    for n in range(count):
        piles[n % 2].append(n)
    return digest(pile)


@agrees(range(1, 40, 3))
def test_storing_a_value_whose_making_grows_the_list(count: int) -> int:
    row = [1]

    def grow() -> int:
        row.extend(range(count))
        return count

    row[0] = grow()
    row[1] += grow()
    row.append(grow())
    return digest(row)


@agrees(range(5), range(5))
def test_lists_compare_item_by_item(i: int, j: int) -> int:
    hands = [[], [1], [1, 2], [1, 3], [2]]
    a, b = hands[i], hands[j].copy()
    return digest([a == b, a != b, a < b, a >= b, a is b, a == [], bool(a), hands.index(b)])


@agrees(SEEDS)
def test_removing_while_looping_skips_items(seed: int) -> int:
    hand, trace = rolls(seed), Trace()
    for card in hand:
        if trace.note(card) % 2:
            hand.remove(card)
    return digest([trace.total, *hand])


@agrees(range(1, 30, 4))
def test_appending_while_looping_visits_the_new_items(start: int) -> int:
    queue = [start]
    for n in queue:
        if n > 1:
            queue.extend([n // 2, n // 3])
    return digest(queue)


@agrees(SEEDS)
def test_rebinding_while_looping_keeps_the_old_list(seed: int) -> int:
    hand, trace = rolls(seed), Trace()
    for card in hand:
        hand = [trace.note(card)]
    return digest([trace.total, *hand])


@agrees(SEEDS)
def test_shrinking_during_a_reversed_loop_ends_it(seed: int) -> int:
    hand, trace = rolls(seed), Trace()
    for card in reversed(hand):
        if trace.note(card) > 4:
            del hand[-3:]
    return trace.total


@agrees((0, 1, 2, 7, 33, 500), BOTH)
def test_sort(count: int, reverse: bool) -> int:
    values = [face * 37 % 11 - place % 13 for place, face in enumerate(rolls(count, count))]
    values.sort(reverse=reverse)
    return digest(values)


@agrees((5, 20, 200), BOTH)
def test_sorting_is_stable_even_in_reverse(count: int, reverse: bool) -> int:
    faces = rolls(count, count)
    seats = list(range(count))
    seats.sort(key=lambda seat: faces[seat], reverse=reverse)
    return digest(seats + sorted(range(count), key=lambda seat: faces[seat] / 2, reverse=reverse))


@agrees(SEEDS)
def test_a_sort_key_is_called_once_for_each_item_in_order(seed: int) -> int:
    faces, trace = rolls(seed), Trace()
    ordered = sorted(faces, key=lambda face: (trace.note(face) % 2, -face), reverse=True)
    return digest([trace.total, *ordered, *faces])


@agrees(SEEDS)
def test_empty_lists_take_their_type_from_later_use(seed: int) -> int:
    pairs = []
    columns = [[] for _ in range(3)]
    for face in rolls(seed):
        if pairs and pairs[-1][0] == face:
            pairs.pop()
        pairs.append((face, face / 2))
        columns[face % 3].append(face > 3)
    return digest([len(pairs), int(pairs[0][1]), *(sum(column) for column in columns)])
