"""The limits on what a MAT file may unpack to."""

from dataclasses import dataclass

from prpy.core.errors import PrpyError
from prpy.core.memory import check_memory

MAX_VARIABLE_SIZE = 2**31  # bytes, unpacked; MATLAB's own limit before version 7.3
MAX_FILE_SIZE = 2**34  # bytes, compressed or not
MAX_DEPTH = 100  # cells, structs and objects inside each other
ARRAY_OVERHEAD = 256  # bytes that an array counts for, besides its data

LOAD_OTHERS = (
    "Give the names of the other variables to load those. If you trust the file, read this one "
    "with scipy.io.loadmat, or in version 7.3 with h5py."
)


class LimitError(PrpyError):
    """A refusal of the whole file, where any other fault of a variable is a warning."""


def too_large(what: str, limit: int, remedy: str = "Save it in parts.") -> PrpyError:
    """The error for something past a limit on size."""
    return LimitError(f"{what} is larger than the limit of {limit / 2**30:.3g} GiB. {remedy}")


def too_deep(what: str, remedy: str = "Save its parts apart.") -> PrpyError:
    """The error for something past the limit on nesting."""
    return LimitError(f"{what} is nested more than {MAX_DEPTH} levels deep. {remedy}")


@dataclass
class Budget:
    """Counts the bytes that the variables of one file will take, before they are unpacked."""

    limit: int = MAX_VARIABLE_SIZE
    name: str = "a variable"
    size: int = 0
    total: int = 0
    remedy: str = LOAD_OTHERS

    def start(self, name: str, counted: int = 0) -> None:
        """Go on to a variable, of which some bytes may have been counted before."""
        self.name, self.size = name, counted

    def add(self, size: int) -> None:
        """Count more bytes, or refuse them."""
        self.size += size
        self.total += size
        if self.size > self.limit:
            raise too_large(self.name, self.limit, self.remedy)
        if self.total > MAX_FILE_SIZE:
            remedy = "Give the names of fewer variables."
            raise too_large("the content of the file", MAX_FILE_SIZE, remedy)

    def allocate(self, size: int) -> None:
        """Count bytes that will be taken at once."""
        self.add(size)
        if size > 2**24:
            self.check_memory()

    def check_memory(self) -> None:
        """Refuse what has been counted, if this computer cannot hold it."""
        copy = min(self.total, MAX_VARIABLE_SIZE)  # of the variable that is being read
        remedy = "Take fewer variables at a time, or use a computer with more memory."
        try:
            check_memory((self.total + copy) / 8, "these variables", remedy)
        except PrpyError as error:
            raise LimitError(*error.args) from None

    def check_depth(self, depth: int) -> None:
        """Refuse nesting past the limit."""
        if depth > MAX_DEPTH:
            raise too_deep(self.name, self.remedy)
