"""LLVM's mathematical functions on each lane of a SIMD vector."""

from typing import Any

from llvmlite import ir
from numba.core import cgutils
from numba.extending import intrinsic


def _unary(name: str) -> Any:
    def codegen(_context: Any, builder: Any, _signature: Any, args: Any) -> Any:
        vector = args[0].type
        full_name = f"llvm.{name}.v{vector.count}{vector.element.intrinsic_name}"
        kind = ir.FunctionType(vector, [vector])
        return builder.call(cgutils.get_or_insert_function(builder.module, kind, full_name), args)

    return intrinsic(lambda _, a: (a(a), codegen))


absolute = _unary("fabs")
sqrt = _unary("sqrt")
