"""Colouring a plain description."""

from playtable.cli.output.screen import coloured, seat_styles


def styled(description, names):
    text = coloured(description, names)
    assert text.plain == description
    return [(description[span.start : span.end], span.style) for span in text.spans if span.style]


def test_pieces_take_their_seats_colour_from_the_legend():
    spans = styled("1  O  .  X\n\nX Red   O Yellow", ["Red", "Yellow"])
    assert spans[:3] == [("O", "bold yellow"), (".", "dim"), ("X", "bold red")]


def test_a_columns_letter_is_not_taken_for_a_piece():
    assert styled("1 [b] \n   a  b  c", ["Black", "White"]) == [("b", "bold cyan"), ("[b]", "reverse")]


def test_no_seat_gets_the_colour_that_another_is_named_after():
    assert len(set(seat_styles(["North", "Cyan", "South"]))) == 3
