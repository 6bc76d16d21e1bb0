"""All global settings, and the functions that set one and return its previous value."""

import contextlib
import math
import sys
import warnings
from dataclasses import dataclass
from typing import Annotated, Any

from prpy.core.arrays import is_skipped
from prpy.core.decorators import checked
from prpy.core.errors import on_behalf_of
from prpy.core.parameters import Check, accepts, number, refuse


@dataclass(slots=True)
class Settings:
    """The values in force. The state of the random generator is in ``prpy.core.random``."""

    time_limit: float = math.inf  # prtime, in seconds
    waitbar: str = "on"  # prwaitbar, which is beside the bars in runtime/progress.py
    warning_level: int = 2  # prwarning
    progress_destination: Any = 0  # prprogress
    memory: float = 50_000_000.0  # prmemory
    grid_size: int = 100  # gridsize
    datasets_folder: str | None = None  # prdatasets


settings = Settings()


def spelled(check: Check) -> Check:
    """The check, also for a number in a string, as MATLAB's command syntax passes it."""

    @accepts(float, str)
    def reading(value: Any, name: str) -> Any:
        with contextlib.suppress(ValueError):
            value = float(value) if isinstance(value, str) else value
        return check(value, name)

    return reading


Limit = Annotated[float, spelled(number(0, math.inf))]


def prwarning(level: Any = None, message: str | None = None, *values: Any) -> int:
    """Set the warning level, or give a warning of your own at some level.

    prpy's own routines give no warnings at any level: they answer or raise an error. The
    level governs only the warnings that you give through this function.

    Parameters
    ----------
    level : int, 'off' or 'on', optional
        Alone, the new level, which is 2 at first; 'off' is 0 and 'on' is 1. Any other string
        is given as a warning of level 1.
    message, *values : optional
        Gives ``message % values`` as a UserWarning, unless ``level`` exceeds the level set.

    Returns
    -------
    int
        The level before the call.

    See Also
    --------
    prprogress

    Examples
    --------
    >>> before = prwarning("off")
    >>> prwarning(1, "fold %d is small", 3)
    0
    >>> _ = prwarning(before)
    """
    previous = settings.warning_level
    if isinstance(level, str) and not level.isdigit():
        if level.lower() in ("off", "on"):
            level = int(level.lower() == "on")
        else:
            level, message = 1, level
    if level is not None:
        with on_behalf_of("prwarning"):
            level = spelled(number(0, whole=True))(level, "level")
        if message is None:
            settings.warning_level = level
        elif level <= previous:
            warnings.warn(message % values if values else message, stacklevel=2)
    return previous


def _destination(value: Any, name: str) -> Any:
    if hasattr(value, "write"):
        return value
    if isinstance(value, str):
        value = {"off": 0, "on": 1}.get(value.lower(), value)
    if isinstance(value, int | float) and value in (0, 1, 2):
        return int(value)
    return refuse(name, "'on', 'off', 0, 1, 2 or a file that is open for text", value)


def prprogress(fid: Any = None, message: str | None = None, *values: Any) -> Any:
    """Say where your own progress messages go, or write one.

    prpy's routines write none: they show bars, which ``prwaitbar('report')`` brings to a log too.

    Parameters
    ----------
    fid : 'on', 'off', 0, 1, 2 or an open file, optional
        Alone, the new destination: nowhere for 'off' or 0, as at first, standard output for 'on'
        or 1, and standard error for 2. With a message, another destination for that one.
    message, *values : optional
        Writes ``message % values``, unless the messages are off.

    Returns
    -------
    int or file
        The destination before the call.

    See Also
    --------
    prwaitbar, prwarning

    Examples
    --------
    >>> before = prprogress("on")
    >>> _ = prprogress([], "fold %d of %d", 3, 10)
    fold 3 of 10
    >>> prprogress(before)
    1
    """
    previous = settings.progress_destination
    with on_behalf_of("prprogress"):
        chosen = previous if is_skipped(fid) else _destination(fid, "fid")
    if message is None:
        settings.progress_destination = chosen
    elif previous:
        file = {1: sys.stdout, 2: sys.stderr}.get(chosen or previous, chosen or previous)
        print(message % values if values else message, end="", file=file, flush=True)
    return previous


@checked
def prtime(n: Limit | None = None) -> float:
    """Limit the time of long optimisations, which then finish their step and keep what they have.

    At first there is no limit, so that no result depends on the speed of the machine. Only
    these stop on the clock, also as a part of another mapping:

    - Classifiers: ``bpxnc``, ``lmnc``, ``neurc``, ``perlc``, ``baggingc``, ``adaboostc``,
      ``rsscc``, ``weakc``, ``randomforestc``, ``mogc``, ``logmlc`` and ``fdsc``.
    - Densities and maps: ``gaussm``, ``som``, ``tsnem``, ``mds`` and ``sammonm``.
    - Clustering: ``clustk``, ``clustkh``, ``dclustk``, ``cluste``, ``dcluste``, ``exemplar``,
      ``prkmeans``, ``kcentres`` and ``emclust``.
    - Data descriptions: ``mog_dd``, ``kmeans_dd``, ``kcenter_dd`` and ``som_dd``.
    - The clustering inside ``activelabel``, ``actleval``, ``kernelm`` and ``kernelc``.
    - The searches of ``regoptc``, ``rbsvc`` and ``rblibsvc``, and for parameters that are 'auto'.

    Parameters
    ----------
    n : float, optional
        The limit in seconds, or ``np.inf`` for none. As in PRTools, 0 does not switch it off:
        it stops each optimisation after its first step.

    Returns
    -------
    float
        The limit before the call.

    See Also
    --------
    prwaitbar

    Examples
    --------
    >>> before = prtime(10)
    >>> before, prtime(before)
    (inf, 10.0)
    """
    previous = settings.time_limit
    settings.time_limit = previous if n is None else n
    return previous


@checked
def prmemory(n: Limit | None = None) -> float:
    """Remember PRTools' limit on the size of a matrix. It governs nothing in prpy.

    Routines work in small blocks whatever it is, and those that need a whole distance matrix
    state a limit of their own. It is here so that scripts which set it run.

    Parameters
    ----------
    n : float, optional
        A number of matrix elements; 50,000,000 at first.

    Returns
    -------
    float
        The value before the call.

    See Also
    --------
    prtime

    Examples
    --------
    >>> before = prmemory(1e9)
    >>> prmemory(before)
    1000000000.0
    """
    previous, settings.memory = settings.memory, settings.memory if n is None else n
    return previous


GridSize = Annotated[int, spelled(number(2, 2000, whole=True))]


@checked
def gridsize(n: GridSize | None = None) -> int:
    """Set the number of cells along each axis of the grid that ``plotc`` and ``plotm`` sample.

    Parameters
    ----------
    n : int from 2 to 2000, optional
        It is 100 at first. Raise it if small regions are missed, and lower it for speed.

    Returns
    -------
    int
        The number before the call.

    See Also
    --------
    plotc, plotm

    Examples
    --------
    >>> before = gridsize(250)
    >>> before, gridsize(before)
    (100, 250)
    """
    previous, settings.grid_size = settings.grid_size, n or settings.grid_size
    return previous
