"""Blocks, comments, and expressions that stand alone."""

import re

from prpy.matlab import library
from prpy.matlab.translator import kinds as k
from prpy.matlab.translator import syntax as s
from prpy.matlab.translator.assignments import set_variable
from prpy.matlab.translator.calls import evaluated, first_output
from prpy.matlab.translator.code import called, listed, quoted
from prpy.matlab.translator.name_resolution import (
    checked,
    is_variable,
    may_be_function,
    user_function,
)
from prpy.matlab.translator.names import as_call, literal_texts
from prpy.matlab.translator.scope import Line, Scope, Use, write_statement
from prpy.matlab.translator.subscripts import is_reading, spread

# They become comments. The names of an import are missing all the same, and say so.
_WITHOUT_EFFECT = ("clc", "echo", "more", "import")


def write_block(statements: list[s.Statement], scope: Scope) -> None:
    for position, statement in enumerate(statements):
        scope.line = statement.line
        if statement.after_blank and position:
            scope.write("")
        first = len(scope.lines)
        if not isinstance(statement, s.Comment):
            write_statement(statement, scope)
        add_comment(statement, first, scope)


def add_comment(statement: s.Statement, position: int, scope: Scope) -> None:
    """Put a statement's comment on the first line that was written for it, or on its own."""
    if statement.comment is None:
        return
    text = comment(statement.comment)
    if position == len(scope.lines):
        scope.write(text)
    else:
        line = scope.lines[position]
        scope.lines[position] = line._replace(text=f"{line.text}  {text}")


def comment(text: str) -> str:
    """A comment that stays one, and that Python takes for no declaration of an encoding."""
    text = "".join(one if one.isprintable() else " " for one in text.expandtabs(4)).rstrip()
    text = re.sub(r"(coding|^ *fmt|^ *type|^ *noqa)([:=])", r"\1 \2", text)
    if text.startswith("%"):  # a heading, %% or %%%%%
        return "# %" + text if text[1:2] in ("", " ") else "#" + text.replace("%", "#")
    return "#" + " " * (text[:1] not in ("", " ")) + text


def write_indented(statements: list[s.Statement], scope: Scope) -> None:
    first = len(scope.lines)
    scope.depth += 1
    write_block(statements, scope)
    if not any(map(is_code, scope.lines[first:])):
        scope.write("pass")
    scope.depth -= 1


def is_code(line: Line) -> bool:
    return line.text[:1] not in ("", "#")


@write_statement.register
def _refused(node: s.Refused, scope: Scope) -> None:
    scope.write(scope.refused(node.construct).text)


@write_statement.register
def _declare(node: s.Declare, scope: Scope) -> None:
    if node.keyword == "global":
        scope.write(f"ml.declare_global({listed(map(quoted, node.names))})")
    elif scope.function is None:
        scope.write(scope.faulty("only a function can have persistent variables").text)
    for name in node.names:
        scope.bind(name, k.UNKNOWN, node)


@write_statement.register
def _evaluation(node: s.Evaluation, scope: Scope) -> None:
    name, arguments = as_call(node.value) or ("", [])
    if name and is_variable(name, scope):
        if isinstance(node.value, s.Name) and not may_be_function(name, scope):
            if value := checked(name, scope):
                scope.write(value.text)
            if node.prints:
                scope.write(f"ml.display({scope.spelling(name)}, {quoted(name)})")
            return
        name = ""
    texts = literal_texts(arguments)
    is_builtin = bool(name) and not user_function(name, scope)
    if is_builtin and name in ("clear", "clearvars") and _cleared(texts, scope):
        return
    if is_builtin and name in _WITHOUT_EFFECT and texts is not None:
        scope.write(comment(" ".join([name, *texts])))
        return
    _write_value(node, scope)
    if is_builtin and name == "error" and texts and texts[0]:
        scope.state.is_reached = False
    elif name and writes_variables(name, scope):
        _after_unseen_assignments(name, texts, scope)


def _write_value(node: s.Evaluation, scope: Scope) -> None:
    values = is_reading(node.value, scope) and spread(node.value, scope, in_list=True)
    if values and values.is_starred:
        shown = 'ml.display(_value, "ans")' if node.prints else "pass"
        scope.write(f"for _value in {values.text[1:]}: {shown}")
        return
    call = evaluated(node.value, scope, 0)
    if call.is_silent or not (node.prints or "ans" in scope.usage.mentioned):
        scope.write(call.code.text)
    elif "ans" in scope.usage.mentioned:
        value = first_output(call)
        if value.kind.of is None:  # a call without a result leaves ans as it was
            scope.write(f"_value = {value.text}")
            kept = scope.variable_or_none("ans").text
            value = value._replace(
                text=f"{kept} if _value is None else ml.copy(_value)", shares=frozenset()
            )
        set_variable("ans", value, scope, node)
        if node.prints:
            scope.write(
                f'ml.display({scope.spelling("ans") if value.kind.of else "_value"}, "ans")'
            )
    else:
        scope.write(f'ml.display({first_output(call).text}, "ans")')


def clears_by_name(texts: list[str] | None) -> bool:
    """Whether these arguments of ``clear`` are plain names, or stand for all variables."""
    return texts is not None and all(map(str.isidentifier, texts)) and "global" not in texts


def _clears_functions(texts: list[str], scope: Scope) -> bool:
    """Whether ``clear`` may empty persistent or global variables, which have been set by now."""
    module = scope.module
    called_files = {one.name for one in module.found if isinstance(one, Use) and one.callee}
    if not texts or texts[0] not in ("all", "functions", "classes"):
        names = (one for one in texts if one not in module.variables)
        return any(module.surroundings.callee(name) for name in names)
    return bool(called_files or scope.loops or scope.usage.declared or scope.function)


def _cleared(texts: list[str] | None, scope: Scope) -> bool:
    """Write ``clear`` as an assignment of None, if its variables are known."""
    if texts is None or not clears_by_name(texts):
        return False
    state = scope.state
    if not texts or texts[0] in ("all", "variables"):
        if state.is_open or scope.shares_variables or (scope.is_dynamic and scope.function):
            return False
        names = list(state.kinds)
    elif any(scope.usage.declared.get(one) == "global" for one in texts):
        scope.write(scope.refused("clearing a global variable without 'clear global'").text)
        return True
    else:
        names = [one for one in texts if one in state.kinds or state.is_open]
    if _clears_functions(texts, scope):
        scope.write(called("ml.clear", *map(quoted, texts), "workspace={}").text)
    names = [one for one in names if one not in scope.usage.declared]
    if names:
        scope.write(" = ".join([*map(scope.spelling, names), "None"]))
    state.remove(names)
    return True


def writes_variables(name: str, scope: Scope) -> bool:
    """Whether a bare call of this name can assign or clear the caller's variables."""
    if found := user_function(name, scope):
        return getattr(found, "is_script", False)
    declared = getattr(library.find(name), "declaration", None)
    return declared is not None and declared.workspace == "writes"


def _after_unseen_assignments(name: str, texts: list[str] | None, scope: Scope) -> None:
    state, surroundings = scope.state, scope.module.surroundings
    is_script = bool(user_function(name, scope))
    if name in ("clear", "clearvars") and not is_script:
        if texts is not None and texts[:1] in ([], ["all"], ["variables"]):
            state.remove([one for one in state.kinds if one not in scope.usage.declared])
            state.is_open = False
        state.unsure |= state.kinds.keys()
        return
    if name == "load" and not is_script and texts:
        names = surroundings.loaded_names(texts)
        if names is not None:
            state.forget(names)
            # The file may be another one by then, if the program itself saves it.
            if "save" not in scope.usage.mentioned:
                return
    state.forget(list(state.kinds))
    if is_script or name == "run":
        state.forget(surroundings.shared_variables())
        state.unsure |= state.kinds.keys()
    state.is_open |= not is_script or surroundings.shares_unknown_variables()
