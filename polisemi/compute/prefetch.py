"""A hint that lets a kernel overlap its waits for memory."""

from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic


def _typed(_: Any, array: Any, index: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, values: Any) -> None:
        data = context.make_array(array)(context, builder, values[0]).data
        place = context.cast(builder, values[1], index, types.intp)
        address = builder.bitcast(builder.gep(data, [place]), cgutils.voidptr_t)
        kind = ir.FunctionType(ir.VoidType(), [address.type, *[cgutils.int32_t] * 3])
        hint = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
        reading, into_all_caches, of_data = map(cgutils.int32_t, (0, 3, 1))
        builder.call(hint, [address, reading, into_all_caches, of_data])

    return types.void(array, index), generate


# `prefetch(array, index)` starts loading that item into the cache, and never faults.
prefetch = intrinsic(_typed)
