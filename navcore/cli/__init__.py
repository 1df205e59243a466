"""The `navcore` command."""

import gc
import io
import signal
import sys

from navcore.cli.commands import app
from navcore.cli.terminal import printable
from navcore.core.errors import InputError


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    # Leaving by an exception lets temporary and half-written files be removed.
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    # Most objects come from importing libraries, and looking for cycles among them is wasted.
    gc.set_threshold(200_000)
    try:
        app(prog_name="navcore")
    except InputError as error:
        sys.exit(f"navcore: {printable(str(error))}")
    except MemoryError:
        sys.exit("navcore: This needs more memory than there is. Use fewer files at a time.")
    finally:
        gc.freeze()  # or the interpreter searches them all once more as it ends
