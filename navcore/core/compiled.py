"""The decorator that turns a function into a cached numba kernel."""

import functools
import hashlib
import inspect
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar, cast

import numba

Function = TypeVar("Function", bound=Callable[..., Any])


def kernel(function: Function) -> Function:
    """Compile on first call. Serial and free of the GIL, so any thread may call it."""
    return _compile(function)


def lean_kernel(function: Function) -> Function:
    """A kernel that makes no array, and so need not count references to those it is given."""
    return _compile(function, _nrt=False)


def inlined(function: Function) -> Function:
    """A small helper of kernels, inlined so that passing arrays to it costs nothing."""
    return _compile(function, inline="always")


def float_kernel(function: Function) -> Function:
    """A kernel whose sums may be reordered, which lets them use vector instructions."""
    return _compile(function, fastmath={"reassoc", "contract", "nsz"})


def _compile(function: Function, **options: object) -> Function:
    # numba notices a change to a kernel's own file but not to the kernels it calls, so the cache
    # is kept under a digest of its whole folder and of the core kernels.
    folder = Path(inspect.getfile(function)).parent
    configured = numba.config.CACHE_DIR
    numba.config.CACHE_DIR = str(Path(configured or folder / "__pycache__") / _digest(folder))
    try:
        compiler = numba.njit(nogil=True, cache=True, error_model="numpy", **options)
        return cast(Function, compiler(function))
    finally:
        numba.config.CACHE_DIR = configured


@functools.cache
def _digest(folder: Path) -> str:
    paths = {*folder.glob("*.py"), *Path(__file__).with_name("kernels").glob("*.py")}
    sources = b"".join(path.read_bytes() for path in sorted(paths))
    return hashlib.sha256(sources).hexdigest()[:12]
