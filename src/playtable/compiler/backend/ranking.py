"""Ordering a short run of numbers with vector instructions, as LLVM assembly.

A number's rank is how many others are below it. Counting those takes a comparison for every pair, but
no branch that could be mispredicted, and a vector makes 32 comparisons at once. The numbers are notes:
they lie at a fixed address outside the state, in two or four bytes each.
"""

from __future__ import annotations

_LANES = 32
_STEP = 8
"""How many numbers one round of the inner loop takes."""
_FLAGS = f"<{_LANES} x i1>"
_BITS = f"i{_LANES}"

_NOTES_TAG = "!tbaa !5"


def _splat(name: str, lane: str, value: str) -> str:
    vector = f"<{_LANES} x {lane}>"
    return f"""
  {name}.one = insertelement {vector} poison, {lane} {value}, i64 0
  {name} = shufflevector {vector} {name}.one, {vector} poison, <{_LANES} x i32> zeroinitializer"""


def _ranking(lane: str, loop: int, carried: str = "") -> str:
    """The start of a function that ranks `%size` notes, a block at a time, with the `carried` phis.

    It ends in `counted`, with the block's `%first` place and its `%ranks`, which are -1 past the end.
    """
    vector, beyond = f"<{_LANES} x {lane}>", f"splat ({lane} {2 ** (int(lane[1:]) - 1) - 1})"
    steps = "".join(
        f"""
  %place{step} = getelementptr {lane}, ptr %eight, i64 {step}
  %key{step} = load {lane}, ptr %place{step}{_splat(f"%keys{step}", lane, f"%key{step}")}
  %is_below{step} = icmp slt {vector} %keys{step}, %own
  %below{step} = zext {_FLAGS} %is_below{step} to {vector}
  %counts{step + 1} = add {vector} %counts{step}, %below{step}"""
        for step in range(_STEP)
    )
    return f"""
begin:
  %keys = call ptr @in_spare(ptr %base, i64 %address)
  %padding = getelementptr {lane}, ptr %keys, i64 %size
  store {vector} {beyond}, ptr %padding, align 2
  br label %block
count:
  %other = phi i64 [0, %block], [%other.next, %count]
  %counts0 = phi {vector} [zeroinitializer, %block], [%counts{_STEP}, %count]
  %eight = getelementptr {lane}, ptr %keys, i64 %other{steps}
  %other.next = add i64 %other, {_STEP}
  %has_others = icmp slt i64 %other.next, %size
  br i1 %has_others, label %count, label %counted, !llvm.loop !{loop}
block:
  %first = phi i64 [0, %begin], [%first.next, %counted]{carried}
  %own.place = getelementptr {lane}, ptr %keys, i64 %first
  %own = load {vector}, ptr %own.place, align 2
  br label %count
counted:
  %is_padding = icmp eq {vector} %own, {beyond}
  %ranks = select {_FLAGS} %is_padding, {vector} splat ({lane} -1), {vector} %counts{_STEP}
  %first.next = add i64 %first, {_LANES}
  %has_blocks = icmp slt i64 %first.next, %size"""


def _rolled(*loops: int) -> str:
    return "".join(f'\n!{loop} = distinct !{{!{loop}, !{{!"llvm.loop.unroll.disable"}}}}' for loop in loops)


def _of_width(width: int) -> str:
    lane, loop = f"i{8 * width}", 1_000_000 + 10 * width
    vector = f"<{_LANES} x {lane}>"
    carried = """
  %so_far = phi i64 [0, %begin], [%now, %counted]
  %place.before = phi i64 [0, %begin], [%place, %counted]"""
    start = _ranking(lane, loop, carried)
    return f"""
define internal void @note{width}(ptr %base, i64 %address, i64 %index, i64 %number) alwaysinline {{
  %notes = call ptr @in_spare(ptr %base, i64 %address)
  %place = getelementptr {lane}, ptr %notes, i64 %index
  %narrow = trunc i64 %number to {lane}
  store {lane} %narrow, ptr %place, {_NOTES_TAG}
  ret void
}}
define internal i64 @noted{width}(ptr %base, i64 %address, i64 %index) alwaysinline {{
  %notes = call ptr @in_spare(ptr %base, i64 %address)
  %place = getelementptr {lane}, ptr %notes, i64 %index
  %narrow = load {lane}, ptr %place, {_NOTES_TAG}
  %number = sext {lane} %narrow to i64
  ret i64 %number
}}
; Notes that tie share the lower rank, so that the sum of the ranks falls short of 0 + 1 + 2 + ...
define internal i64 @place_of_rank{width}(ptr %base, i64 %address, i64 %size, i64 %rank) {{{start}
  %part = call {lane} @llvm.vector.reduce.add.v{_LANES}{lane}({vector} %ranks)
  %part.wide = sext {lane} %part to i64
  %narrow = trunc i64 %rank to {lane}{_splat("%wanted", lane, "%narrow")}
  %is_it = icmp eq {vector} %ranks, %wanted
  %bits = bitcast {_FLAGS} %is_it to {_BITS}
  %lane = call {_BITS} @llvm.cttz.{_BITS}({_BITS} %bits, i1 false)
  %lane.wide = zext {_BITS} %lane to i64
  %index = add i64 %first, %lane.wide
  %is_elsewhere = icmp eq {_BITS} %bits, 0
  %place = select i1 %is_elsewhere, i64 %place.before, i64 %index
  %now = add i64 %so_far, %part.wide
  br i1 %has_blocks, label %block, label %end, !llvm.loop !{loop + 1}
end:
  %last = add i64 %size, -1
  %twice = mul i64 %size, %last
  %whole = lshr i64 %twice, 1
  %padded = sub i64 %first.next, %size
  %expected = sub i64 %whole, %padded
  %is_short = icmp ne i64 %now, %expected
  br i1 %is_short, label %tied, label %found, !prof !1
found:
  ret i64 %place
tied:
  ret i64 -1
}}{_rolled(loop, loop + 1)}"""


def _of_one_block() -> str:
    """As `place_of_rank2`, for one block of notes, which is what most moves have.

    A pair of notes is spread over a vector by a plain load. Each lane is compared with one of the pair, and a
    second vector, in which neighbours have changed places, sees to the other.
    """
    vector, pairs, beyond = f"<{_LANES} x i16>", f"<{_LANES // 2} x i32>", "splat (i16 32767)"
    swap = f"<{_LANES} x i32> <{', '.join(f'i32 {lane ^ 1}' for lane in range(_LANES))}>"
    lanes = f"<{', '.join(f'i16 {lane}' for lane in range(_LANES))}>"
    steps = "".join(
        f"""
  %place{step} = getelementptr i32, ptr %eight, i64 {step}
  %pair{step} = load i32, ptr %place{step}, align 2
  %one{step} = insertelement {pairs} poison, i32 %pair{step}, i64 0
  %pairs{step} = shufflevector {pairs} %one{step}, {pairs} poison, {pairs} zeroinitializer
  %keys{step} = bitcast {pairs} %pairs{step} to {vector}"""
        + "".join(
            f"""
  %{side}.is_above{step} = icmp slt {vector} %keys{step}, %{side}
  %{side}.above{step} = zext {_FLAGS} %{side}.is_above{step} to {vector}
  %{side}.counts{step + 1} = add {vector} %{side}.counts{step}, %{side}.above{step}"""
            for side in ("own", "swapped")
        )
        for step in range(_STEP // 2)
    )
    last = _STEP // 2
    return f"""
define internal i64 @note_of_rank(ptr %base, i64 %address, i64 %size, i64 %rank) {{
begin:
  %keys = call ptr @in_spare(ptr %base, i64 %address)
  %padding = getelementptr i16, ptr %keys, i64 %size
  %own = load {vector}, ptr %keys, align 2
  store <{_STEP} x i16> {beyond}, ptr %padding, align 2
  %swapped = shufflevector {vector} %own, {vector} poison, {swap}
  %size.narrow = trunc i64 %size to i16{_splat("%sizes", "i16", "%size.narrow")}
  %is_note = icmp slt {vector} {lanes}, %sizes
  %narrow = trunc i64 %rank to i16{_splat("%wanted", "i16", "%narrow")}
  br label %count
count:
  %other = phi i64 [0, %begin], [%other.next, %count]
  %own.counts0 = phi {vector} [zeroinitializer, %begin], [%own.counts{last}, %count]
  %swapped.counts0 = phi {vector} [zeroinitializer, %begin], [%swapped.counts{last}, %count]
  %eight = getelementptr i16, ptr %keys, i64 %other{steps}
  %other.next = add i64 %other, {_STEP}
  %has_others = icmp slt i64 %other.next, %size
  br i1 %has_others, label %count, label %counted, !llvm.loop !1000003
counted:
  %back = shufflevector {vector} %swapped.counts{last}, {vector} poison, {swap}
  %ranks = add {vector} %own.counts{last}, %back
  %counted.ranks = select {_FLAGS} %is_note, {vector} %ranks, {vector} zeroinitializer
  %sum = call i16 @llvm.vector.reduce.add.v{_LANES}i16({vector} %counted.ranks)
  %last = add i16 %size.narrow, -1
  %twice = mul i16 %size.narrow, %last
  %expected = lshr i16 %twice, 1
  %is_short = icmp ne i16 %sum, %expected
  br i1 %is_short, label %tied, label %found, !prof !1
found:
  ; What lies past the notes may have the rank too, but comes later.
  %is_it = icmp eq {vector} %ranks, %wanted
  %wide = sext {_FLAGS} %is_it to {vector}
  %bytes = bitcast {vector} %wide to <{2 * _LANES} x i8>
  %signs = icmp slt <{2 * _LANES} x i8> %bytes, zeroinitializer
  %bits = bitcast <{2 * _LANES} x i1> %signs to i{2 * _LANES}
  %offset = call i{2 * _LANES} @llvm.cttz.i{2 * _LANES}(i{2 * _LANES} %bits, i1 true)
  %its.place = getelementptr i8, ptr %keys, i{2 * _LANES} %offset
  %note = load i16, ptr %its.place
  %number = zext i16 %note to i64
  ret i64 %number
tied:
  ret i64 -1
}}{_rolled(1_000_003)}"""


DEFINITIONS = f"""{_of_width(2)}{_of_width(4)}{_of_one_block()}
; Write the rank of each note of four bytes at `%target`.
define internal void @rank_notes(ptr %base, i64 %address, i64 %size, i64 %target) {{\
{_ranking("i32", 1_000_001)}
  %all = call ptr @in_spare(ptr %base, i64 %target)
  %ranks.place = getelementptr i32, ptr %all, i64 %first
  store <{_LANES} x i32> %ranks, ptr %ranks.place, align 4
  br i1 %has_blocks, label %block, label %end, !llvm.loop !1000002
end:
  ret void
}}{_rolled(1_000_001, 1_000_002)}
"""
