"""Branches, loops and ``try``."""

from collections.abc import Callable

from prpy.matlab.translator import kinds as k
from prpy.matlab.translator import syntax as s
from prpy.matlab.translator.code import Code, called, infix, listed
from prpy.matlab.translator.flow import merged, widened
from prpy.matlab.translator.kinds import Kind
from prpy.matlab.translator.literals import EMPTY, element_of, range_arguments
from prpy.matlab.translator.names import Usage, signature_of, walk
from prpy.matlab.translator.operators import condition
from prpy.matlab.translator.scope import Loop, Scope, translated, write_statement
from prpy.matlab.translator.statements import (
    add_comment,
    write_block,
    write_indented,
    writes_variables,
)


@write_statement.register
def _if(node: s.If, scope: Scope) -> None:
    _write_branches(node.clauses, lambda test: condition(test, scope), scope)


@write_statement.register
def _switch(node: s.Switch, scope: Scope) -> None:
    subject = translated(node.subject, scope)
    if not (isinstance(node.subject, s.Name) and subject.shares):
        scope.write(f"_switch = {subject.text}")
        subject = Code("_switch", subject.kind)

    def test(case: s.Expression) -> Code:
        values = [translated(one, scope) for one in _case_values(case)]
        kinds = [subject.kind, *(one.kind for one in values)]
        if not (all(one.is_str for one in kinds) or all(one.is_number for one in kinds)):
            return called("ml.is_case", subject.text, *(one.text for one in values))
        if len(values) == 1:
            return infix(subject, "==", values[0], k.TRUTH)
        return infix(subject, "in", Code(f"({listed(values)})"), k.TRUTH)

    _write_branches(node.clauses, test, scope)


def _case_values(case: s.Expression) -> list[s.Expression]:
    """The literals of ``case {1, 2}``, or else the one value."""
    match case:
        case s.Matrix(rows=[row], is_cell=True):
            if all(isinstance(one, s.Text | s.Number) for one in row):
                return row
    return [case]


def _write_branches(
    clauses: list[s.Clause], test: Callable[[s.Expression], Code], scope: Scope
) -> None:
    before, was_certain, ends = scope.state, scope.is_certain, []
    for position, clause in enumerate(clauses):
        scope.state, scope.line = before.copy(), clause.line
        if clause.test is None:
            scope.write("else:" if position else "if True:")
        else:
            scope.write(f"{'elif' if position else 'if'} {test(clause.test).text}:")
        add_comment(clause, len(scope.lines) - 1, scope)
        scope.is_certain = False
        write_indented(clause.body, scope)
        ends.append(scope.state)
    is_complete = bool(clauses) and clauses[-1].test is None
    scope.state, scope.is_certain = merged(ends if is_complete else [*ends, before]), was_certain


@write_statement.register
def _for(node: s.For, scope: Scope) -> None:
    values, kind, is_entered = _iterable(node.values, node.variable, scope)
    if node in scope.usage.read_afterwards and not is_entered:
        if any(getattr(one, "name", None) == node.variable for one in walk(node.values)):
            scope.write(f"_values = {values}")
            values = "_values"
        scope.write(f"{scope.spelling(node.variable)} = {EMPTY.text}")  # if there is no round
        scope.bind(node.variable, EMPTY.kind, node)

    def enter() -> str:
        scope.bind(node.variable, kind, node)
        return f"for {scope.spelling(node.variable)} in {values}:"

    _write_loop(node, enter, scope, is_entered=is_entered)


def _iterable(node: s.Expression, variable: str, scope: Scope) -> tuple[str, Kind, bool]:
    """What a ``for`` goes through, the kind of one value, and whether there is surely one."""
    while isinstance(node, s.Parentheses):
        node = node.inner
    if isinstance(node, s.Matrix) and not node.is_cell and [*map(len, node.rows)] == [1]:
        node = node.rows[0][0] if isinstance(node.rows[0][0], s.Range) else node
    if isinstance(node, s.Range):
        parts = [translated(one, scope) for one in (node.start, node.step, node.stop) if one]
        start, stop = parts[0].kind, parts[-1].kind
        is_entered = node.step is None and isinstance(start.high, int) and start.high <= stop.low
        if bounds := range_arguments(parts):
            return f"range({bounds})", element_of(parts), is_entered
        are_numbers = all(one.kind.of == "double" for one in parts[:-1])
        # A stop of another class gives its class to the values. That matters only in arithmetic.
        is_assumed = are_numbers and stop.of is None and variable in scope.usage.operands
        span = called("ml.span", *(one.text for one in parts), *["double=True"] * is_assumed)
        return span.text, element_of(parts) if are_numbers else k.UNKNOWN, False
    values = scope.owned(translated(node, scope), None)
    kind = values.kind
    if values.is_list and kind.columns:
        return values.argument, k.NUMBER.but(whole=kind.whole, low=kind.low), True
    column = k.from_helper(Kind(kind.of, rows=kind.rows, columns=1, real=kind.real, low=kind.low))
    return f"ml.each_column({values.text})", column if kind.is_matrix else k.UNKNOWN, False


@write_statement.register
def _while(node: s.While, scope: Scope) -> None:
    _write_loop(node, lambda: f"while {condition(node.test, scope).text}:", scope, is_entered=False)


def _write_loop(
    node: s.For | s.While, enter: Callable[[], str], scope: Scope, *, is_entered: bool
) -> None:
    """Translate the body again until the kinds at its head hold for every round."""
    before = scope.state
    # Starting from what an earlier trial found keeps nested loops from taking exponential time.
    head = widened(before, scope.loop_heads[node]) if node in scope.loop_heads else before
    written, found, returned = len(scope.lines), len(scope.module.found), scope.may_have_returned
    while True:
        scope.state, scope.line = head.copy(), node.line
        scope.write(enter())
        scope.loops.append(loop := Loop())
        with scope.conditionally():
            write_indented(node.body, scope)
        scope.loops.pop()
        end = merged([scope.state, *loop.continues])
        following = widened(head, end) if end.is_reached else head
        if following == head:
            break
        head, scope.may_have_returned = following, returned
        del scope.lines[written:], scope.module.found[found:]
    scope.loop_heads[node] = head
    scope.state = merged([end if is_entered else head, *loop.breaks])


@write_statement.register
def _try(node: s.Try, scope: Scope) -> None:
    before = scope.state.copy()
    scope.write("try:")
    scope.tries += 1
    with scope.conditionally():
        write_indented(node.body, scope)
    scope.tries -= 1
    after, usage = scope.state, Usage().scan(node.body)
    # The error may come anywhere in the body.
    scope.state = before
    before.forget(list(usage.assigned.keys() | (after.kinds.keys() - before.kinds.keys())))
    before.is_open |= after.is_open
    if any(writes_variables(name, scope) for name, _ in usage.commands):
        before.forget(list(before.kinds))
        before.unsure |= before.kinds.keys()
    scope.write("except Exception as _error:")
    scope.depth += 1
    if node.variable:
        scope.write(f"{scope.spelling(node.variable)} = ml.caught(_error)")
        scope.bind(node.variable, k.UNKNOWN, node)
    else:
        scope.write("ml.caught(_error)")
    with scope.conditionally():
        write_block(node.handler, scope)
    scope.depth -= 1
    scope.state = merged([after, scope.state])


@write_statement.register
def _jump(node: s.Jump, scope: Scope) -> None:
    if node.keyword != "return" and scope.loops:
        loop = scope.loops[-1]
        (loop.breaks if node.keyword == "break" else loop.continues).append(scope.state.copy())
        scope.write(node.keyword)
    elif scope.is_evaluated or node.keyword == "continue":
        scope.write(scope.refused(f"{node.keyword} in this place").text)
    else:  # outside a loop, old MATLAB took break for return
        write_return(scope)
        scope.may_have_returned = True
    scope.state.is_reached = False


def write_return(scope: Scope) -> None:
    if scope.function is None:
        scope.write("raise SystemExit")
        return
    values = []
    for name in scope.function.outputs:
        value = scope.variable_or_none(name)
        value = called("ml.copy", value.text) if name in scope.usage.declared else value
        is_list = name == "varargout" and value.text != "None"
        values.append(f"*ml.listed({value.text})" if is_list else value.text)
    if values and signature_of(scope.function).takes_nargout:
        values = [called("ml.outputs", "nargout", *values).text]
    scope.write(f"return {listed(values)}".strip())
