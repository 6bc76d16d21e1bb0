"""Translate and run text that needs no other file."""

import warnings

import numpy as np

from prpy.matlab.runtime.workspace import variables
from prpy.matlab.translator.module import translate
from prpy.matlab.translator.parser import parse


class Alone:
    def callee(self, name):
        return None

    def loaded_names(self, arguments):
        return None

    def shared_variables(self):
        return frozenset()

    def uses_files(self):
        return False

    def is_run_by_others(self):
        return False

    def shared_globals(self):
        return frozenset()

    def shares_unknown_variables(self):
        return False


def translation(source):
    return translate(parse(source), "script", "script", Alone())


def python(source):
    """The lines of code, without the imports."""
    lines = translation(source).text.splitlines()
    return [line for line in lines if line and not line.startswith(("import ", "from "))]


def executed(text, **given):
    namespace = dict(given)
    with np.errstate(all="ignore"), warnings.catch_warnings(action="ignore"):
        exec(text, namespace)
    return variables(namespace)


def run(source):
    return executed(translation(source).text)
