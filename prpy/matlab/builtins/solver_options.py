"""The structs of options for MATLAB's solvers."""

from prpy.matlab.builtins.numeric_arguments import choice, is_omitted
from prpy.matlab.runtime.calls import builtin
from prpy.matlab.runtime.errors import MatlabError, UnsupportedError
from prpy.matlab.runtime.values import Struct, Value, as_text, empty, is_handle

_OPTIMSET = """Display MaxFunEvals MaxIter TolFun TolX FunValCheck OutputFcn PlotFcns Algorithm
DerivativeCheck Diagnostics DiffMaxChange DiffMinChange FinDiffType GradConstr GradObj Hessian
HessUpdate Jacobian LargeScale Simplex TolCon TypicalX UseParallel"""
_STATSET = """Display MaxFunEvals MaxIter TolBnd TolFun TolTypeFun TolX TolTypeX GradObj Jacobian
DerivStep FunValCheck Robust RobustWgtFun WgtFun Tune UseParallel UseSubstreams Streams OutputFcn"""
_NEW_NAMES = {
    "maxiterations": "MaxIter",
    "maxfunctionevaluations": "MaxFunEvals",
    "optimalitytolerance": "TolFun",
    "functiontolerance": "TolFun",
    "steptolerance": "TolX",
    "constrainttolerance": "TolCon",
    "specifyobjectivegradient": "GradObj",
}


def _updated(fields: str, args: tuple[Value, ...]) -> Struct:
    """Options from a solver's name, or from other structs, and then pairs of a name and a value."""
    options = {name: empty() for name in fields.split()}
    names = {name.lower(): name for name in options}
    if len(args) % 2 and (isinstance(args[0], str) or is_handle(args[0]) or is_omitted(args[0])):
        args = args[1:]  # each solver has its own defaults for what is empty
    while args and isinstance(args[0], Struct):
        options |= {name: one for name, one in vars(args[0]).items() if not is_omitted(one)}
        args = args[1:]
    if len(args) % 2:
        raise MatlabError("the options must be pairs of a name and a value.")
    for name, value in zip(args[::2], args[1::2], strict=True):
        known = _NEW_NAMES.get(as_text(name, "an option's name").lower())
        options[known or names[choice(name, *names)]] = value
    return Struct(**options)


@builtin("optimset", "optimoptions")
def optimset(*args: Value) -> Value:
    return _updated(_OPTIMSET, args)


@builtin()
def statset(*args: Value) -> Value:
    return _updated(_STATSET, args)


@builtin("optimget", "statget")
def option(options: Value, name: Value, default: Value = None, flag: Value = None) -> Value:
    if not is_omitted(options) and not isinstance(options, Struct):
        raise MatlabError("the options must be a struct, as optimset makes.")
    wanted = as_text(name, "the name").lower()
    for field, value in [] if is_omitted(options) else [*vars(options).items()][::-1]:
        if _NEW_NAMES.get(field.lower(), field).lower() == wanted and not is_omitted(value):
            return value
    return empty() if default is None else default


def refuse_callbacks(options: Value) -> None:
    for name in ("OutputFcn", "PlotFcns"):
        if not is_omitted(option(options, name)):
            raise UnsupportedError(f"the option {name} is not supported.")
