"""Random numbers. All come from prpy's one generator, so any seed makes a whole script repeat."""

import math
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from prpy.core.random import random_source, randreset
from prpy.matlab.builtins.casting import split_class
from prpy.matlab.builtins.numeric_arguments import (
    as_elements,
    as_float,
    as_floats,
    as_ints,
    as_matrix,
    as_shape,
    as_vector,
    choice,
    is_omitted,
    is_row,
    oriented,
    shortcut,
)
from prpy.matlab.builtins.run_state import run_state
from prpy.matlab.runtime.calls import builtin
from prpy.matlab.runtime.errors import MatlabError
from prpy.matlab.runtime.growth import check_size
from prpy.matlab.runtime.values import Struct, Value, as_int, cast

_WORDS = 10  # of 32 bits: PCG64's state and increment, and its spare half of a number
_GENERATORS = ("twister", "simdtwister", "combrecursive", "v4", "v5uniform", "v5normal")
# rand('seed') has only one number to stand for a state, so the states are kept here.
_states_by_seed: dict[float, np.ndarray] = {}


def _state() -> np.ndarray:
    state = random_source(None).bit_generator.state
    words = [
        part >> shift & 0xFFFFFFFF for part in state["state"].values() for shift in (0, 32, 64, 96)
    ]
    return np.array([*words, state["has_uint32"], state["uinteger"]], float)[:, None]


def _restore(value: Value) -> None:
    """Set the generator from a seed, or from what ``_state`` gave."""
    numbers = as_vector(value).astype(float)
    if not numbers.size or not np.isfinite(numbers).all():
        raise MatlabError("the seed must be a finite number.")
    if numbers.size == 1:
        numbers = _states_by_seed.get(numbers.item(), numbers).ravel()
    words = [int(abs(number)) for number in numbers]
    if len(words) != _WORDS or words[8] > 1 or max(words) >= 2**32:
        randreset(words[0] if len(words) == 1 else np.random.default_rng(words))
        return
    state, inc = (sum(words[at + k] << 32 * k for k in range(4)) for at in (0, 4))
    spare = {"has_uint32": words[8], "uinteger": words[9]}
    randreset({"bit_generator": "PCG64", "state": {"state": state, "inc": inc}, **spare})


def _old_control(kind: Value, seed: Value = None) -> Value:
    """The forms ``rand('state')`` and ``rand('seed', 1)``."""
    is_seed = choice(kind, "state", "seed", "twister") == "seed"
    if seed is not None:
        return _restore(seed)
    state = _state()
    if not is_seed:
        return state
    key = 2.0**52 + state[0, 0] * 2**20 + state[1, 0] % 2**20
    _states_by_seed[key] = state
    return key


@builtin(alone="setting")
def rng(seed: Value = None, generator: Value = "twister", *, nargout: int = 1) -> Value:
    choice(generator, *_GENERATORS)
    previous = Struct(
        Type="twister", Seed=np.uint32(run_state().seed), State=_state().astype(np.uint32)
    )
    if isinstance(seed, Struct):
        run_state().seed = as_int(seed.Seed, "the seed")
        _restore(seed.State)
    elif seed is not None:
        if isinstance(seed, str):
            is_default = choice(seed, "default", "shuffle") == "default"
            seed = 0 if is_default else np.random.default_rng().integers(2**32)
        if not 0 <= (number := as_int(seed, "the seed")) < 2**32:
            raise MatlabError("the seed must be from 0 to 2^32 - 1.")
        run_state().seed = number
        randreset(number)
    return previous if nargout or seed is None else None


def _drawn(draw: Callable[..., Any], shape: tuple[int, ...]) -> np.ndarray:
    """Filled column by column, so that the shape does not change the sequence."""
    return draw(size=math.prod(shape)).reshape(shape, order="F")


def _declare_standard(name: str, distribution: str) -> None:
    @builtin(name)
    def standard(*args: Value) -> Value:
        if 0 < len(args) < 3 and isinstance(args[0], str) and args[0] not in ("single", "double"):
            return _old_control(*args)
        sizes, dtype = split_class(args)
        if dtype.kind != "f":
            raise MatlabError("the class must be double or single.")
        draw = getattr(random_source(None), distribution)
        return _drawn(draw, as_shape(sizes)).astype(dtype, copy=False)

    shortcut(name, lambda *args: None if args else getattr(random_source(None), distribution)())


_declare_standard("rand", "random")
_declare_standard("randn", "standard_normal")


@builtin()
def randi(limits: Value, *args: Value) -> Value:
    sizes, dtype = split_class(args)
    bounds = as_ints(limits, "the limits")
    low, high = [1, 0, *bounds][-2:] if len(bounds) != 1 else (1, bounds[0])
    if len(bounds) > 2 or low > high:
        raise MatlabError("needs a largest number of 1 or more, or [smallest largest].")
    source = random_source(None)
    numbers = _drawn(lambda size: source.integers(low, high + 1, size), as_shape(sizes))
    return cast(numbers.astype(float), dtype)


@builtin()
def randperm(count: Value, chosen: Value = None) -> Value:
    n = as_int(count, "the number of elements")
    if chosen is None:
        return random_source(None).permutation(check_size((max(n, 0),))[0]) + 1.0
    if not 0 <= (k := as_int(chosen, "the number to choose")) <= n:
        raise MatlabError(f"cannot choose {k} of {n} elements.")
    return random_source(None).choice(n, check_size((k,)), replace=False) + 1.0


def _sample(n: int, count: Value, replace: Value, weights: Value) -> np.ndarray:
    k, again = as_int(count, "the size of the sample"), bool(as_float(replace, "replacement"))
    p = None if is_omitted(weights) else as_vector(weights).astype(float)
    if p is not None and (len(p) != n or not (p.min() >= 0 and p.sum() > 0)):
        raise MatlabError(f"needs {n} weights that are not negative.")
    if k > n and not again:
        raise MatlabError(f"cannot draw {k} of {n} elements without replacement.")
    return random_source(None).choice(n, check_size((k,)), again, p if p is None else p / p.sum())


@builtin()
def randsample(
    population: Value, count: Value, replace: Value = False, weights: Value = None
) -> Value:
    array = as_elements(population)
    if array.size == 1 and array.dtype.kind in "iuf":
        return _sample(as_int(array, "the population"), count, replace, weights)[:, None] + 1.0
    return oriented(array.ravel("F")[_sample(array.size, count, replace, weights)], is_row(array))


def _declare_distribution(name: str, count: int, draw: Callable[..., Any], valid: Any) -> None:
    """A generator with this many parameters, and then sizes. Invalid parameters give NaN."""

    @builtin(name)
    def sample(*args: Value) -> Value:
        if len(args) < count:
            raise MatlabError(f"needs the {count} parameters of the distribution.")
        parameters = [as_floats(one) for one in args[:count]]
        shapes = {one.shape for one in parameters if one.size != 1}
        shapes |= {as_shape(args[count:])} if args[count:] else set()
        if len(shapes) > 1:
            raise MatlabError("the sizes of the parameters and of the result do not agree.")
        shape = shapes.pop() if shapes else (1, 1)
        flat = [np.broadcast_to(one.ravel("F"), math.prod(shape)) for one in parameters]
        result, is_valid = np.full(math.prod(shape), np.nan), valid(*flat)
        result[is_valid] = draw(random_source(None), *(one[is_valid] for one in flat))
        return result.reshape(shape, order="F")


_Source = np.random.Generator
_declare_distribution("normrnd", 2, _Source.normal, lambda mean, sd: sd >= 0)
_declare_distribution("unifrnd", 2, _Source.uniform, lambda low, high: low <= high)
_declare_distribution("exprnd", 1, _Source.exponential, lambda mean: mean >= 0)
_declare_distribution("poissrnd", 1, _Source.poisson, lambda mean: mean >= 0)
_declare_distribution("chi2rnd", 1, _Source.chisquare, lambda freedom: freedom > 0)
_declare_distribution("gamrnd", 2, _Source.gamma, lambda a, b: (a >= 0) & (b >= 0))
_declare_distribution("betarnd", 2, _Source.beta, lambda a, b: (a > 0) & (b > 0))
_declare_distribution(
    "binornd",
    2,
    lambda source, n, p: source.binomial(n.astype(int), p),
    lambda n, p: (n >= 0) & (n % 1 == 0) & (p >= 0) & (p <= 1),
)


def as_covariance(value: Value, dimensions: int) -> np.ndarray:
    """A covariance matrix, which may be given as the row of its diagonal."""
    sigma = as_matrix(value)
    sigma = np.diag(sigma[0]) if is_row(sigma) else sigma
    if sigma.shape != (dimensions, dimensions) or not np.allclose(sigma, sigma.T):
        raise MatlabError(f"the covariance must be a symmetric {dimensions} x {dimensions} matrix.")
    return sigma


@builtin()
def mvnrnd(mean: Value, covariance: Value, count: Value = None) -> Value:
    mu = as_matrix(mean)
    if mu.shape[1] == 1 and len(mu) == as_matrix(covariance).shape[1]:
        mu = mu.T
    values, vectors = np.linalg.eigh(as_covariance(covariance, mu.shape[1]))
    if values[0] < -1e-12 * values[-1]:
        raise MatlabError("the covariance must be positive semi-definite.")
    n = len(mu) if is_omitted(count) else as_int(count, "the number of cases")
    if len(mu) not in (1, n):
        raise MatlabError(f"needs one mean or {n}, not {len(mu)}.")
    noise = _drawn(random_source(None).standard_normal, check_size((n, mu.shape[1])))
    return mu + noise @ (vectors * np.sqrt(values.clip(0))).T


@builtin()
def awgn(signal: Value, snr: Value, *options: Value) -> Value:
    """Add white Gaussian noise. The signal's power is 0 dBW unless it is given or 'measured'."""
    x, ratio = as_floats(signal), as_float(snr, "the signal-to-noise ratio")
    rest: Sequence[Value] = options
    is_linear = False
    if len(options) > 1 and isinstance(options[-1], str):
        is_linear, rest = choice(options[-1], "db", "linear") == "linear", options[:-1]

    def linear(level: float) -> float:
        return level if is_linear else 10 ** (level / 10)

    if rest and isinstance(rest[0], str):
        choice(rest[0], "measured")
        power = float(np.mean(np.abs(x) ** 2))
    else:
        power = linear(as_float(rest[0], "the signal's power")) if rest else 1.0
    draw = random_source(as_int(rest[1], "the seed") if rest[1:] else None).standard_normal
    noise = _drawn(draw, x.shape)
    if x.dtype.kind == "c":
        noise = (noise + 1j * _drawn(draw, x.shape)) / math.sqrt(2)
    return (x + math.sqrt(power / linear(ratio)) * noise).astype(x.dtype)
