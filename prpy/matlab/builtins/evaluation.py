"""Code that is known only when it runs: ``eval``, ``run`` and their kin."""

import contextlib
import functools
import io
import os
import re
from types import CodeType
from typing import Any

from prpy.matlab.builtins.search_path import enter
from prpy.matlab.runtime import session
from prpy.matlab.runtime.calls import Function, builtin, call
from prpy.matlab.runtime.errors import MatlabError, SourceError, UnsupportedError
from prpy.matlab.runtime.global_variables import declared_here, with_globals
from prpy.matlab.runtime.linking import MissingFunctionError, missing
from prpy.matlab.runtime.search_path import as_path, module_name
from prpy.matlab.runtime.values import Value, as_array, as_text, empty, is_char, row_text
from prpy.matlab.runtime.workspace import Workspace, python_name, variables
from prpy.matlab.translator import syntax
from prpy.matlab.translator.interface import Callee
from prpy.matlab.translator.lexical import NAME


class _Surroundings:
    """The functions and scripts that a text names. ``imported`` finds them when they are called."""

    def __init__(self, files: frozenset[tuple[str, bool]]) -> None:
        self.is_script = dict(files)

    def callee(self, name: str) -> Callee | None:
        if name not in self.is_script:
            return None
        return Callee(None, self.is_script[name], module_name(name), f"{module_name(name)}.py")

    def loaded_names(self, arguments: list[str]) -> list[str] | None:
        return None

    def shared_variables(self) -> frozenset[str]:
        return frozenset()

    def shared_globals(self) -> frozenset[str]:
        return frozenset()

    def shares_unknown_variables(self) -> bool:
        return any(self.is_script.values())

    def uses_files(self) -> bool:
        return False

    def is_run_by_others(self) -> bool:
        return False


@functools.lru_cache(256)
def _compiled(
    text: str, known: frozenset[str], files: frozenset[tuple[str, bool]], nargout: int
) -> CodeType:
    from prpy.matlab.program.compiling import compiled
    from prpy.matlab.program.sources import statements_in
    from prpy.matlab.translator.module import translate_expression, translate_statements
    from prpy.matlab.translator.parser import parse

    try:
        file = parse(text)
    except SourceError as error:
        raise MatlabError(error.message) from None
    if file.functions:
        raise MatlabError("a function cannot be defined in a text that is evaluated.")
    if any(getattr(one, "keyword", "") == "return" for one in statements_in(file.script or [])):
        raise UnsupportedError("a text that is evaluated cannot have a return.")
    if not nargout:
        return compiled(translate_statements(file, set(known), _Surroundings(files)), "")
    match [one for one in file.script or [] if not isinstance(one, syntax.Comment)]:
        case [syntax.Evaluation(value=value)]:
            translation = translate_expression(value, set(known), _Surroundings(files), nargout)
            return compiled(translation, "")
    raise MatlabError(f"`{text[:60]}` is not an expression, so it gives no value.")


def evaluate(text: str, workspace: Workspace, nargout: int) -> Any:
    """Run statements on these variables, or give the outputs of an expression."""
    from prpy.matlab.program.loader import execute

    caller, state = session.calling_namespace(), session.current()
    names = set(re.findall(NAME, text))
    if shared := " ".join(sorted(declared_here() & names if workspace else ())):
        if nargout:  # an expression only reads them
            workspace = {python_name(name): one for name, one in with_globals(workspace).items()}
        else:
            text = f"global {shared}\n{text}"
    known = frozenset(variables(workspace).keys() & names)
    files = {}
    for name in names - known:
        if session.local_function(name, caller):
            files[name] = False
        elif file := state.locate(name, caller.get("__file__")):
            files[name] = state.loader.is_script(file)
    code = _compiled(text, known, frozenset(files.items()), nargout)
    namespace = {"__file__": caller.get("__file__", "eval.py"), "__caller__": caller}
    execute(code, namespace, workspace)
    return namespace.get("_result")


@builtin(alone="nargout", workspace="writes")
def eval_(text: Value, otherwise: Value = None, *, workspace: Workspace, nargout: int = 1) -> Value:
    try:
        return evaluate(as_text(text, "the code"), workspace, nargout)
    except (UnsupportedError, SourceError):
        raise
    except Exception:
        if otherwise is None:
            raise
        return evaluate(as_text(otherwise, "the code"), workspace, nargout)


@builtin(workspace="writes")
def evalc(text: Value, *, workspace: Workspace, nargout: int = 1) -> tuple[Value, ...]:
    with contextlib.redirect_stdout(io.StringIO()) as printed:
        result = evaluate(as_text(text, "the code"), workspace, max(nargout - 1, 0))
    return (printed.getvalue(), *result) if nargout > 2 else (printed.getvalue(), result)


@builtin()
def str2num(text: Value) -> tuple[Value, ...]:
    if not isinstance(text, str) and not is_char(text):
        raise MatlabError("the argument must be text.")
    code = text if isinstance(text, str) else ";".join(map(row_text, as_array(text)))
    if re.fullmatch(r" *[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)? *", code, re.ASCII):
        return float(code), True
    try:
        return evaluate(f"[{code}]", {}, 1), True
    except (MatlabError, MissingFunctionError):
        return empty(), False


@builtin()
def str2func(text: Value) -> Value:
    name = as_text(text, "the function").strip()
    if re.match(r"@\s*\(", name):
        return evaluate(name, {}, 1)
    name = name.removeprefix("@")
    return session.find_function(name) or _found_when_called(name)


def _found_when_called(name: str) -> Function:
    def handle(*args: Value, nargout: int = 1) -> Any:
        return call(session.find_function(name) or missing(name), *args, nargout=nargout)

    handle.__name__ = name
    return handle


@builtin(workspace="writes")
def run(script: Value, *, workspace: Workspace) -> None:
    """A script in another folder runs with that as the current one."""
    state, name = session.current(), as_text(script, "the script").replace("\\", "/")
    folder, stem = os.path.split(name.removesuffix(".m"))
    if not folder:
        file = state.locate(stem, session.calling_namespace().get("__file__"))
    else:
        own = stem if state.suffix == ".m" else module_name(stem)
        file = session.find_file(f"{folder}/{own}{state.suffix}")
    if file is None:
        if not (function := session.find_function(name)):
            raise MatlabError(f"there is no script {name}.", "MATLAB:run:FileNotFound")
        call(function, nargout=0)
        return
    before, current = as_path("."), state.current
    if folder:
        enter(file.parent)
    try:
        if state.loader.is_script(file):
            state.loader.run_script(file, workspace)
        else:
            call(state.loader.function(file), nargout=0)
    finally:
        if folder and state.current == file.parent:
            os.chdir(before)
            state.change(current, state.path)
