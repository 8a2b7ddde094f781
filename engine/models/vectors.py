"""Sixteen float32 lanes as one value inside compiled kernels, and what can be done with them.

LLVM lowers these generic vectors to AVX-512, AVX2, NEON or plain code by itself. Vectors take
`+ - * /`. Arrays must be C-contiguous and are addressed as if flat: row `r` of a (R, padded(K))
table starts at `r * padded(K)`. Bounds are checked only when numba's own checking is on.

numba's cache does not notice edits to this file: delete `__pycache__` after changing it.
"""

import math
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils

from engine.models.vector_type import (
    FLOATS,
    INDEX,
    INT,
    INTS,
    LANES,
    VECTOR,
    Code,
    address,
    broadcast,
    call,
    constant,
    defined,
    first_lanes,
    integers,
    larger,
    polynomial,
    primitive,
    reduce,
    shuffle,
    top,
)

CACHE_LINE = 64  # bytes

# numba's options for a kernel that allocates nothing, and so needs no reference counting.
KERNEL: dict[str, Any] = {"nogil": True, "cache": True, "error_model": "numpy", "_nrt": False}


def padded(n: int) -> int:
    """The least whole number of vectors' lanes that holds `n` values."""
    return -(-n // LANES) * LANES


def aligned_empty(shape: tuple[int, ...], dtype: Any = np.float32, make: Any = np.empty) -> Any:
    """An array that starts on a cache line, so that no vector straddles two."""
    size = math.prod(shape) * np.dtype(dtype).itemsize
    raw = make(size + CACHE_LINE, np.uint8)
    skip = -raw.ctypes.data % CACHE_LINE
    return raw[skip : skip + size].view(dtype).reshape(shape)


def aligned_zeros(shape: tuple[int, ...], dtype: Any = np.float32) -> Any:
    return aligned_empty(shape, dtype, np.zeros)


def pad_columns(table: Any, dtype: Any = np.float32) -> Any:
    """An aligned copy whose last axis is filled up with zeros to whole vectors."""
    result = aligned_zeros((*table.shape[:-1], padded(table.shape[-1])), dtype)
    result[..., : table.shape[-1]] = table
    return result


@primitive
def load(_typing: Any, array: Any, _start: Any) -> Any:
    """Sixteen values from `start` on. Whole numbers (below 2³¹) become floats."""

    def emit(builder: Any, data: Code, start: Code) -> Code:
        values = builder.load(address(builder, data, start), align=1)
        if array.dtype == types.float32:
            return values
        return builder.sitofp(builder.zext(values, INTS), FLOATS)

    return defined(VECTOR(array, types.intp), emit, LANES) if array.layout == "C" else None


@primitive
def load_first(_typing: Any, array: Any, _start: Any, _count: Any) -> Any:
    """Like `load`, for floats, but lanes from `count` on are zero and their memory is not read."""

    def emit(builder: Any, data: Code, start: Code, count: Code) -> Code:
        place, wanted = address(builder, data, start), first_lanes(builder, count)
        return call(
            builder, "llvm.masked.load.v16f32.p0", FLOATS, place, INT(4), wanted, constant(0)
        )

    def reach(builder: Any, count: Code) -> Code:
        return builder.select(builder.icmp_signed("<", count, INDEX(LANES)), count, INDEX(LANES))

    return defined(VECTOR(array, types.intp, types.intp), emit, reach)


@primitive
def store(_typing: Any, array: Any, _start: Any, _vector: Any) -> Any:
    """The counterpart of `load`, for float32 or int32."""

    def emit(builder: Any, data: Code, start: Code, vector: Code) -> None:
        values = vector if array.dtype == types.float32 else builder.fptosi(vector, INTS)
        builder.store(values, address(builder, data, start), align=1)

    fits = array.layout == "C" and array.dtype in (types.float32, types.int32)
    return defined(types.void(array, types.intp, VECTOR), emit, LANES) if fits else None


@primitive
def add_wide(_typing: Any, array: Any, _start: Any, _vector: Any, _scale: Any) -> Any:
    """Add `vector × scale` to sixteen float64 values, rounding nothing to float32."""

    def emit(builder: Any, data: Code, start: Code, vector: Code, scale: Code) -> None:
        place, scales = address(builder, data, start), broadcast(builder, scale)
        terms = builder.fpext(vector, scales.type), scales, builder.load(place, align=1)
        builder.store(call(builder, "llvm.fmuladd.v16f64", scales.type, *terms), place, align=1)

    signature = types.void(array, types.intp, VECTOR, types.float64)
    return defined(signature, emit, LANES) if array.dtype == types.float64 else None


@primitive
def prefetch(_typing: Any, array: Any, _index: Any) -> Any:
    """Start fetching the cache line of `array[index]`. An index out of range does no harm."""

    def emit(builder: Any, data: Code, index: Code) -> None:
        place = builder.bitcast(builder.gep(data, [index]), cgutils.voidptr_t)
        call(builder, "llvm.prefetch.p0", ir.VoidType(), place, INT(0), INT(3), INT(1))

    return defined(types.void(array, types.intp), emit)


@primitive
def splat(_typing: Any, _value: Any) -> Any:
    """One number in every lane."""
    return defined(VECTOR(types.float32), broadcast)


@primitive
def total(_typing: Any, _vector: Any) -> Any:
    """The sum of the lanes."""
    return defined(types.float32(VECTOR), lambda builder, v: reduce(builder, v, builder.fadd))


@primitive
def four_totals(_typing: Any, _a: Any, _b: Any, _c: Any, _d: Any) -> Any:
    """The sums of four vectors, in lanes 0 to 3 and repeated: far quicker than four of `total`."""

    def emit(builder: Any, a: Code, b: Code, c: Code, d: Code) -> Code:
        def fold(first: Code, second: Code, step: int) -> Code:
            own = [i + LANES if i & step else i for i in range(LANES)]
            orders = own, [i ^ step for i in own]
            return builder.fadd(*(shuffle(builder, first, second, order) for order in orders))

        sums = fold(fold(a, b, 1), fold(c, d, 1), 2)
        for step in (4, 8):
            sums = fold(sums, sums, step)
        return sums

    return defined(VECTOR(VECTOR, VECTOR, VECTOR, VECTOR), emit)


@primitive
def lane(_typing: Any, _vector: Any, _index: Any) -> Any:
    """One lane's value in every lane."""

    def emit(builder: Any, vector: Code, index: Code) -> Code:
        return broadcast(builder, builder.extract_element(vector, index))

    return defined(VECTOR(VECTOR, types.intp), emit)


@primitive
def largest(_typing: Any, _vector: Any) -> Any:
    """The largest of the lanes."""
    return defined(types.float32(VECTOR), top)


@primitive
def maximum(_typing: Any, _first: Any, _second: Any) -> Any:
    """Lane by lane the larger; the second where the first is NaN."""
    return defined(VECTOR(VECTOR, VECTOR), larger)


@primitive
def count_below(_typing: Any, _vector: Any, _limits: Any) -> Any:
    """How many lanes of the first vector are less than those of the second."""

    def emit(builder: Any, vector: Code, limits: Code) -> Code:
        bits = builder.bitcast(builder.fcmp_ordered("<", vector, limits), ir.IntType(LANES))
        return builder.ctpop(builder.zext(bits, cgutils.intp_t))

    return defined(types.intp(VECTOR, VECTOR), emit)


@primitive
def if_below(_typing: Any, _vector: Any, _limits: Any, _values: Any) -> Any:
    """The third vector in lanes where the first is less than the second, and zero elsewhere."""

    def emit(builder: Any, vector: Code, limits: Code, values: Code) -> Code:
        return builder.select(builder.fcmp_ordered("<", vector, limits), values, constant(0))

    return defined(VECTOR(VECTOR, VECTOR, VECTOR), emit)


@primitive
def gather(_typing: Any, array: Any, _start: Any, _offsets: Any) -> Any:
    """Lane i becomes `array[start + offsets[i]]`."""

    def emit(builder: Any, data: Code, start: Code, offsets: Code) -> Code:
        data, offsets, result = (
            builder.gep(data, [start]),
            builder.fptosi(offsets, INTS),
            constant(0),
        )
        for i in map(INT, range(LANES)):  # as fast as the gather instruction, where there is one
            offset = builder.zext(builder.extract_element(offsets, i), cgutils.intp_t)
            result = builder.insert_element(result, builder.load(builder.gep(data, [offset])), i)
        return result

    def reach(builder: Any, offsets: Code) -> Code:
        return builder.add(builder.fptoui(top(builder, offsets), INDEX), INDEX(1))

    return defined(VECTOR(array, types.intp, VECTOR), emit, reach)


@primitive
def transpose(_typing: Any, array: Any, _start: Any, out: Any) -> Any:
    """Write the 16 × 16 square of floats that begins at `start` to `out`, transposed."""

    def emit(builder: Any, data: Code, start: Code, target: Code) -> None:
        data, starts = builder.gep(data, [start]), [INT(i * LANES) for i in range(LANES)]
        rows = [builder.load(address(builder, data, first), align=1) for first in starts]
        for step in (8, 4, 2, 1):  # swap the off-diagonal blocks, of ever smaller size
            upper = [j - step + LANES if j & step else j for j in range(LANES)]
            lower = [j + LANES if j & step else j + step for j in range(LANES)]
            for i in (i for i in range(LANES) if not i & step):
                pair = rows[i], rows[i + step]
                rows[i], rows[i + step] = (shuffle(builder, *pair, o) for o in (upper, lower))
        for row, first in zip(rows, starts, strict=True):
            builder.store(row, address(builder, target, first), align=1)

    return defined(types.void(array, types.intp, out), emit, LANES * LANES)


@primitive
def sqrt(_typing: Any, _vector: Any) -> Any:
    return defined(VECTOR(VECTOR), lambda builder, v: call(builder, "llvm.sqrt.v16f32", FLOATS, v))


@primitive
def exp(_typing: Any, _vector: Any) -> Any:
    """e to the power of each lane, to about six digits. Lanes are first clamped to ±87."""

    def emit(builder: Any, x: Code) -> Code:
        x = builder.select(builder.fcmp_ordered("<", x, constant(87)), x, constant(87))
        x = builder.fmul(larger(builder, x, constant(-87)), constant(1 / math.log(2)))
        rounder = constant(1.5 * 2**23 + 127)  # leaves the biased exponent in the lowest bits
        rounded = builder.fadd(x, rounder)
        rest = builder.fsub(x, builder.fsub(rounded, rounder))
        power = builder.shl(builder.bitcast(rounded, INTS), integers(23))
        taylor = tuple(math.log(2) ** n / math.factorial(n) for n in range(5, -1, -1))
        return builder.fmul(polynomial(builder, rest, taylor), builder.bitcast(power, FLOATS))

    return defined(VECTOR(VECTOR), emit)


@primitive
def log(_typing: Any, _vector: Any) -> Any:
    """The natural logarithm of positive lanes, to about six digits. Zero gives about −88."""

    def emit(builder: Any, x: Code) -> Code:
        # x = 2^exponent × m with m in [√½, √2), and ln m = 2 artanh((m − 1) / (m + 1)).
        bits, shift = builder.bitcast(x, INTS), integers(23)
        root_half = builder.bitcast(constant(math.sqrt(0.5)), INTS)
        exponent = builder.ashr(builder.sub(bits, root_half), shift)
        m = builder.bitcast(builder.sub(bits, builder.shl(exponent, shift)), FLOATS)
        s = builder.fdiv(builder.fsub(m, constant(1)), builder.fadd(m, constant(1)))
        series = polynomial(builder, builder.fmul(s, s), (2 / 7, 2 / 5, 2 / 3, 2))
        whole = builder.fmul(builder.sitofp(exponent, FLOATS), constant(math.log(2)))
        return builder.fadd(whole, builder.fmul(s, series))

    return defined(VECTOR(VECTOR), emit)


def random_state(rng: np.random.Generator) -> Any:
    """What `uniform` draws from: a xoshiro128+ generator for each lane."""
    return pad_columns(rng.integers(1, 2**32, 4 * LANES, dtype=np.uint32), np.uint32)


@primitive
def uniform(_typing: Any, state: Any) -> Any:
    """Sixteen random numbers in (0, 1]."""

    def emit(builder: Any, data: Code) -> Code:
        places = [address(builder, data, INT(row * LANES)) for row in range(4)]
        a, b, c, d = (builder.load(place, align=1) for place in places)
        drawn = builder.add(builder.lshr(builder.add(a, d), integers(8)), integers(1))
        c, d = builder.xor(c, a), builder.xor(d, b)
        rotated = builder.or_(builder.shl(d, integers(11)), builder.lshr(d, integers(21)))
        shifted = builder.xor(c, builder.shl(b, integers(9)))
        following = builder.xor(a, d), builder.xor(b, c), shifted, rotated
        for place, value in zip(places, following, strict=True):
            builder.store(value, place, align=1)
        return builder.fmul(builder.sitofp(drawn, FLOATS), constant(2**-24))

    return defined(VECTOR(state), emit) if state == types.uint32[::1] else None


@primitive
def read(_typing: Any, array: Any, _index: Any) -> Any:
    """One value of a flat array, without the test for a negative index that numba would add."""
    return defined(array.dtype(array, types.intp), lambda b, data, i: b.load(b.gep(data, [i])), 1)


@primitive
def write(_typing: Any, array: Any, _index: Any, _value: Any) -> Any:
    """The counterpart of `read`."""
    signature = types.void(array, types.intp, array.dtype)
    return defined(signature, lambda b, data, i, value: b.store(value, b.gep(data, [i])), 1)


@primitive
def add(_typing: Any, array: Any, _index: Any, _change: Any) -> Any:
    """`array[index] += change` for whole numbers, addressed as by `read`."""

    def emit(builder: Any, data: Code, index: Code, change: Code) -> None:
        place = builder.gep(data, [index])
        builder.store(builder.add(builder.load(place), change), place)

    return defined(types.void(array, types.intp, array.dtype), emit, 1)
