"""A whole file: its imports, its functions and its script."""

import itertools
import re

from prpy.matlab import library
from prpy.matlab.builtins.graphics.figures import draws
from prpy.matlab.runtime.workspace import python_name
from prpy.matlab.translator import kinds as k
from prpy.matlab.translator import syntax as s
from prpy.matlab.translator.calls import evaluated
from prpy.matlab.translator.code import listed, quoted
from prpy.matlab.translator.control import write_return
from prpy.matlab.translator.handles import parameter_list
from prpy.matlab.translator.interface import Gap, Surroundings, Translation
from prpy.matlab.translator.names import Usage, literal_texts, signature_of
from prpy.matlab.translator.scope import Line, Module, Scope, Use
from prpy.matlab.translator.statements import (
    add_comment,
    clears_by_name,
    is_code,
    write_block,
    writes_variables,
)

_IF_MAIN = 'if __name__ == "__main__":'
_LIBRARIES = {"np": "import numpy as np", "pr": "import prpy as pr"}


def translate(file: s.File, name: str, module_name: str, surroundings: Surroundings) -> Translation:
    """The Python for a file that MATLAB knows by one name, and Python by the other."""
    usages = [Usage().scan(function.body) for function in file.functions]
    script = Usage().scan(file.script or [])
    module = _module(name, [script, *usages], surroundings)
    module.variables |= {one for function in file.functions for one in function.parameters}
    shared = surroundings.shared_variables() if file.script is not None else frozenset()
    module.variables |= shared
    module.functions = {one.name: (python_name(one.name), one) for one in file.functions}
    main = None
    if file.script is None and file.functions:  # MATLAB knows the first by the name of its file
        del module.functions[file.functions[0].name]
        main = python_name(module_name)
        module.functions[name] = main, file.functions[0]
    statements = file.script or (file.functions[0].leading if main else [])
    heading = _heading(statements)
    opening = Scope(module, Usage())
    write_block(heading, opening)
    lines = []
    for position, (function, usage) in enumerate(zip(file.functions, usages, strict=True)):
        is_main = main is not None and position == 0
        scope = Scope(module, usage, function, is_certain=is_main)
        write_block(function.leading[len(heading) * is_main :], scope)
        _write_function(function, main if main and is_main else python_name(function.name), scope)
        lines += [*scope.lines, Line(0, "", function.line)]
    if file.script is not None:
        if entering := _entering(module):
            lines += [Line(0, _IF_MAIN, 1), Line(1, entering[0], 1), Line(0, "", 1)]
        lines += _script(file.script[len(heading) :], Scope(module, script), shared)
    elif main and not (file.functions[0].parameters or file.functions[0].outputs):
        # Such a function is run as a script is.
        line, calls = file.functions[0].line, [*_entering(module), f"{main}()", *_showing(module)]
        lines += [Line(0, _IF_MAIN, line)]
        lines += [Line(1, text, line) for text in calls]
    return _finished(opening.lines, lines, module)


def translate_statements(
    file: s.File, variables: set[str], surroundings: Surroundings
) -> Translation:
    """The text of an ``eval``, which runs with these variables as its globals."""
    scope = _evaluating(Usage().scan(file.script or []), variables, surroundings)
    lines = _with_initial_values(file.script or [], scope)
    return _finished([], lines, scope.module)


def translate_expression(
    expression: s.Expression, variables: set[str], surroundings: Surroundings, nargout: int = 1
) -> Translation:
    """As ``translate_statements``. It leaves its value, or a tuple of several, in ``_result``."""
    usage = Usage().scan([s.Evaluation(expression, False, line=1)])
    scope = _evaluating(usage, variables, surroundings)
    scope.line, scope.is_dynamic = 1, True
    call = evaluated(expression, scope, nargout)
    taken = "[0]" if nargout <= 1 else f"[:{nargout}]"
    scope.write(f"_result = {call.code.atom}{taken * (len(call.outputs) > max(nargout, 1))}")
    return _finished([], scope.lines, scope.module)


def _module(name: str, usages: list[Usage], surroundings: Surroundings) -> Module:
    variables = {one for usage in usages for one in usage.assigned}
    commands = {command for usage in usages for command, _ in usage.commands}
    return Module(
        name, surroundings, {}, variables, not commands.isdisjoint(["addpath", "cd", "path"])
    )


def _evaluating(usage: Usage, variables: set[str], surroundings: Surroundings) -> Scope:
    scope = Scope(
        _module("", [usage], surroundings), usage, shares_variables=True, is_evaluated=True
    )
    scope.module.variables |= variables
    scope.state.kinds = dict.fromkeys(variables, k.UNKNOWN)
    _declare_shared(scope, "")
    return scope


def _is_comment(statement: s.Statement) -> bool:
    return isinstance(statement, s.Comment)


def _heading(statements: list[s.Statement]) -> list[s.Statement]:
    """The first comments, unless they belong to the code right below them."""
    for position, statement in enumerate(statements):
        if position and statement.after_blank:
            return statements[:position]
        if not _is_comment(statement):
            return []
    return statements


def _declare_shared(scope: Scope, holder: str) -> None:
    for name, keyword in scope.usage.declared.items():
        owner = "ml.shared" if keyword == "global" else holder
        scope.spellings[name] = f"{owner}.{python_name(name)}" if owner else python_name(name)


def _note_other_writers(scope: Scope) -> None:
    """Find out whether a load, an eval or a script assigns variables of this scope."""
    for name, arguments in scope.usage.commands:
        is_static = name in ("clear", "clearvars") and clears_by_name(literal_texts(arguments))
        if not is_static and name not in scope.usage.assigned and writes_variables(name, scope):
            scope.is_dynamic = True
            scope.shares_variables |= name not in ("load", "clear", "clearvars")


def _inherit_globals(scope: Scope, parameters: list[str]) -> list[str]:
    """A script's ``global`` holds for its callers too, and theirs for the script."""
    if not scope.shares_variables:
        return []
    shared = scope.module.surroundings.shared_globals()
    names = sorted(shared - {*scope.usage.declared, *parameters})
    scope.usage.declare(names, "global")
    return names


def _write_inherited(names: list[str], scope: Scope) -> None:
    if names:
        scope.write(f"ml.use_globals({listed(map(quoted, names))})")
        scope.state.forget(names)


def _script(statements: list[s.Statement], scope: Scope, shared: frozenset[str]) -> list[Line]:
    _note_other_writers(scope)
    if scope.module.surroundings.is_run_by_others():
        scope.state.forget(shared)
        scope.state.is_open = scope.module.surroundings.shares_unknown_variables()
        scope.is_dynamic = scope.shares_variables = True
    inherited = _inherit_globals(scope, [])
    _declare_shared(scope, "")
    _write_inherited(inherited, scope)
    lines = _with_initial_values(statements, scope)
    for text in _showing(scope.module):
        lines += [Line(0, "", scope.line), Line(0, text, scope.line)]
    return lines


def _entering(module: Module) -> list[str]:
    """A script runs in its own folder, wherever Python was started."""
    return ["ml.cd(ml.fileparts(__file__))"] * module.surroundings.uses_files()


def _showing(module: Module) -> list[str]:
    return ["ml.show_figures()"] * any(isinstance(one, Use) and _draws(one) for one in module.found)


def _draws(use: Use) -> bool:
    return (
        use.callee is None and (function := library.find(use.name)) is not None and draws(function)
    )


def _with_initial_values(statements: list[s.Statement], scope: Scope) -> list[Line]:
    """Write a body. Variables that may be used before they exist get None where they first can."""
    given, first = set(scope.state.kinds), len(scope.lines)
    starts: dict[str, tuple[int, int]] = {}
    for position, statement in enumerate(statements):
        if statement.after_blank and position:
            scope.write("")
        start, known = len(scope.lines), set(scope.state.kinds)
        write_block([statement], scope)
        for name in scope.state.kinds.keys() - known | scope.needs_none:
            starts.setdefault(name, (start, statement.line))
    if scope.function and scope.state.is_reached:
        if scope.function.outputs:
            write_return(scope)
        elif not any(map(is_code, scope.lines[first:])):
            scope.write("pass")
    inserted = []
    for name in sorted(scope.needs_none - (given if scope.function else set())):
        start, line = starts.get(name, (first, scope.line))
        start = first if scope.is_dynamic else start
        may_exist = scope.function is None and (name in given or scope.is_dynamic)
        value = f"globals().get({quoted(python_name(name))})" if may_exist else "None"
        if name not in scope.usage.declared:
            inserted.append((start, Line(scope.depth, f"{scope.spelling(name)} = {value}", line)))
    for start, line_of_code in sorted(inserted, reverse=True):
        scope.lines.insert(start, line_of_code)
    return scope.lines


def _write_function(function: s.Function, name: str, scope: Scope) -> None:
    usage, scope.line = scope.usage, function.line
    _note_other_writers(scope)
    inherited = _inherit_globals(scope, function.parameters)
    _declare_shared(scope, f"{name}_persistent")
    if persistent := [one for one, keyword in usage.declared.items() if keyword == "persistent"]:
        fields = listed(f"{python_name(one)}=ml.empty()" for one in persistent)
        scope.write(f"{name}_persistent = ml.Struct({fields})")
    parameters = parameter_list(function.parameters)
    has_list = parameters[-1:] == ["*varargin"]
    default = "=None" * signature_of(function).has_defaults
    signature = [one if one[0] == "*" else one + default for one in parameters]
    signature += ["*", "nargout=1"][has_list:] * signature_of(function).takes_nargout
    scope.write(f"def {name}({listed(signature)}):")
    add_comment(function, len(scope.lines) - 1, scope)
    scope.depth += 1
    body = function.body
    help_text = _heading(body) or list(itertools.takewhile(_is_comment, body))
    write_block(help_text, scope)
    scope.line = function.line
    _write_entry(function, parameters, scope)
    _write_inherited(inherited, scope)
    _with_initial_values(body[len(help_text) :], scope)


def _write_entry(function: s.Function, parameters: list[str], scope: Scope) -> None:
    """Make variables of the arguments."""
    given = {name: k.UNKNOWN for name in function.parameters if name != "~"}
    mentioned = scope.usage.mentioned
    if scope.shares_variables or not mentioned.isdisjoint(["nargin", "narginchk", "nargchk"]):
        scope.write(f"nargin = ml.nargin({listed(parameters)})")
        given["nargin"] = k.COUNT
    if signature_of(function).takes_nargout:
        given["nargout"] = k.COUNT
    for name, kind in given.items():
        if name == "varargin" and parameters[-1] == "*varargin":
            scope.write("varargin = ml.cell_of(varargin)")
            kind = k.CELL
        elif kind is k.UNKNOWN and scope.changes_later(name):
            scope.write(f"{python_name(name)} = ml.copy({python_name(name)})")
        scope.bind(name, kind, function)
    if scope.is_dynamic:
        names = [python_name(name) for name in given]
        scope.write(f"ws = ml.Struct({listed(f'{name}={name}' for name in names)})")


def _finished(heading: list[Line], body: list[Line], module: Module) -> Translation:
    uses = [one for one in module.found if isinstance(one, Use)]
    imports = [Line(0, text, 1) for text in _imports(uses, body)]
    blank = [Line(0, "", 1)]
    lines = [*heading, *blank * bool(heading and imports), *imports, *blank * bool(imports), *body]
    text = "".join(f"{'    ' * one.depth * bool(one.text)}{one.text}\n" for one in lines)
    callees: dict[str, bool] = {}
    for use in uses:
        if use.callee:
            callees[use.name] = callees.get(use.name, False) or use.is_certain
    gaps = list(dict.fromkeys(one for one in module.found if isinstance(one, Gap)))
    functions = frozenset(use.name for use in uses if use.after_load)
    return Translation(text, [one.source for one in lines], gaps, callees, functions)


def _imports(uses: list[Use], body: list[Line]) -> list[str]:
    code = "\n".join(line.text for line in body if is_code(line))
    packages = set(re.findall(r"(?<![\w.])(np|pr|ml)\.", code))
    routines = sorted({use.name for use in uses if use.spelling == use.name and not use.callee})
    own, distant = [], []
    for use in sorted({use.name: use for use in uses if use.callee}.values()):
        assert use.callee
        name = python_name(use.callee.module)
        if use.callee.is_script:
            continue
        if use.callee.location:
            place = listed(["__file__", quoted(use.callee.location), quoted(name)])
            distant.append(f"{use.spelling} = ml.imported({place})")
        else:
            alias = "" if use.spelling == name else f" as {use.spelling}"
            own.append(f"from {use.callee.module} import {name}{alias}")
    libraries = [line for name, line in _LIBRARIES.items() if name in packages]
    libraries += [f"from prpy import {listed(routines)}"] * bool(routines)
    libraries += ["from prpy import matlab as ml"] * bool("ml" in packages or distant)
    groups = [group for group in (libraries, own, distant) if group]
    return [line for position, group in enumerate(groups) for line in [""] * bool(position) + group]
