"""Function handles and anonymous functions."""

from prpy.matlab import library
from prpy.matlab.runtime.workspace import python_name
from prpy.matlab.translator import kinds as k
from prpy.matlab.translator import syntax as s
from prpy.matlab.translator.calls import dynamic_call, evaluated, first_output
from prpy.matlab.translator.code import Code, Precedence, listed
from prpy.matlab.translator.name_resolution import (
    absent,
    is_variable,
    library_name,
    reference,
    user_function,
)
from prpy.matlab.translator.names import as_call, signature_of, walk
from prpy.matlab.translator.scope import Scope, translated


@translated.register
def _handle(node: s.Handle, scope: Scope) -> Code:
    with scope.conditionally():
        if found := reference(node.name, scope):
            return Code(found[0], k.HANDLE)
        if library.find(node.name):
            return Code(library_name(node.name, scope), k.HANDLE)
        call = dynamic_call(absent(node.name, scope).text, [Code("*args")], "nargout")
    return Code(f"lambda *args, nargout=1: {call.code.text}", k.HANDLE, Precedence.LAMBDA)


@translated.register
def _lambda(node: s.Lambda, scope: Scope) -> Code:
    parameters = parameter_list(node.parameters)
    used = dict.fromkeys(one.name for one in walk(node.body) if isinstance(one, s.Name))
    outer = scope.state, scope.spellings, scope.ends
    spellings = {name: python_name(name) for name in node.parameters}
    spellings |= {"varargin": "ml.cell_of(varargin)"} if "varargin" in spellings else {}
    # A handle keeps the values of the moment, where Python's would see later ones.
    keywords = []
    for name in used:
        is_captured = name not in spellings and is_variable(name, scope)
        if is_captured and (value := _captured(name, scope)):
            keywords.append(f"{python_name(name)}={value}")
            spellings[name] = python_name(name)
    scope.state, scope.spellings, scope.ends = scope.state.copy(), scope.spellings | spellings, []
    scope.state.kinds |= dict.fromkeys(node.parameters, k.UNKNOWN)
    scope.state.unsure -= set(node.parameters)
    was_used_at_once, scope.is_used_at_once = scope.is_used_at_once, False
    with scope.conditionally():
        passes_on = _may_vary_in_outputs(node.body, scope)
        call = evaluated(node.body, scope, "nargout" if passes_on else 1)
    scope.state, scope.spellings, scope.ends = outer
    scope.is_used_at_once = was_used_at_once
    keywords += ["nargout=1"] * passes_on
    parameters += ["*"] * bool(keywords and "varargin" not in node.parameters) + keywords
    header = f"lambda {listed(parameters)}".strip()
    return Code(f"{header}: {first_output(call).text}", k.HANDLE, Precedence.LAMBDA)


def parameter_list(names: list[str]) -> list[str]:
    return [
        "*varargin"
        if name == "varargin" and position == len(names)
        else python_name(name.replace("~", f"_{position}"))
        for position, name in enumerate(names, 1)
    ]


def _captured(name: str, scope: Scope) -> str | None:
    """What a lambda must store of a variable, unless that stays as it is."""
    value = scope.variable_or_none(name) if name in scope.state.kinds else scope.variable(name)
    # The value may be the caller's, who can change it after the handle has been returned.
    may_be_borrowed = scope.function is not None or scope.spellings.get(name) == python_name(name)
    may_show = not scope.is_used_at_once and (may_be_borrowed or scope.changes_later(name))
    if may_show and not value.kind.is_immutable:
        return f"ml.copy({value.text})"
    is_cleared = not scope.usage.mentioned.isdisjoint(["clear", "clearvars"])
    may_change = scope.is_dynamic or is_cleared or scope.usage.assigned.get(name, 0) >= scope.line
    return value.text if may_change else None


def _may_vary_in_outputs(node: s.Expression, scope: Scope) -> bool:
    """Whether this is a call that can give another number of outputs than one."""
    if (call := as_call(node)) is None:
        return isinstance(node, s.Index)  # s.f(x), c{1}(x) and c{:}
    if is_variable(name := call[0], scope):
        return isinstance(node, s.Index) and scope.variable(name).kind.of in (None, "handle")
    if found := user_function(name, scope):
        function = found.function if hasattr(found, "function") else found[1]
        return (
            function is None or len(function.outputs) != 1 or signature_of(function).takes_nargout
        )
    if (function := library.find(name)) is None:
        return False
    declared = function.declaration  # type: ignore[attr-defined]
    return declared.several_outputs or declared.gives is None
