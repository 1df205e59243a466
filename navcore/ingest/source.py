"""Named bytes, and how to unpack them."""

import io
import zipfile
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from typing import IO

from xopen import xopen

from navcore.errors import InputError

BLOCK_BYTES = 16 * 2**20
MAX_EXPANDED_BYTES = 8 * 2**30
MAX_LINE_BYTES = BLOCK_BYTES
MAX_NESTING = 3
ZIP_START = b"PK\x03\x04"
_HEAD_BYTES = 2**17


@dataclass(frozen=True)
class Source:
    """One input file: on disk, or already in memory."""

    name: str
    content: Path | bytes

    @classmethod
    def from_path(cls, path: str | Path) -> "Source":
        path = Path(path)
        # A pipe can be read only once.
        return cls(path.name, path.read_bytes() if path.is_fifo() else path)

    def members(self, depth: int = 0) -> Iterator["Source"]:
        """The files of a zip archive, or else this file alone."""
        with self._faults(), self._raw() as raw:
            if raw.read(4) != ZIP_START:
                yield self
                return
            archive = zipfile.ZipFile(raw)
            self._check_size(sum(entry.file_size for entry in archive.infolist()))
            if "[Content_Types].xml" in archive.namelist():  # a workbook
                yield self
                return
            if depth == MAX_NESTING:
                raise InputError(
                    f"{self.name} nests archives deeper than the limit, {MAX_NESTING}."
                )
            entries = [entry for entry in archive.infolist() if _is_data(entry)]
            if not entries:
                raise InputError(f"{self.name} is an archive with no file in it.")
            if any(entry.flag_bits & 1 for entry in entries):
                raise InputError(f"{self.name} is protected by a password. Unpack it first.")
            for entry in entries:
                yield from Source(f"{self.name}/{entry.filename}", archive.read(entry)).members(
                    depth + 1
                )

    def head(self) -> bytes:
        """The first bytes, decompressed: enough to recognise the format."""
        with self._opened() as stream:
            return stream.read(_HEAD_BYTES)

    def blocks(self) -> Iterator[bytes]:
        """The decompressed content in pieces that end at a line feed."""
        total = 0
        with self._opened() as stream:
            while block := stream.read(BLOCK_BYTES):
                rest = stream.readline(MAX_LINE_BYTES)
                if len(rest) == MAX_LINE_BYTES:
                    limit = MAX_LINE_BYTES // 2**20
                    raise InputError(f"{self.name} has a line longer than the limit, {limit} MB.")
                total += len(block) + len(rest)
                self._check_size(total)
                yield block + rest

    def text(self) -> str:
        """The whole content as text, in whatever encoding it was saved, with plain line feeds."""
        import chardet

        content = b"".join(self.blocks())
        detected = chardet.detect(
            content, max_bytes=len(content), encoding_era=chardet.EncodingEra.MODERN_WEB
        )
        if detected["encoding"] is None:
            raise InputError(
                f"{self.name} is not text (its type is {detected['mime_type']}). Navcore reads "
                "server logs, tables of events and files of page sequences."
            )
        return with_line_feeds(content.decode(detected["encoding"], "replace"))

    def _raw(self) -> AbstractContextManager[IO[bytes]]:
        if isinstance(self.content, bytes):
            return io.BytesIO(self.content)
        return self.content.open("rb")

    @contextmanager
    def _opened(self) -> Iterator[IO[bytes]]:
        with self._faults(), self._raw() as raw, xopen(raw, "rb", threads=0) as stream:
            yield stream

    @contextmanager
    def _faults(self) -> Iterator[None]:
        try:
            yield
        except InputError:
            raise
        except Exception as error:  # each decompressor raises a type of its own
            cause = getattr(error, "strerror", None) or f"it is damaged or cut off ({error})"
            raise InputError(f"Cannot read {self.name}: {cause}.") from error

    def _check_size(self, size: int) -> None:
        if size > MAX_EXPANDED_BYTES:
            limit = MAX_EXPANDED_BYTES // 2**30
            raise InputError(f"{self.name} expands to more than the limit, {limit} GB.")


def with_line_feeds(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


def _is_data(entry: zipfile.ZipInfo) -> bool:
    parts = PurePosixPath(entry.filename).parts
    return not entry.is_dir() and not any(part.startswith((".", "__MACOSX")) for part in parts)
