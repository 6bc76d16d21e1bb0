"""The errors of MATLAB code."""

from prpy.core.errors import PrpyError


class MatlabError(PrpyError):
    """What MATLAB would stop at too. A script's ``catch`` catches it."""

    def __init__(self, message: str, identifier: str = "") -> None:
        super().__init__(message)
        self.identifier = identifier


class UnsupportedError(PrpyError):
    """What MATLAB would do and prpy cannot. No ``catch`` hides it, as the result would differ."""


class SourceError(PrpyError):
    """A fault at a line of a .m file."""

    def __init__(self, message: str, file: str = "", line: int = 0) -> None:
        super().__init__(f"{file}, line {line}: {message}" if file else message)
        self.message, self.file, self.line = message, file, line
