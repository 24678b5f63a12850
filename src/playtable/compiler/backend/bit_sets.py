"""The operations on `Bits`, for a set of one machine word or a vector of them."""

from __future__ import annotations

_MOST_WORDS_IN_REGISTERS = 16


def words_for(bits: int) -> int:
    """A power of two, since LLVM takes any other vector apart between one block and the next."""
    return 1 << ((bits - 1) // 64).bit_length()


def _function(name: str, result: str, parameters: str, body: str, inline: bool = True) -> str:
    hint = "alwaysinline" if inline else "noinline"
    return f"define internal {result} @bits.{name}(ptr %base, {parameters}) {hint} {{\n{body}\n}}\n"


def _nth_in_word(has_pdep: bool) -> str:
    """The index of the bit with `n` below it, in a word that has more than `n`."""
    if has_pdep:
        body = """
  %one = shl i64 1, %n
  %found = call i64 @llvm.x86.bmi.pdep.64(i64 %one, i64 %word)"""
    else:
        body = """
start:
  br label %drop
drop:
  %found = phi i64 [%word, %start], [%fewer, %drop]
  %left = phi i64 [%n, %start], [%less, %drop]
  %borrowed = add i64 %found, -1
  %fewer = and i64 %found, %borrowed
  %less = add i64 %left, -1
  %more = icmp sgt i64 %left, 0
  br i1 %more, label %drop, label %done
done:"""
    body += """
  %index = call i64 @llvm.cttz.i64(i64 %found, i1 false)
  ret i64 %index"""
    return _function("nth_in_word", "i64", "i64 %word, i64 %n", body)


def _spread(kind: str, width: int) -> str:
    lanes = ", ".join(f"i32 {1 << lane // 2 + 8 * (lane % 2)}" for lane in range(16))
    body = f"""
  %a.whole = bitcast {kind} %a to i{width}
  %b.whole = bitcast {kind} %b to i{width}
  %a.word = trunc i{width} %a.whole to i32
  %b.word = trunc i{width} %b.whole to i32
  %low = and i32 %a.word, 255
  %high = shl i32 %b.word, 8
  %both = or i32 %low, %high
  %one = insertelement <16 x i32> poison, i32 %both, i64 0
  %every = shufflevector <16 x i32> %one, <16 x i32> poison, <16 x i32> zeroinitializer
  %own = and <16 x i32> %every, <{lanes}>
  %is_set = icmp ne <16 x i32> %own, zeroinitializer
  %floats = uitofp <16 x i1> %is_set to <16 x float>
  %place = getelementptr float, ptr %items, i64 %start
  store <16 x float> %floats, ptr %place, align 4
  ret void"""
    return _function("spread", "void", f"ptr %items, i64 %length, i64 %start, {kind} %a, {kind} %b", body)


def _common(kind: str, ones: str, width: int) -> str:
    parts = [
        _function(name, kind, f"{kind} %a, {kind} %b", f"  %r = {name} {kind} %a, %b\n  ret {kind} %r")
        for name in ("and", "or", "xor")
    ]
    parts.append(_function("not", kind, f"{kind} %a", f"  %r = xor {kind} %a, {ones}\n  ret {kind} %r"))
    parts.append(_function("holds", "i1", "i64 %i", f"  %r = icmp ult i64 %i, {width}\n  ret i1 %r"))
    parts.append(_spread(kind, width))
    equal = f"""
  %different = xor {kind} %a, %b
  %any = call i1 @bits.any(ptr %base, {kind} %different)
  %r = xor i1 %any, true
  ret i1 %r"""
    return "".join([*parts, _function("eq", "i1", f"{kind} %a, {kind} %b", equal)])


def _narrow() -> str:
    def shift(instruction: str) -> str:
        return f"""
  %fits = icmp ult i64 %n, 64
  %shifted = {instruction} i64 %a, %n
  %r = select i1 %fits, i64 %shifted, i64 0
  ret i64 %r"""

    has = """
  %shifted = call i64 @bits.rshift(ptr %base, i64 %a, i64 %i)
  %low = and i64 %shifted, 1
  %r = icmp ne i64 %low, 0
  ret i1 %r"""
    lowest = """
  %is_empty = icmp eq i64 %a, 0
  %index = call i64 @llvm.cttz.i64(i64 %a, i1 false)
  %r = select i1 %is_empty, i64 -1, i64 %index
  ret i64 %r"""
    nth = """
  %count = call i64 @llvm.ctpop.i64(i64 %a)
  %exists = icmp ult i64 %n, %count
  br i1 %exists, label %find, label %none
find:
  %r = call i64 @bits.nth_in_word(ptr %base, i64 %a, i64 %n)
  ret i64 %r
none:
  ret i64 -1"""
    return "".join(
        [
            _common("i64", "-1", 64),
            _function("from_int", "i64", "i64 %a", "  ret i64 %a"),
            _function("hash", "i64", "i64 %a", "  ret i64 %a"),
            _function("any", "i1", "i64 %a", "  %r = icmp ne i64 %a, 0\n  ret i1 %r"),
            _function("one", "i64", "i64 %i", "  %r = shl i64 1, %i\n  ret i64 %r"),
            _function("count", "i64", "i64 %a", "  %r = call i64 @llvm.ctpop.i64(i64 %a)\n  ret i64 %r"),
            _function(
                "without_lowest",
                "i64",
                "i64 %a",
                "  %b = add i64 %a, -1\n  %r = and i64 %a, %b\n  ret i64 %r",
            ),
            _function("lshift", "i64", "i64 %a, i64 %n", shift("shl")),
            _function("rshift", "i64", "i64 %a, i64 %n", shift("lshr")),
            _function("has", "i1", "i64 %a, i64 %i", has),
            _function("lowest", "i64", "i64 %a", lowest),
            _function("nth", "i64", "i64 %a, i64 %n", nth),
        ]
    )


def _wide(words: int) -> str:
    kind, suffix, width = f"<{words} x i64>", f"v{words}i64", 64 * words

    def splat(name: str, word: str) -> str:
        return f"""
  %{name}.first = insertelement {kind} poison, i64 {word}, i64 0
  %{name} = shufflevector {kind} %{name}.first, {kind} poison, <{words} x i32> zeroinitializer"""

    def moved(name: str, source: str, by: int) -> str:
        """A set with its words `by` places higher."""
        places = (place - by if 0 <= place - by < words else words for place in range(words))
        order = f"<{words} x i32> <{', '.join(f'i32 {place}' for place in places)}>"
        return f"\n  %{name} = shufflevector {kind} %{source}, {kind} zeroinitializer, {order}"

    def shift_in_registers(is_left: bool) -> str:
        """Whole words move by 1, 2, 4... places in turn. For a constant, the other steps fold away."""
        sign, steps = 1 if is_left else -1, words.bit_length()
        body = f"""
  %places = call i64 @llvm.umin.i64(i64 %n, i64 {width})
  %set0 = or {kind} %a, zeroinitializer"""
        for step in range(steps):
            body += f"""{moved(f"moved{step}", f"set{step}", sign << step)}
  %bit{step} = and i64 %places, {64 << step}
  %stays{step} = icmp eq i64 %bit{step}, 0
  %set{step + 1} = select i1 %stays{step}, {kind} %set{step}, {kind} %moved{step}"""
        high, low = (f"%set{steps}", "%far") if is_left else ("%far", f"%set{steps}")
        return f"""{body}{moved("far", f"set{steps}", sign)}{splat("amount", "%places")}
  %r = call {kind} @llvm.fsh{"l" if is_left else "r"}.{suffix}({kind} {high}, {kind} {low}, {kind} %amount)
  ret {kind} %r"""

    def shift_in_memory(is_left: bool) -> str:
        """The set lies between two runs of zeros, and is read back from a shifted place."""
        high, low = ("%near", "%far") if is_left else ("%far", "%near")
        return f"""
  %padded = alloca [{3 * words + 2} x i64]
  call void @llvm.memset.p0.i64(ptr %padded, i8 0, i64 {8 * (3 * words + 2)}, i1 false)
  %middle = getelementptr i64, ptr %padded, i64 {words + 1}
  store {kind} %a, ptr %middle, align 8
  %places = call i64 @llvm.umin.i64(i64 %n, i64 {width})
  %whole = lshr i64 %places, 6
  %signed = mul i64 %whole, {-1 if is_left else 1}
  %near.place = getelementptr i64, ptr %middle, i64 %signed
  %far.place = getelementptr i64, ptr %near.place, i64 {-1 if is_left else 1}
  %near = load {kind}, ptr %near.place, align 8
  %far = load {kind}, ptr %far.place, align 8{splat("amount", "%places")}
  %r = call {kind} @llvm.fsh{"l" if is_left else "r"}.{suffix}({kind} {high}, {kind} {low}, {kind} %amount)
  ret {kind} %r"""

    def reduced(operation: str, value: str) -> str:
        return f"  %all = call i64 @llvm.vector.reduce.{operation}.{suffix}({kind} {value})\n"

    from_int = f"""
  %sign = ashr i64 %a, 63{splat("signs", "%sign")}
  %r = insertelement {kind} %signs, i64 %a, i64 0
  ret {kind} %r"""
    one = f"""
  %place = lshr i64 %i, 6
  %few = and i64 %i, 63
  %word = shl i64 1, %few{splat("places", "%place")}{splat("bits", "%word")}
  %is_here = icmp eq {kind} %places, <{", ".join(f"i64 {place}" for place in range(words))}>
  %r = select <{words} x i1> %is_here, {kind} %bits, {kind} zeroinitializer
  ret {kind} %r"""
    has = f"""
  %place = lshr i64 %i, 6
  %is_inside = icmp ult i64 %place, {words}
  %safe = call i64 @llvm.umin.i64(i64 %place, i64 {words - 1})
  %word = extractelement {kind} %a, i64 %safe
  %few = and i64 %i, 63
  %shifted = lshr i64 %word, %few
  %low = trunc i64 %shifted to i1
  %r = and i1 %low, %is_inside
  ret i1 %r"""
    has_any = f"""
  %each = icmp ne {kind} %a, zeroinitializer
  %flags = bitcast <{words} x i1> %each to i{words}
  %r = icmp ne i{words} %flags, 0
  ret i1 %r"""
    without_lowest = f"""
  %index = call i64 @bits.lowest(ptr %base, {kind} %a)
  %one = call {kind} @bits.one(ptr %base, i64 %index)
  %r = xor {kind} %a, %one
  ret {kind} %r"""
    nth = f"""
start:
  %stored = alloca {kind}
  store {kind} %a, ptr %stored
  br label %look
look:
  %place = phi i64 [0, %start], [%next, %skip]
  %left = phi i64 [%n, %start], [%less, %skip]
  %address = getelementptr i64, ptr %stored, i64 %place
  %word = load i64, ptr %address
  %count = call i64 @llvm.ctpop.i64(i64 %word)
  %is_here = icmp ult i64 %left, %count
  br i1 %is_here, label %find, label %skip
skip:
  %less = sub i64 %left, %count
  %next = add i64 %place, 1
  %more = icmp ult i64 %next, {words}
  br i1 %more, label %look, label %none
find:
  %index = call i64 @bits.nth_in_word(ptr %base, i64 %word, i64 %left)
  %before = shl i64 %place, 6
  %r = add i64 %before, %index
  ret i64 %r
none:
  ret i64 -1"""
    count = (
        f"  %counts = call {kind} @llvm.ctpop.{suffix}({kind} %a)\n{reduced('add', '%counts')}  ret i64 %all"
    )
    lowest = f"  %r = call i64 @bits.nth(ptr %base, {kind} %a, i64 0)\n  ret i64 %r"
    is_short = words <= _MOST_WORDS_IN_REGISTERS
    shift = shift_in_registers if is_short else shift_in_memory
    return "".join(
        [
            _common(kind, "splat (i64 -1)", width),
            _function("from_int", kind, "i64 %a", from_int),
            _function("hash", "i64", f"{kind} %a", f"{reduced('add', '%a')}  ret i64 %all"),
            _function("any", "i1", f"{kind} %a", has_any),
            _function("one", kind, "i64 %i", one),
            _function("count", "i64", f"{kind} %a", count, is_short),
            _function("without_lowest", kind, f"{kind} %a", without_lowest),
            _function("lshift", kind, f"{kind} %a, i64 %n", shift(True), is_short),
            _function("rshift", kind, f"{kind} %a, i64 %n", shift(False), is_short),
            _function("has", "i1", f"{kind} %a, i64 %i", has),
            _function("lowest", "i64", f"{kind} %a", lowest),
            _function("nth", "i64", f"{kind} %a, i64 %n", nth, is_short),
        ]
    )


def definitions(words: int, has_pdep: bool) -> str:
    return _nth_in_word(has_pdep) + (_narrow() if words == 1 else _wide(words))
