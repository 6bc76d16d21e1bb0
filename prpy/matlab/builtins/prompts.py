"""Asking the person who runs the script."""

import sys

from prpy.matlab import library
from prpy.matlab.builtins.text.formatting import unescaped
from prpy.matlab.runtime.calls import builtin
from prpy.matlab.runtime.errors import MatlabError, UnsupportedError
from prpy.matlab.runtime.values import Value, as_text, empty
from prpy.matlab.runtime.workspace import Workspace


def _answer(prompt: str) -> str:
    try:
        return input(prompt)
    except (EOFError, OSError, RuntimeError):  # the last if there is no standard input at all
        raise UnsupportedError(
            "the script waits for an answer, but there is nothing to read. Run it in a terminal, "
            "or pipe the answers in."
        ) from None


@builtin(workspace="reads")
def input_(prompt: Value, option: Value = "", *, workspace: Workspace) -> Value:
    """The answer is an expression, or with 's' text."""
    if as_text(option, "the option") not in ("", "s"):
        raise MatlabError("the only option is 's', for text.")
    answer = _answer(unescaped(as_text(prompt, "the prompt")))
    if option:
        return answer
    return library.attribute("eval")(answer, workspace=workspace) if answer.strip() else empty()


@builtin(workspace="writes")
def keyboard(*, workspace: Workspace) -> None:
    while (line := _answer("K>> ").strip()) not in ("dbcont", "return"):
        if line == "dbquit":
            raise KeyboardInterrupt
        try:
            library.attribute("eval")(line, workspace=workspace, nargout=0)
        except Exception as error:
            print(error, file=sys.stderr)


@builtin(alone="dropped")
def waitbar(*_progress: Value) -> Value:
    """Shows nothing. Its handle is empty, so that closing it closes no figure."""
    return empty()
