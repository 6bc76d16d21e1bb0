"""Calls: of a function of the file, of a user's file, or of one of the library."""

from collections.abc import Callable
from typing import Any, NamedTuple

from prpy.core.dataset import Dataset
from prpy.matlab import library
from prpy.matlab.runtime.calls import BUILTINS
from prpy.matlab.translator import idioms
from prpy.matlab.translator import kinds as k
from prpy.matlab.translator import syntax as s
from prpy.matlab.translator.builtin_kinds import output_kinds
from prpy.matlab.translator.code import Code, called, quoted
from prpy.matlab.translator.kinds import Kind
from prpy.matlab.translator.literals import text
from prpy.matlab.translator.name_resolution import (
    absent,
    is_variable,
    library_name,
    may_be_function,
    reference,
)
from prpy.matlab.translator.names import as_call, signature_of
from prpy.matlab.translator.operators import multiplied
from prpy.matlab.translator.routine_calls import RoutineCall, routine_call
from prpy.matlab.translator.scope import Scope, translated
from prpy.matlab.translator.subscripts import (
    container,
    content,
    field,
    indexed,
    spread,
    subscripts_of,
)

# How many outputs are asked for: 0 by a bare statement, or the Python text that computes it.
Nargout = int | str
_TAKE_LISTS = frozenset(
    [
        "blkdiag",
        "cat",
        "char",
        "deal",
        "fprintf",
        "horzcat",
        "isequal",
        "legend",
        "sprintf",
        "str2mat",
        "strcat",
        "strvcat",
        "vertcat",
        "feval",
        "fullfile",
    ]
)
_USE_HANDLE_AT_ONCE = ("arrayfun", "bsxfun", "cellfun", "fminbnd", "fminsearch", "structfun")
_KINDS = {bool: k.TRUTH, int: k.INTEGER, float: k.NUMBER, str: k.STR, Dataset: k.DATASET}


class Call(NamedTuple):
    code: Code
    outputs: list[Kind]  # of the values that it returns, which may be more than were asked for
    is_silent: bool = False  # whether, as a statement, it gives no `ans`


def _giving(code: Code, nargout: Nargout) -> Call:
    several = isinstance(nargout, int) and nargout > 1
    return Call(code, [k.UNKNOWN] * int(nargout) if several else [code.kind])


@translated.register(s.Name)
@translated.register(s.Index)
@translated.register(s.Field)
def _one_value(node: s.Expression, scope: Scope) -> Code:
    return first_output(evaluated(node, scope, 1))


def first_output(call: Call) -> Code:
    if len(call.outputs) == 1:
        return call.code
    return Code(f"{call.code.atom}[0]", call.outputs[0])


def evaluated(node: s.Expression, scope: Scope, nargout: Nargout) -> Call:
    """Any expression, asked for this many outputs."""
    while isinstance(node, s.Parentheses) and nargout != 1:
        node = node.inner
    if (call := as_call(node) or _as_package_call(node)) and not is_variable(call[0], scope):
        return _function_call(*call, scope, nargout)
    if call and may_be_function(call[0], scope):
        return _giving(_variable_or_function(call[0], node, scope, nargout), nargout)
    if call and call[0] in ("nargin", "nargout") and call[1]:  # nargin('f'), in a function
        return _function_call(*call, scope, nargout)
    if isinstance(node, s.Index) and not node.braces:
        return _giving(indexed(translated(node.base, scope), node, scope, nargout), nargout)
    if isinstance(node, s.Binary) and node.operator == "*":
        return _giving(multiplied(node, scope, nargout), nargout)
    if isinstance(node, s.Index | s.Field):
        base, several = container(node.base, scope), nargout not in (0, 1)
        if isinstance(node, s.Field):
            code = field(base, translated(node.name, scope), several=several)
        else:
            code = content(base, subscripts_of(node, base, scope), several=several)
        if several:
            code = called("ml.outputs", str(nargout), code.text)._replace(shares=code.shares)
        return _giving(code, nargout)
    code = scope.variable(node.name) if isinstance(node, s.Name) else translated(node, scope)
    if nargout not in (0, 1):
        code = called("ml.outputs", str(nargout), code.text)  # which says that it has only one
    return _giving(code, nargout)


def _variable_or_function(name: str, node: s.Expression, scope: Scope, nargout: Nargout) -> Code:
    with scope.conditionally():
        call = _function_call(name, getattr(node, "arguments", []), scope, nargout)
    code = variable = scope.variable_or_none(name)._replace(shares=frozenset([name]))
    if isinstance(node, s.Index):
        code = indexed(variable, node, scope, nargout)
    result = call.code.text if nargout not in (0, 1) else first_output(call).text
    if isinstance(nargout, int) and 1 < nargout < len(call.outputs):
        result = f"{call.code.atom}[:{nargout}]"
    either = f"({result} if {variable.text} is None else {code.text})"
    return Code(either, shares=code.shares | call.code.shares)


def _as_package_call(node: s.Expression) -> tuple[str, list[s.Expression]] | None:
    """``containers.Map(...)`` as a call of ``containers_Map``."""
    arguments = node.arguments if isinstance(node, s.Index) and not node.braces else None
    match node.base if isinstance(node, s.Index) and arguments is not None else node:
        case s.Field(base=s.Name(name="containers"), name=s.Text(value=member)):
            return f"containers_{member}", arguments or []
    return None


def _function_call(name: str, nodes: list[s.Expression], scope: Scope, nargout: Nargout) -> Call:
    callee = None if name in scope.module.functions else scope.module.surroundings.callee(name)
    if callee and callee.is_script:
        if nodes or nargout != 0:
            fault = f"{name} is a script, so it has no arguments and no outputs"
            return _giving(scope.faulty(fault), nargout)
        location = scope.use(name, quoted(callee.location or f"{callee.module}.py"), callee)
        code = called("ml.run_script", "__file__", location, f"workspace={scope.workspace}")
        return Call(code, [k.UNKNOWN], is_silent=True)
    if name == "nargout":
        return _giving(_declared_outputs(nodes, scope), nargout)
    outside, scope.is_used_at_once = scope.is_used_at_once, name in _USE_HANDLE_AT_ONCE
    arguments = [spread(one, scope, in_list=name in _TAKE_LISTS) for one in nodes]
    scope.is_used_at_once = outside
    if (found := reference(name, scope)) or name == "feval":
        arguments = list(map(scope.as_argument, arguments))
    if found:
        return _user_call(name, *found, arguments, scope, nargout)
    if name == "mfilename":
        if not arguments:
            return _giving(text(scope.module.name), nargout)
        return _giving(called("ml.mfilename", *arguments, "file=__file__", kind=k.STR), nargout)
    if function := library.find(name):
        return _library_call(name, function, arguments, scope, nargout)
    if name in scope.usage.assigned and not scope.module.finds_later:
        return _giving(scope.faulty(f"the variable {name} has no value yet"), nargout)
    return dynamic_call(absent(name, scope).text, arguments, nargout)


def _declared_outputs(nodes: list[s.Expression], scope: Scope) -> Code:
    """``nargout('f')``, which is negative if the last output is varargout."""
    match nodes:
        case []:
            return scope.refused("nargout outside the code of a function")
        case [s.Text(value=name) | s.Handle(name=name)]:
            if (found := reference(name, scope)) and found[1]:
                outputs = found[1].outputs
                return Code(f"{'-' * (outputs[-1:] == ['varargout'])}{len(outputs)}.0")
    return scope.refused("nargout of other than the name of a function of yours")


def dynamic_call(function: str, arguments: list[Code], nargout: Nargout) -> Call:
    asked = [] if nargout == 1 else [f"nargout={nargout}"]
    code = called("ml.call", function, *(one.text for one in arguments), *asked)
    return _giving(code._replace(shares=_shared_by(arguments, nargout)), nargout)


def _shared_by(arguments: list[Code], nargout: Nargout) -> frozenset[str]:
    """A user's function may return its arguments, or the same array twice."""
    shares = [one.shares for one in arguments if not one.kind.is_immutable]
    return frozenset([] if nargout in (0, 1) else [""]).union(*shares)


def _user_call(
    name: str,
    spelling: str,
    function: s.Function | None,
    arguments: list[Code],
    scope: Scope,
    nargout: Nargout,
) -> Call:
    if function is None or isinstance(nargout, str) or any(one.is_starred for one in arguments):
        return dynamic_call(spelling, arguments, nargout)
    parameters, outputs = function.parameters, function.outputs
    if len(arguments) > len(parameters) and parameters[-1:] != ["varargin"]:
        fault = f"{name} is called with {len(arguments)} arguments, but takes {len(parameters)}"
        return _giving(scope.faulty(fault), nargout)
    if nargout > len(outputs) and outputs[-1:] != ["varargout"]:
        fault = f"{name} is asked for {nargout} of its outputs, but has {len(outputs)}"
        return _giving(scope.faulty(fault), nargout)
    texts = [one.text for one in arguments]
    if not signature_of(function).has_defaults:
        texts += ["None"] * (len(parameters) - len(texts))
    texts += [f"nargout={nargout}"] * (nargout != 1 and signature_of(function).takes_nargout)
    code = called(spelling, *texts)._replace(shares=_shared_by(arguments, nargout))
    return _giving(code, nargout)._replace(is_silent=not outputs)


def _library_call(
    name: str, function: Callable[..., Any], arguments: list[Code], scope: Scope, nargout: Nargout
) -> Call:
    declared = function.declaration  # type: ignore[attr-defined]
    if declared.gives is None and nargout != 0 and isinstance(nargout, int):
        return _giving(scope.faulty(f"{name} is asked for an output, but has none"), nargout)
    sets = declared.alone == "setting" and bool(arguments)
    is_silent = declared.gives is None or declared.alone in ("dropped", "command") or sets
    unsaid = [0] if sets else [0, 1] if declared.alone in ("ans", "dropped") else [1]
    keywords = [f"nargout={nargout}"] * (nargout not in unsaid)
    if declared.workspace and not (name == "load" and nargout):
        keywords.append(f"workspace={scope.workspace}")
    kinds = [_KINDS.get(declared.gives, k.UNKNOWN)] if nargout in (0, 1) else None
    if isinstance(nargout, int) and not any(one.is_starred for one in arguments):
        if name not in BUILTINS or function.__module__.startswith("prpy.matlab.prtools"):
            given = [one.kind.but(is_list=True) if one.is_list else one.kind for one in arguments]
            found = routine_call(name, given, nargout)
            if found.spelling != "bridged":
                is_silent |= found.is_silent
                return _direct_call(name, found, arguments, scope)._replace(is_silent=is_silent)
            kinds = kinds if found.outputs == [k.UNKNOWN] else found.outputs
        else:
            arguments = idioms.tidied(name, arguments)
            if plain := idioms.in_plain_python(name, arguments, nargout):
                scope.use(name, "")
                return Call(*plain, is_silent=is_silent or name in idioms.PRINTING)
            kinds = output_kinds(name, arguments, nargout) or kinds
    # A raw function has no wrapper that would make an array of a list.
    is_raw = name in BUILTINS and not hasattr(function, "__wrapped__")
    texts = [one.text if is_raw else one.argument for one in arguments]
    code = called(library_name(name, scope), *texts, *keywords)
    if kinds and len(kinds) == 1:
        code = code._replace(kind=kinds[0])
    return Call(code, kinds or _giving(code, nargout).outputs, is_silent)


def _direct_call(name: str, found: RoutineCall, arguments: list[Code], scope: Scope) -> Call:
    outputs = [*found.outputs, *[k.UNKNOWN] * (found.returned - len(found.outputs))]
    kind = outputs[0] if len(outputs) == 1 else k.UNKNOWN
    texts = [one.argument if one.is_list else one.text for one in arguments]
    if found.spelling == "bare":
        return Call(Code(scope.routine(name), kind), outputs)
    return Call(called(scope.routine(name), *texts, kind=kind), outputs)
