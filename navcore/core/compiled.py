"""The decorators that turn a function into a cached numba kernel."""

import functools
import hashlib
import inspect
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
from numba.core import caching, event
from numba.extending import register_jitable

from navcore.core.progress import compiling

Function = TypeVar("Function", bound=Callable[..., Any])
_INNER = {"error_model": "numpy", "_nrt": False, "no_cfunc_wrapper": True}


def kernel(function: Function) -> Function:
    """Compile on first call. Serial and free of the GIL, so any thread may call it."""
    return _compile(function)


def lean_kernel(function: Function) -> Function:
    """A kernel that makes no array, and so need not count references to those it is given."""
    return _compile(function, _nrt=False)


def inner_kernel(function: Function) -> Function:
    """A lean kernel that is compiled only into others, which takes less time."""
    return cast(Function, register_jitable(**_INNER)(function))


def inlined(function: Function) -> Function:
    """A small inner kernel, inlined so that passing arrays to it costs nothing."""
    return cast(Function, register_jitable(**_INNER, forceinline=True)(function))


def float_kernel(function: Function) -> Function:
    """A kernel whose sums may be reordered, which lets them use vector instructions."""
    return _compile(function, fastmath={"reassoc", "contract", "nsz"})


class _Cache(caching.FunctionCache):  # type: ignore[misc]
    """A full disk or a locked folder costs only the time to compile again."""

    def _index_key(self, signature: object, codegen: object) -> object:
        """Also by the digest, for the user's cache folder, which serves a read-only install."""
        digest = _digest(Path(inspect.getfile(self._py_func)).parent)
        return super()._index_key(signature, codegen), digest

    def load_overload(self, signature: object, context: object) -> object:
        with suppress(OSError):
            return super().load_overload(signature, context)
        return None

    def save_overload(self, signature: object, compiled: object) -> None:
        with suppress(OSError):
            super().save_overload(signature, compiled)


class _Announcer(event.Listener):  # type: ignore[misc]
    """numba compiles under one lock, and a kernel's helpers within it."""

    depth = 0

    def on_start(self, _: object) -> None:
        self.depth += 1
        compiling.set()

    def on_end(self, _: object) -> None:
        self.depth -= 1
        if not self.depth:
            compiling.clear()


event.register("numba:compile", _Announcer())


def _compile(function: Function, **options: object) -> Function:
    compiler = numba.njit(nogil=True, error_model="numpy", no_cfunc_wrapper=True, **options)
    dispatcher = compiler(function)
    # numba notices a change to a kernel's own file but not to the kernels it calls, so the cache
    # is kept under a digest of its whole folder and of the core kernels.
    folder = Path(inspect.getfile(function)).parent
    configured = numba.config.CACHE_DIR
    numba.config.CACHE_DIR = str(Path(configured or folder / "__pycache__") / _digest(folder))
    try:
        with suppress(RuntimeError):  # numba has found no folder that it can write to
            dispatcher._cache = _Cache(function)
    finally:
        numba.config.CACHE_DIR = configured
    return cast(Function, dispatcher)


@functools.cache
def _digest(folder: Path) -> str:
    paths = {
        Path(__file__),
        *folder.glob("*.py"),
        *Path(__file__).with_name("kernels").glob("*.py"),
    }
    sources = b"".join(path.read_bytes() for path in sorted(paths))
    return hashlib.sha256(sources).hexdigest()[:12]
