"""Writing files: whole or not at all, and with text that a spreadsheet cannot run."""

import errno
import io
import os
import re
import secrets
import stat
from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from navcore.core.errors import InputError
from navcore.core.wording import listed

if TYPE_CHECKING:
    import pandas as pd

# A cell that starts like a formula gets an apostrophe in front. So does one that starts with an
# apostrophe, which makes the change reversible.
FORMULA_START = r"^([=+\-@\t\r'])"
_WIDEST_COLUMN = 700  # pixels


def check_destination(path: Path | None, suffixes: Sequence[str], inputs: Iterable[Path]) -> None:
    """Refuse, before any work is done, a file that cannot or must not be written."""
    if path is None:
        return
    if path.suffix.lower() not in suffixes:
        raise InputError(f"The name {path.name} must end in {listed(suffixes, 'or')}.")
    if not path.parent.is_dir():
        raise InputError(f"Cannot write {path}: there is no folder {path.parent}.")
    if path.exists() and any(path.samefile(given) for given in inputs if given.exists()):
        raise InputError(f"{path} is one of the inputs, and would be lost. Choose another name.")


def write_file(path: str | Path, content: bytes) -> None:
    """Replace `path` in one step, so that a failure leaves any earlier file as it was.

    As with writing in place, a link still leads to the file, which keeps its owner and its mode.
    """
    target = Path(os.path.realpath(path))
    partial = target.with_name(f".{target.name}.{secrets.token_hex(4)}.partial")
    try:
        earlier = target.stat() if target.exists() else None
        if earlier and not stat.S_ISREG(earlier.st_mode):  # a pipe or a device stays what it is
            target.write_bytes(content)
            return
        if earlier and not os.access(target, os.W_OK):
            raise PermissionError(errno.EACCES, os.strerror(errno.EACCES))
        partial.touch(0o600 if earlier else 0o666, exist_ok=False)
        partial.write_bytes(content)
        if earlier:
            with suppress(PermissionError, AttributeError):  # not every user or system may
                os.chown(partial, earlier.st_uid, earlier.st_gid)
            partial.chmod(stat.S_IMODE(earlier.st_mode))
        partial.replace(target)
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror}.") from error
    finally:
        if partial.exists():
            partial.unlink()


def table_csv(table: "pd.DataFrame") -> bytes:
    """A table as CSV that opens safely, and with its accents, in a spreadsheet."""
    safe = table.rename(columns=lambda name: re.sub(FORMULA_START, r"'\1", str(name)))
    for name in safe.select_dtypes(exclude=["number", "bool", "datetime"]):
        texts = safe[name].astype("str")
        safe[name] = texts.mask(texts.str.match(FORMULA_START), "'" + texts)
    return safe.to_csv(index=False).encode("utf-8-sig")


def table_xlsx(table: "pd.DataFrame") -> bytes:
    """A table as a workbook, in which text stays text and no encoding can spoil it."""
    import xlsxwriter

    content = io.BytesIO()
    with xlsxwriter.Workbook(content, {"in_memory": True}) as book:
        sheet = book.add_worksheet()
        sheet.write_row(0, 0, table.columns, book.add_format({"bold": True}))
        for number, row in enumerate(table.itertuples(index=False), 1):
            for column, cell in enumerate(row):
                (sheet.write_string if isinstance(cell, str) else sheet.write)(number, column, cell)
        sheet.freeze_panes(1, 0)
        sheet.autofit(_WIDEST_COLUMN)
    return content.getvalue()
