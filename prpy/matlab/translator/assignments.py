"""Assignments: to a variable, into a part of one, and of several outputs."""

from prpy.matlab.translator import kinds as k
from prpy.matlab.translator import syntax as s
from prpy.matlab.translator.calls import Call, evaluated
from prpy.matlab.translator.code import Code, called, listed, quoted
from prpy.matlab.translator.element_assignments import after_assignment, set_elements
from prpy.matlab.translator.kinds import Kind
from prpy.matlab.translator.literals import concatenated
from prpy.matlab.translator.name_resolution import (
    calls_user_function,
    checked,
)
from prpy.matlab.translator.names import split_target, walk
from prpy.matlab.translator.scope import Scope, is_attribute, translated, write_statement
from prpy.matlab.translator.subscripts import (
    content,
    field,
    is_reading,
    spread,
    subscripts_of,
)


@write_statement.register
def _assignment(node: s.Assignment, scope: Scope) -> None:
    roots = [split_target(target)[0] for target in node.targets if target]
    names = [root.name for root in roots if isinstance(root, s.Name)]
    if len(names) != len(roots):
        scope.write(scope.faulty("only a variable or a part of one can be assigned to").text)
        return
    target = node.targets[0]
    # Brackets round a lone field or content have no other purpose: [s.name] = deal(0).
    is_list = len(node.targets) == 1 and target is not None and is_reading(target, scope)
    if node.in_brackets and (is_list or any(map(_may_be_several, node.targets))):
        _assign_to_list(node, scope)
    elif len(node.targets) > 1 or target is None:
        _unpack(node.targets, evaluated(node.value, scope, len(node.targets)), scope)
    elif isinstance(target, s.Name):
        _assign_to_variable(target, node.value, scope)
    elif _is_deletion(target, node.value):
        _delete(target, scope)
    else:
        value = translated(node.value, scope)
        if names[0] in scope.usage.declared and calls_user_function(node.value, scope):
            scope.write(f"_value = {value.text}")  # the call may replace the variable
            value = Code("_value", value.kind, shares=value.shares)
        assign_into(target, value, scope)
    for name in names if node.prints else ():
        scope.write(f"ml.display({scope.spelling(name)}, {quoted(name)})")


def _assign_to_variable(target: s.Name, node: s.Expression, scope: Scope) -> None:
    call = _value_for(name := target.name, node, scope)
    if len(call.outputs) == 1:
        set_variable(name, call.code, scope, target)
    else:
        _unpack([target], call, scope)


def _value_for(name: str, node: s.Expression, scope: Scope) -> Call:
    if is_reading(node, scope):
        value = spread(node, scope)
        if value.is_starred:  # of a comma-separated list, the first
            value = called("ml.outputs", "1", value.text)._replace(shares=value.shares)
        return Call(value, [value.kind])
    if isinstance(node, s.Name) and (variable := checked(node.name, scope)):
        return Call(variable, [variable.kind])
    appended = _appended(name, node, scope)
    return Call(appended, [appended.kind]) if appended else evaluated(node, scope, 1)


def set_variable(name: str, value: Code, scope: Scope, origin: object) -> None:
    scope.write(f"{scope.spelling(name)} = {scope.owned(value, name).text}")
    scope.bind(name, value.kind, origin)


def _appended(name: str, node: s.Expression, scope: Scope) -> Code | None:
    """``[x v]`` for ``x``, in a way that does not copy ``x`` in each round of a loop."""
    if not (isinstance(node, s.Matrix) and not node.is_cell and node.rows):
        return None
    first, rows = node.rows[0][0], node.rows
    if not (isinstance(first, s.Name) and first.name == name and name in scope.state.kinds):
        return None
    grown = scope.variable(name)
    if grown.kind.of in ("char", "dataset", "mapping") or (len(rows) > 1 and len(rows[0]) > 1):
        return None
    if len(rows) == 1:
        parts = [spread(one, scope, in_list=True) for one in rows[0][1:]]
    else:
        parts = [
            spread(row[0] if len(row) == 1 else s.Matrix([row]), scope, in_list=True)
            for row in rows[1:]
        ]
    kind = concatenated([grown.kind, *(one.kind for one in parts)], len(rows) == 1)
    helper = "ml.append_columns" if len(rows) == 1 else "ml.append_rows"
    return called(helper, grown.text, *(one.text for one in parts), kind=kind)


def _unpack(targets: list[s.Expression | None], call: Call, scope: Scope) -> None:
    targets = [*targets, *[None] * (len(call.outputs) - len(targets))]
    # In [x(i), i] = f(), the subscript is the old i.
    parts = [one for one in targets if one and not isinstance(one, s.Name)]
    read = {node.name for one in parts for node in walk(one) if isinstance(node, s.Name)}
    late = [isinstance(one, s.Name) and one.name in read for one in targets]
    holders = [
        scope.spelling(one.name)
        if isinstance(one, s.Name) and not is_late
        else "_" + str(position) * bool(one)
        for position, (one, is_late) in enumerate(zip(targets, late, strict=True), 1)
    ]
    scope.write(f"{listed(holders)} = {call.code.text}")
    # In [x(1), y] = f(x), an output may be the x that is about to change.
    is_exposed = any(f"{name}{part}" in call.code.shares for name in read for part in ("", "."))
    for holder in filter("_".__ne__, holders) if is_exposed else ():
        scope.write(f"{holder} = ml.copy({holder})")
    shares = frozenset() if is_exposed else call.code.shares
    for at in sorted(range(len(targets)), key=late.__getitem__):
        target, holder, kind = targets[at], holders[at], call.outputs[at]
        value = Code(holder, kind, shares=shares)
        if isinstance(target, s.Name) and late[at]:
            set_variable(target.name, value, scope, target)
        elif isinstance(target, s.Name):
            if (owned := scope.owned(value, target.name)) is not value:
                scope.write(f"{holder} = {owned.text}")
            scope.bind(target.name, kind, target)
        elif target:
            assign_into(target, value, scope)


def _may_be_several(target: s.Expression | None) -> bool:
    """Whether a target in brackets may stand for several: ``[c{1:2}]``, ``[s.name]``."""
    match target:
        case s.Index(braces=True, arguments=arguments) | s.Field(base=s.Index(arguments=arguments)):
            return any(isinstance(one, s.Colon | s.Range | s.Matrix) for one in arguments)
    return False


def _assign_to_list(node: s.Assignment, scope: Scope) -> None:
    """Ask for as many outputs as the targets have places, and deal them out."""
    targets = node.targets
    counts = [
        _places(one, scope) if one and not isinstance(one, s.Name) else "1" for one in targets
    ]
    scope.write(f"_counts = [{listed(counts)}]")
    call = evaluated(node.value, scope, "sum(_counts)")
    scope.write(f"_outputs = ml.dealt({call.code.text}, _counts)")
    for position, target in enumerate(targets):
        if isinstance(target, s.Name):
            value = Code(f"_outputs[{position}][0]", shares=frozenset([""]))
            set_variable(target.name, value, scope, target)
        elif target:
            name, base, path = _path(target, scope)
            changed = called("ml.assign_each", base.text, *path, f"_outputs[{position}]")
            set_variable(name, changed, scope, target)


def _places(target: s.Expression, scope: Scope) -> str:
    _, base, path = _path(target, scope)
    return called("ml.places", base.text, *path).text


def _is_deletion(target: s.Expression, value: s.Expression) -> bool:
    is_empty = isinstance(value, s.Matrix) and not value.rows and not value.is_cell
    is_empty = is_empty or (isinstance(value, s.Text) and not value.value and not value.is_string)
    return is_empty and isinstance(target, s.Index) and not target.braces


def _delete(target: s.Expression, scope: Scope) -> None:
    name, base, path = _path(target, scope)
    old, kept = base.kind, k.UNKNOWN
    if len(path) == 1:
        kept = Kind(old.of, "matrix" if old.is_matrix else None, real=old.real, low=old.low)
    set_variable(name, called("ml.delete_at", base.text, *path, kind=kept), scope, target)


def _path(target: s.Expression, scope: Scope) -> tuple[str, Code, list[str]]:
    """A target's variable, its present value, and the steps into it as the helpers take them."""
    name, base, steps = _steps(target, scope)
    return name, base, [text for text, _ in steps]


def _steps(target: s.Expression, scope: Scope) -> tuple[str, Code, list[tuple[str, list[Code]]]]:
    root, nodes = split_target(target)
    assert isinstance(root, s.Name)
    base = part = scope.variable_or_none(root.name)
    steps = []
    for node in nodes:  # `part` is only for what `end` refers to
        if isinstance(node, s.Field):
            codes = [translated(node.name, scope)]
            text, part = codes[0].text, field(part, codes[0])
        elif node.braces:
            codes = subscripts_of(node, part, scope)
            text, part = f"ml.braces({listed(codes)})", content(part, codes)
        else:
            codes = subscripts_of(node, part, scope)
            text, part = f"[{listed(codes)}]", called("ml.index", part.text, *codes)
        steps.append((text, codes))
    return root.name, base, steps


def assign_into(target: s.Expression, value: Code, scope: Scope) -> None:
    name, base, steps = _steps(target, scope)
    first, codes = split_target(target)[1][0], steps[0][1]
    is_new, kind = base.text == "None", k.UNKNOWN
    if isinstance(first, s.Field):
        if len(steps) == 1 and _set_field(name, base, codes[0].kind.text, value, scope):
            return
        if is_new or (base.kind.of, base.kind.form) == ("struct", "scalar"):
            kind = k.STRUCT
        elif base.kind.of == "dataset":
            kind = k.DATASET
    elif first.braces:
        kind = Kind("cell") if is_new or base.kind.of == "cell" else kind
    elif len(steps) == 1:
        if set_elements(name, base, first, codes, value, scope):
            return
        kind = after_assignment(base.kind, codes, value.kind)
    path = [text for text, _ in steps]
    set_variable(name, called("ml.assign", base.text, *path, value, kind=kind), scope, target)


def _set_field(name: str, base: Code, field_name: str | None, value: Code, scope: Scope) -> bool:
    if not (field_name and is_attribute(field_name)):
        return False
    if value.shares and not value.kind.is_immutable:  # a container owns what it holds
        value = called("ml.copy", value.text)
    if base.text == "None":
        set_variable(
            name, called("ml.Struct", f"{field_name}={value.text}", kind=k.STRUCT), scope, base
        )
    elif base.kind.of == "struct" and base.kind.form == "scalar":
        scope.write(f"{base.text}.{field_name} = {value.text}")
    else:
        return False
    return True
