"""LLVM's spelling of each raw operation, and the hand-written functions behind some of them."""

from __future__ import annotations

from playtable.compiler import memory_map
from playtable.compiler.primitives import LANES

ORIGIN = 4096
"""Functions are passed the address of `-ORIGIN`, so that LLVM may read the context ahead of need."""

SHORT_LOOP = "!1000000"
"""Marks a loop as too short to be worth unrolling, unless its length is known. Games' loops are."""

WHOLE = ", !unpredictable !{}"
"""Keeps LLVM from splitting a branch into one for each part of its test, or making a select a branch."""

_INTEGER = ("add", "sub", "mul", "sdiv", "srem", "shl", "ashr", "and", "or", "xor")
_FLOAT_FUNCTIONS = (
    "floor",
    "ceil",
    "rint",
    "fabs",
    "sqrt",
    "exp",
    "log",
    "log2",
    "log10",
    "sin",
    "cos",
    "tan",
    "tanh",
)

TEMPLATES: dict[str, str] = {
    **{name: f"{name} i64 {{0}}, {{1}}" for name in _INTEGER},
    **{f"{name}.bool": f"{name} i1 {{0}}, {{1}}" for name in ("and", "or", "xor")},
    **{name: f"{name} double {{0}}, {{1}}" for name in ("fadd", "fsub", "fmul", "fdiv", "frem")},
    **{name: f"icmp {name} i64 {{0}}, {{1}}" for name in ("eq", "ne", "slt", "sle", "sgt", "sge", "ult")},
    **{name: f"fcmp {name} double {{0}}, {{1}}" for name in ("oeq", "une", "olt", "ole", "ogt", "oge")},
    **{name: f"call double @llvm.{name}.f64(double {{0}})" for name in _FLOAT_FUNCTIONS},
    **{name: f"call double @llvm.{name}.f64(double {{0}}, double {{1}})" for name in ("atan2", "copysign")},
    **{f"wide.{name}": f"{name} i128 {{0}}, {{1}}" for name in ("and", "or", "xor", "shl", "ashr")},
    **{f"wide.{name}": f"icmp {name} i128 {{0}}, {{1}}" for name in ("eq", "slt", "sle", "sgt", "sge")},
    **{f"wide.{name}": f"call i128 @llvm.{name}.i128(i128 {{0}}, i1 false)" for name in ("abs", "ctlz")},
    "wide.ctpop": "call i128 @llvm.ctpop.i128(i128 {0})",
    "wide.from_int": "sext i64 {0} to i128",
    "wide.low": "trunc i128 {0} to i64",
    "pow": "call double @pow(double {0}, double {1}) nobuiltin",
    "fma": "call double @llvm.fma.f64(double {0}, double {1}, double {2})",
    "add.nsw": "add nsw i64 {0}, {1}",
    "add.sat": "call i64 @llvm.sadd.sat.i64(i64 {0}, i64 {1})",
    "umin": "call i64 @llvm.umin.i64(i64 {0}, i64 {1})",
    "likely": "call i1 @llvm.expect.i1(i1 {0}, i1 true)",
    "not": "xor i1 {0}, true",
    "fneg": "fneg double {0}",
    "zext": "zext i1 {0} to i64",
    "trunc": "trunc i64 {0} to i32",
    "bitcast": "bitcast double {0} to i64",
    "address": "sext i32 {0} to i64",
    "letter": "trunc i64 {0} to i32",
    "sitofp": "sitofp i64 {0} to double",
    "fptosi": "fptosi double {0} to i64",
    "ctpop": "call i64 @llvm.ctpop.i64(i64 {0})",
    "cttz": "call i64 @llvm.cttz.i64(i64 {0}, i1 false)",
    "ctlz": "call i64 @llvm.ctlz.i64(i64 {0}, i1 false)",
}
"""Any other operation is a function below, which takes the base first."""

HARMLESS = frozenset(
    {"add", "mul", "and", "or", "xor", "eq", "ne", "slt", "sle", "sgt", "sge", "ult"}
    | {"and.bool", "or.bool", "xor.bool", "not", "zext", "likely", "ctpop", "ctlz"}
    | {"fadd", "fsub", "fmul", "fneg", "sitofp", "oeq", "une", "olt", "ole", "ogt", "oge"}
)
"""The operations that are cheap, and can be run on any operands."""

_VECTOR = f"<{LANES} x float>"
_TWO_RUNS = "ptr %base, ptr %first, i64 %length, i64 %at, ptr %second, i64 %other, i64 %start, i64 %count"
_NEXT_VECTORS = f"""
  %first.index = add i64 %at, %done
  %first.place = getelementptr float, ptr %first, i64 %first.index
  %a = load {_VECTOR}, ptr %first.place, align 4
  %second.index = add i64 %start, %done
  %second.place = getelementptr float, ptr %second, i64 %second.index
  %b = load {_VECTOR}, ptr %second.place, align 4
  %next = add i64 %done, {LANES}"""
_MULTIPLY_ADD = f"call {_VECTOR} @llvm.fmuladd.v{LANES}f32"

SUPPORT = f"""
declare double @pow(double, double) nounwind memory(none)

define internal ptr @at(ptr %base, i64 %address) alwaysinline {{
  %origin = getelementptr i8, ptr %base, i64 {ORIGIN}
  %place = getelementptr i8, ptr %origin, i64 %address
  ret ptr %place
}}
define internal i64 @lshr(ptr %base, i64 %value, i64 %places) alwaysinline {{
  %few = and i64 %places, 63
  %shifted = lshr i64 %value, %few
  ret i64 %shifted
}}
define internal i64 @multiply_high(ptr %base, i64 %first, i64 %second) alwaysinline {{
  %a = zext i64 %first to i128
  %b = zext i64 %second to i128
  %product = mul i128 %a, %b
  %high = lshr i128 %product, 64
  %result = trunc i128 %high to i64
  ret i64 %result
}}
define internal i64 @load32(ptr %base, i64 %address) alwaysinline {{
  %place = call ptr @at(ptr %base, i64 %address)
  %half = load i32, ptr %place
  %word = sext i32 %half to i64
  ret i64 %word
}}
define internal i64 @load64(ptr %base, i64 %address) alwaysinline {{
  %place = call ptr @at(ptr %base, i64 %address)
  %word = load i64, ptr %place
  ret i64 %word
}}
define internal i64 @setting(ptr %base, i64 %address) alwaysinline {{
  %place = call ptr @at(ptr %base, i64 %address)
  %word = load i64, ptr %place, !invariant.load !{{}}
  ret i64 %word
}}
define internal ptr @in_spare(ptr %base, i64 %offset) alwaysinline {{
  %start = call i64 @setting(ptr %base, i64 {memory_map.HEAP_END})
  %spare = call ptr @at(ptr %base, i64 %start)
  %place = getelementptr i8, ptr %spare, i64 %offset
  ret ptr %place
}}
define internal void @store32(ptr %base, i64 %address, i64 %word) alwaysinline {{
  %place = call ptr @at(ptr %base, i64 %address)
  %half = trunc i64 %word to i32
  store i32 %half, ptr %place
  ret void
}}
define internal void @store64(ptr %base, i64 %address, i64 %word) alwaysinline {{
  %place = call ptr @at(ptr %base, i64 %address)
  store i64 %word, ptr %place
  ret void
}}
define internal void @move_bytes(ptr %base, i64 %target, i64 %source, i64 %count) alwaysinline {{
  %to = call ptr @at(ptr %base, i64 %target)
  %from = call ptr @at(ptr %base, i64 %source)
  call void @llvm.memmove.p0.p0.i64(ptr %to, ptr %from, i64 %count, i1 false)
  ret void
}}
define internal void @fill_bytes(ptr %to, ptr %from, i64 %count) alwaysinline {{
  %is_short = icmp ule i64 %count, 64
  br i1 %is_short, label %short, label %long
short:
  %bytes = load <8 x i64>, ptr %from, align 1
  store <8 x i64> %bytes, ptr %to, align 1
  ret void
long:
  call void @llvm.memmove.p0.p0.i64(ptr %to, ptr %from, i64 %count, i1 false)
  ret void
}}
define internal void @prefetch(ptr %base, i64 %address) alwaysinline {{
  %place = call ptr @at(ptr %base, i64 %address)
  call void @llvm.prefetch.p0(ptr %place, i32 1, i32 3, i32 1)
  ret void
}}
define internal void @clear(ptr %base, ptr %items, i64 %length, i64 %offset, i64 %bytes) alwaysinline {{
  %first = getelementptr i8, ptr %items, i64 %offset
  call void @llvm.memset.p0.i64(ptr %first, i8 0, i64 %bytes, i1 false)
  ret void
}}
define internal void @add_scaled({_TWO_RUNS}, double %factor) alwaysinline {{
begin:
  %narrow = fptrunc double %factor to float
  %lane = insertelement {_VECTOR} poison, float %narrow, i64 0
  %factors = shufflevector {_VECTOR} %lane, {_VECTOR} poison, <{LANES} x i32> zeroinitializer
  br label %test
test:
  %done = phi i64 [0, %begin], [%next, %step]
  %more = icmp slt i64 %done, %count
  br i1 %more, label %step, label %end
step:{_NEXT_VECTORS}
  %sum = {_MULTIPLY_ADD}({_VECTOR} %b, {_VECTOR} %factors, {_VECTOR} %a)
  store {_VECTOR} %sum, ptr %first.place, align 4
  br label %test
end:
  ret void
}}
define internal double @dot({_TWO_RUNS}) alwaysinline {{
begin:
  br label %test
test:
  %done = phi i64 [0, %begin], [%next, %step]
  %sums = phi {_VECTOR} [zeroinitializer, %begin], [%sum, %step]
  %more = icmp slt i64 %done, %count
  br i1 %more, label %step, label %end
step:{_NEXT_VECTORS}
  %sum = {_MULTIPLY_ADD}({_VECTOR} %a, {_VECTOR} %b, {_VECTOR} %sums)
  br label %test
end:
  %total = call reassoc float @llvm.vector.reduce.fadd.v{LANES}f32(float -0.0, {_VECTOR} %sums)
  %wide = fpext float %total to double
  ret double %wide
}}
define internal i64 @positive_lanes(ptr %base, ptr %items, i64 %length, i64 %at) alwaysinline {{
  %place = getelementptr float, ptr %items, i64 %at
  %lanes = load {_VECTOR}, ptr %place, align 4
  %flags = fcmp ogt {_VECTOR} %lanes, zeroinitializer
  %bits = bitcast <{LANES} x i1> %flags to i{LANES}
  %word = zext i{LANES} %bits to i64
  ret i64 %word
}}
define internal void @keep_lanes(ptr %base, ptr %items, i64 %length, i64 %at, i64 %word) alwaysinline {{
  %place = getelementptr float, ptr %items, i64 %at
  %lanes = load {_VECTOR}, ptr %place, align 4
  %bits = trunc i64 %word to i{LANES}
  %flags = bitcast i{LANES} %bits to <{LANES} x i1>
  %kept = select <{LANES} x i1> %flags, {_VECTOR} %lanes, {_VECTOR} zeroinitializer
  store {_VECTOR} %kept, ptr %place, align 4
  ret void
}}
define internal i32 @derived(ptr %base, i32 %string, i64 %which) alwaysinline {{
  %address = sext i32 %string to i64
  %header = add i64 %address, 4
  %length = call i64 @load32(ptr %base, i64 %header)
  %letters = call ptr @at(ptr %base, i64 %address)
  %table = getelementptr i64, ptr %letters, i64 %length
  %entries = getelementptr i8, ptr %table, i64 {memory_map.HEADER}
  %place = getelementptr i32, ptr %entries, i64 %which
  %result = load i32, ptr %place
  ret i32 %result
}}
define internal void @remember(ptr %base, i64 %word, i32 %list) alwaysinline {{
  %place = call ptr @at(ptr %base, i64 %word)
  store i32 %list, ptr %place, !tbaa !7
  ret void
}}
define internal void @forget(ptr %base, i64 %word) alwaysinline {{
  call void @remember(ptr %base, i64 %word, i32 0)
  ret void
}}
define internal i32 @remembered(ptr %base, i64 %word) alwaysinline {{
  %place = call ptr @at(ptr %base, i64 %word)
  %list = load i32, ptr %place, !tbaa !7
  ret i32 %list
}}
define internal void @assume(ptr %base, i1 %truth) alwaysinline {{
  call void @llvm.assume(i1 %truth)
  ret void
}}
define internal void @refuel(ptr %base) alwaysinline {{
  %tank = call ptr @at(ptr %base, i64 {memory_map.FUEL})
  store i64 {memory_map.FULL_TANK}, ptr %tank, !tbaa !3
  ret void
}}
define internal void @burn(ptr %base, i64 %amount) alwaysinline {{
  %tank = call ptr @at(ptr %base, i64 {memory_map.FUEL})
  %fuel = load i64, ptr %tank, !tbaa !3
  %left = sub i64 %fuel, %amount
  store i64 %left, ptr %tank, !tbaa !3
  ret void
}}

define internal void @note_site(ptr %base, i32 %site) noinline cold {{
  %counter = call ptr @at(ptr %base, i64 {memory_map.TRACE_LENGTH})
  %length = load i64, ptr %counter
  %has_room = icmp ult i64 %length, {memory_map.TRACE_CAPACITY}
  %is_authors = icmp ne i32 %site, 0
  %wanted = and i1 %has_room, %is_authors
  br i1 %wanted, label %append, label %done
append:
  %trace = call ptr @at(ptr %base, i64 {memory_map.TRACE})
  %place = getelementptr i64, ptr %trace, i64 %length
  %word = zext i32 %site to i64
  store i64 %word, ptr %place
  %longer = add i64 %length, 1
  store i64 %longer, ptr %counter
  br label %done
done:
  ret void
}}
"""
