"""``userkernel``, whose function is stored by its name."""

from typing import Any

from prpy.core.errors import PrpyError, described
from prpy.core.mapping import Mapping
from prpy.core.names import NO_NAMES
from prpy.core.namespace import public_names
from prpy.io.matlab.mappings.compositions import arguments_from
from prpy.io.matlab.mappings.leaves import Leaf, leaf
from prpy.io.matlab.mappings.parameters import ANY, feature_names_of, finite
from prpy.io.matlab.mappings.routines import adapter
from prpy.transform.user_kernel import UserKernel, userkernel

_DISTANCES = ("distm", "sqeucldistm", "eudistm", "lpdistm", "cosdistm", "corrdistm")


def _function(name: Any) -> Any:
    """Any other name would be a function of the file's author, or one that is no proximity."""
    if not isinstance(name, str) or name not in _DISTANCES:
        raise PrpyError(
            f"its kernel is the MATLAB function {described(name)}, which the file does not hold. "
            "Write that as a Python function f(x, y), and train userkernel(f)."
        )
    return public_names()[name]


@adapter("userkernel")
def _untrained(r: Any, name: Any, *pars: Any) -> Mapping:
    return userkernel(None, r, _function(name), *pars)


@leaf("userkernel")
def _trained(data: Any, inputs: int, outputs: int) -> Leaf:
    objects, name, pars = data
    x = finite(objects, "objects", ANY, inputs)
    model = UserKernel(_function(name), tuple(arguments_from(pars)), x, NO_NAMES)
    return Leaf(model, feature_names_of(objects))
