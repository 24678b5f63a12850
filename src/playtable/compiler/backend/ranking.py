"""Ordering a short list of numbers with vector instructions, as LLVM assembly.

A number's rank is how many others are below it. Counting those takes a comparison for every pair, but
no branch that could be mispredicted, and a vector makes 32 comparisons at once.
"""

from __future__ import annotations

from playtable.compiler import memory_map
from playtable.compiler.prelude.raw import MOST_RANKED

_LANES = 32
_STEP = 8
"""How many numbers one round of the inner loop takes."""
_VECTOR = f"<{_LANES} x i32>"
_FLAGS = f"<{_LANES} x i1>"
_PLACES = f"<{', '.join(f'i32 {lane}' for lane in range(_LANES))}>"


def _splat(name: str, value: str) -> str:
    return f"""
  {name}.one = insertelement {_VECTOR} poison, i32 {value}, i64 0
  {name} = shufflevector {_VECTOR} {name}.one, {_VECTOR} poison, {_VECTOR} zeroinitializer"""


def _count_step(step: int) -> str:
    return f"""
  %place{step} = getelementptr i32, ptr %eight, i64 {step}
  %key{step} = load i32, ptr %place{step}{_splat(f"%keys{step}", f"%key{step}")}
  %is_below{step} = icmp slt {_VECTOR} %keys{step}, %own
  %below{step} = zext {_FLAGS} %is_below{step} to {_VECTOR}
  %counts{step + 1} = add {_VECTOR} %counts{step}, %below{step}"""


DEFINITIONS = f"""
; Write the rank of each number of an array, and return whether they all differ.
; Lanes past the end get the rank -1.
define internal i1 @rank_all(ptr %base, i32 %array, i64 %size, ptr noalias %ranks) {{
begin:
  %keys = alloca [{MOST_RANKED} x i32], align 64
  %address = sext i32 %array to i64
  %object = call ptr @at(ptr %base, i64 %address)
  %items = getelementptr i8, ptr %object, i64 {memory_map.HEADER}
  br label %narrow
narrow:
  %from = phi i64 [0, %begin], [%from.next, %narrow]
  %source = getelementptr i64, ptr %items, i64 %from
  %wide = load <{_LANES} x i64>, ptr %source, align 8
  %given = trunc <{_LANES} x i64> %wide to {_VECTOR}
  %left.wide = sub i64 %size, %from
  %left = trunc i64 %left.wide to i32{_splat("%lefts", "%left")}
  %is_given = icmp slt {_VECTOR} {_PLACES}, %lefts
  %padded = select {_FLAGS} %is_given, {_VECTOR} %given, {_VECTOR} splat (i32 {2**31 - 1})
  %target = getelementptr i32, ptr %keys, i64 %from
  store {_VECTOR} %padded, ptr %target, align 64
  %from.next = add i64 %from, {_LANES}
  %has_more = icmp slt i64 %from.next, %size
  br i1 %has_more, label %narrow, label %block, !llvm.loop !1000001
block:
  %first = phi i64 [0, %narrow], [%first.next, %counted]
  %sum = phi i32 [0, %narrow], [%sum.next, %counted]
  %own.place = getelementptr i32, ptr %keys, i64 %first
  %own = load {_VECTOR}, ptr %own.place, align 64
  br label %count
count:
  %other = phi i64 [0, %block], [%other.next, %count]
  %counts0 = phi {_VECTOR} [zeroinitializer, %block], [%counts{_STEP}, %count]
  %eight = getelementptr i32, ptr %keys, i64 %other{"".join(map(_count_step, range(_STEP)))}
  %other.next = add i64 %other, {_STEP}
  %has_others = icmp slt i64 %other.next, %size
  br i1 %has_others, label %count, label %counted, !llvm.loop !1000002
counted:
  %is_own = icmp ne {_VECTOR} %own, splat (i32 {2**31 - 1})
  %found = select {_FLAGS} %is_own, {_VECTOR} %counts{_STEP}, {_VECTOR} splat (i32 -1)
  %ranks.place = getelementptr i32, ptr %ranks, i64 %first
  store {_VECTOR} %found, ptr %ranks.place, align 64
  %part = call i32 @llvm.vector.reduce.add.v{_LANES}i32({_VECTOR} %found)
  %sum.next = add i32 %sum, %part
  %first.next = add i64 %first, {_LANES}
  %has_blocks = icmp slt i64 %first.next, %size
  br i1 %has_blocks, label %block, label %end, !llvm.loop !1000003
end:
  ; Numbers that tie share the lower rank, and so the sum falls short of 0 + 1 + 2 + ...
  %last = add i64 %size, -1
  %twice = mul i64 %size, %last
  %whole = lshr i64 %twice, 1
  %padding = sub i64 %first.next, %size
  %expected.wide = sub i64 %whole, %padding
  %expected = trunc i64 %expected.wide to i32
  %differ = icmp eq i32 %sum.next, %expected
  ret i1 %differ
}}

define internal i64 @place_of_rank(ptr %base, i32 %array, i64 %size, i64 %rank.wide) {{
begin:
  %ranks = alloca [{MOST_RANKED} x i32], align 64
  %differ = call i1 @rank_all(ptr %base, i32 %array, i64 %size, ptr %ranks)
  %rank = trunc i64 %rank.wide to i32{_splat("%wanted", "%rank")}
  br i1 %differ, label %search, label %tied
search:
  %first = phi i64 [0, %begin], [%first.next, %search]
  %place = getelementptr i32, ptr %ranks, i64 %first
  %block = load {_VECTOR}, ptr %place, align 64
  %is_it = icmp eq {_VECTOR} %block, %wanted
  %bits = bitcast {_FLAGS} %is_it to i{_LANES}
  %first.next = add i64 %first, {_LANES}
  %is_elsewhere = icmp eq i{_LANES} %bits, 0
  br i1 %is_elsewhere, label %search, label %found
found:
  %lane = call i{_LANES} @llvm.cttz.i{_LANES}(i{_LANES} %bits, i1 true)
  %lane.wide = zext i{_LANES} %lane to i64
  %result = add i64 %first, %lane.wide
  ret i64 %result
tied:
  ret i64 -1
}}

define internal void @order_by_rank(ptr %base, i32 %array, i64 %size) {{
begin:
  %ranks = alloca [{MOST_RANKED} x i32], align 64
  %differ = call i1 @rank_all(ptr %base, i32 %array, i64 %size, ptr %ranks)
  %address = sext i32 %array to i64
  %object = call ptr @at(ptr %base, i64 %address)
  %items = getelementptr i8, ptr %object, i64 {memory_map.HEADER}
  br label %scatter
scatter:
  %index = phi i64 [0, %begin], [%index.next, %scatter]
  %rank.place = getelementptr i32, ptr %ranks, i64 %index
  %rank = load i32, ptr %rank.place
  %target = getelementptr i64, ptr %items, i32 %rank
  store i64 %index, ptr %target
  %index.next = add i64 %index, 1
  %has_more = icmp slt i64 %index.next, %size
  br i1 %has_more, label %scatter, label %end, !llvm.loop !1000004
end:
  ret void
}}
""" + "".join(
    f'!{loop} = distinct !{{!{loop}, !{{!"llvm.loop.unroll.disable"}}}}\n' for loop in range(1000001, 1000005)
)
