"""The `navcore` command."""

import gc
import io
import signal
import sys
from contextlib import suppress

from navcore.cli.commands import app
from navcore.cli.terminal import printable
from navcore.core.errors import InputError

_STOPS = [stop for stop in signal.Signals if stop.name in ("SIGTERM", "SIGHUP")]


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    for stop in _STOPS:
        if signal.getsignal(stop) != signal.SIG_IGN:  # as it is under nohup
            signal.signal(stop, _leave)
    # Most objects come from importing libraries, and looking for cycles among them is wasted.
    gc.set_threshold(200_000)
    try:
        app(prog_name="navcore")
    except (InputError, OSError) as error:
        sys.exit(f"navcore: {printable(str(error))}")
    except MemoryError:
        sys.exit("navcore: This needs more memory than there is. Use fewer files at a time.")
    finally:
        gc.freeze()  # or the interpreter searches them all once more as it ends
        with suppress(OSError, AttributeError):  # or it tries once more to write what did not fit
            sys.stdout.close()


def _leave(number: int, _: object) -> None:
    """By an exception, which lets temporary and half-written files be removed."""
    if number != signal.SIGTERM:  # a closing terminal and its shell each send one
        signal.signal(number, signal.SIG_IGN)
    sys.exit(128 + number)
