"""Teaches numba a type for sixteen float32 lanes, and helps to write LLVM code for it."""

import operator
from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.typing.templates import ConcreteTemplate, infer_global
from numba.extending import intrinsic, lower_builtin, models, register_model

LANES = 16
INT, INDEX = ir.IntType(32), cgutils.intp_t
FLOATS = ir.VectorType(ir.FloatType(), LANES)
INTS = ir.VectorType(INT, LANES)
Code = Any  # a value of the LLVM program being written

# A primitive is called without its first argument, which type checkers cannot follow.
primitive: Callable[..., Any] = intrinsic


class _VectorType(types.Type):
    def __init__(self) -> None:
        super().__init__(name="Vector")


VECTOR = _VectorType()


@register_model(_VectorType)
class _VectorModel(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: Any) -> None:
        super().__init__(manager, kind, FLOATS)


def _define_operator(function: Any, instruction: str) -> None:
    @infer_global(function)
    class Template(ConcreteTemplate):
        cases = (VECTOR(VECTOR, VECTOR),)

    @lower_builtin(function, VECTOR, VECTOR)
    def lower(_context: Any, builder: Any, _signature: Any, arguments: Any) -> Code:
        return getattr(builder, instruction)(*arguments, flags=("contract",))  # allows FMA


for _name, _instruction in {"add": "fadd", "sub": "fsub", "mul": "fmul", "truediv": "fdiv"}.items():
    _define_operator(getattr(operator, _name), _instruction)
    _define_operator(getattr(operator, "i" + _name), _instruction)


def defined(
    signature: Any, emit: Callable[..., Code], reach: int | Callable[..., Code] = 0
) -> tuple[Any, Any]:
    """What `intrinsic` expects. `emit(builder, *arguments)` gets an array as its data pointer.

    If the arguments begin with an array and a start, `reach` is how many values are touched from
    there on, or works that out from the third argument.
    """

    def generate(context: Any, builder: Any, _signature: Any, values: Any) -> Code:
        if reach and context.enable_boundscheck:
            size = context.make_array(signature.args[0])(context, builder, values[0]).nitems
            count = reach(builder, values[2]) if callable(reach) else INDEX(reach)
            last = builder.add(values[1], builder.sub(count, INDEX(1)))
            before = builder.icmp_signed("<", values[1], INDEX(0))
            with builder.if_then(builder.or_(before, builder.icmp_signed(">=", last, size))):
                context.call_conv.return_user_exc(builder, IndexError, ("out of bounds",))
        arguments = [
            context.make_array(kind)(context, builder, value).data
            if isinstance(kind, types.Array)
            else value
            for kind, value in zip(signature.args, values, strict=True)
        ]
        result = emit(builder, *arguments)
        return context.get_dummy_value() if signature.return_type == types.void else result

    return signature, generate


def call(builder: Any, name: str, result: Any, *arguments: Code) -> Code:
    kind = ir.FunctionType(result, [argument.type for argument in arguments])
    return builder.call(cgutils.get_or_insert_function(builder.module, kind, name), arguments)


def constant(value: float) -> Code:
    return ir.Constant(FLOATS, [float(np.float32(value))] * LANES)


def shuffle(builder: Any, first: Code, second: Code, order: list[int]) -> Code:
    return builder.shuffle_vector(first, second, ir.Constant(INTS, order))


def broadcast(builder: Any, value: Code) -> Code:
    one = builder.insert_element(ir.Constant(ir.VectorType(value.type, LANES), None), value, INT(0))
    return shuffle(builder, one, one, [0] * LANES)


def address(builder: Any, data: Code, start: Code) -> Code:
    vector = ir.VectorType(data.type.pointee, LANES)
    return builder.bitcast(builder.gep(data, [start]), vector.as_pointer())


def larger(builder: Any, first: Code, second: Code) -> Code:
    return builder.select(builder.fcmp_ordered(">", first, second), first, second)


def reduce(builder: Any, vector: Code, combine: Callable[[Code, Code], Code]) -> Code:
    for step in (8, 4, 2, 1):
        vector = combine(vector, shuffle(builder, vector, vector, [i ^ step for i in range(LANES)]))
    return builder.extract_element(vector, INT(0))


def top(builder: Any, vector: Code) -> Code:
    return reduce(builder, vector, lambda first, second: larger(builder, first, second))


def polynomial(builder: Any, x: Code, coefficients: tuple[float, ...]) -> Code:
    """Horner's rule, with the highest power's coefficient first."""
    value = constant(coefficients[0])
    for coefficient in coefficients[1:]:
        value = call(builder, "llvm.fmuladd.v16f32", FLOATS, value, x, constant(coefficient))
    return value


def integers(value: int) -> Code:
    return ir.Constant(INTS, [value] * LANES)


def first_lanes(builder: Any, count: Code) -> Code:
    """A mask of the lanes below `count`."""
    lanes = ir.Constant(INTS, list(range(LANES)))
    return builder.icmp_signed("<", lanes, broadcast(builder, builder.trunc(count, INT)))
