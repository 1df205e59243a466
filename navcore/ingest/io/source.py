"""Named bytes, and how to unpack them."""

import hashlib
import io
import os
import tarfile
import zipfile
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from typing import IO

from xopen import xopen

from navcore.core.errors import InputError
from navcore.ingest.io.limits import check_size
from navcore.ingest.io.workbooks import sheets_as_csv
from navcore.ingest.records import NoVisitsError

BLOCK_BYTES = 16 * 2**20
# Logs are read a block at a time. Tables, sequences and the files in an archive are read whole.
MAX_WHOLE_BYTES = 2**30
# Real logs shrink 10 to 50 times. Small files may do as they like.
MAX_EXPANSION, _ALWAYS_ALLOWED = 500, 64 * 2**20
_USUAL_EXPANSION = 12
MAX_LINE_BYTES = BLOCK_BYTES
MAX_NESTING = 3
_ZIP_START = b"PK\x03\x04"
_PACKED_STARTS = (b"\x1f\x8b", b"BZh", b"\xfd7z", b"\x28\xb5\x2f", b"PK\x03")
_HEAD_BYTES = 2**17
_SMALL_BYTES = 2**22


@dataclass(frozen=True)
class Source:
    """One input file: on disk, or already in memory."""

    name: str
    content: Path | bytes
    # True for a small file whose `content` is its bytes, already decompressed.
    is_unpacked: bool = False

    @classmethod
    def from_path(cls, path: str | Path) -> "Source":
        path = Path(path)
        # A pipe can be read only once.
        return cls(path.name, path.read_bytes() if path.is_fifo() else path.absolute())

    @property
    def stored_size(self) -> int:
        with self._faults():
            return (
                len(self.content)
                if isinstance(self.content, bytes)
                else self.content.stat().st_size
            )

    def fingerprint(self) -> str:
        """Equal for copies of a file, whatever their names. It reads only both ends."""
        size = self.stored_size
        with self._faults(), self._raw() as raw:
            start = raw.read(_HEAD_BYTES)
            raw.seek(max(size - _HEAD_BYTES, len(start)))
            return hashlib.sha256(b"%d %b%b" % (size, start, raw.read(_HEAD_BYTES))).hexdigest()

    @property
    def likely_size(self) -> int:
        """Once decompressed."""
        with self._faults(), self._raw() as raw:
            is_packed = raw.read(3).startswith(_PACKED_STARTS)
        return self.stored_size * (_USUAL_EXPANSION if is_packed else 1)

    def members(self, depth: int = 0) -> Iterator["Source"]:
        """The files of an archive, the sheets of a workbook as CSV, or else this file alone."""
        with self._opened() as (stream, _):
            head = stream.read(_SMALL_BYTES)
        if head.startswith(_ZIP_START):
            yield from self._zip_members(depth)
        elif head[257:262] == b"ustar":
            yield from self._tar_members(depth)
        else:
            # A small file is then opened and decompressed only once.
            yield Source(self.name, head, is_unpacked=True) if len(head) < _SMALL_BYTES else self

    def _zip_members(self, depth: int) -> Iterator["Source"]:
        with self._faults(), self._raw() as raw:
            archive = zipfile.ZipFile(raw)
            sizes = [entry.file_size for entry in archive.infolist()]
            self._check_expansion(sum(sizes), self.stored_size)
            self._check_whole(max(sizes, default=0))
            if {"[Content_Types].xml", "mimetype"} & {*archive.namelist()}:
                sheets = sheets_as_csv(self.whole(), self.name)
                for title, content in sheets.items():
                    yield Source(f"{self.name}/{title}" if len(sheets) > 1 else self.name, content)
                return
            entries = [
                entry
                for entry in archive.infolist()
                if not entry.is_dir() and _is_data(entry.filename)
            ]
            if not entries:
                raise InputError(f"{self.name} is an archive with no file in it.")
            if any(entry.flag_bits & 1 for entry in entries):
                raise InputError(f"{self.name} is protected by a password. Unpack it first.")
            for entry in entries:
                yield from self._member(entry.filename, archive.read(entry), depth)

    def head(self) -> bytes:
        """The first bytes, decompressed: enough to recognise the format."""
        with self._opened() as (stream, _):
            return stream.read(_HEAD_BYTES)

    def blocks(self) -> Iterator[bytes]:
        """The decompressed content in pieces that end at a line feed."""
        total = 0
        with self._opened() as (stream, raw):
            while block := _whole_lines(stream, is_stored=stream is raw):
                if len(block) == BLOCK_BYTES + MAX_LINE_BYTES:
                    limit = MAX_LINE_BYTES // 2**20
                    raise InputError(f"{self.name} has a line longer than the limit, {limit} MB.")
                total += len(block)
                self._check_expansion(total, raw.tell())
                yield block

    def whole(self) -> bytes:
        if self.is_unpacked and isinstance(self.content, bytes):
            return self.content
        self._check_whole(self.stored_size)
        with self._opened() as (stream, raw):
            blocks = []
            while block := stream.read(BLOCK_BYTES):
                blocks.append(block)
                self._check_expansion(len(blocks) * BLOCK_BYTES, raw.tell())
                self._check_whole((len(blocks) - 1) * BLOCK_BYTES + len(block))
        return b"".join(blocks)

    def text(self) -> str:
        """The whole content as text, in whatever encoding it was saved, with plain line feeds."""
        import chardet

        content = self.whole()
        check_size(self.name, content.count(b"\n"))
        detected = chardet.detect(
            content, max_bytes=len(content) + 1, encoding_era=chardet.EncodingEra.MODERN_WEB
        )
        if detected["encoding"] is None:
            raise NoVisitsError(
                f"{self.name} is not text (its type is {detected['mime_type']}). Navcore reads "
                "server logs, tables of events and files of page sequences.",
                "not text",
            )
        text = content.decode(detected["encoding"], "replace")
        return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text

    def _tar_members(self, depth: int) -> Iterator["Source"]:
        with self._opened() as (stream, raw), tarfile.open(fileobj=stream, mode="r|") as archive:
            for entry in archive:
                self._check_expansion(entry.offset_data, raw.tell())
                self._check_whole(entry.size)
                if entry.isfile() and _is_data(entry.name) and (file := archive.extractfile(entry)):
                    yield from self._member(entry.name, file.read(), depth)
            # tarfile stops without a word where a header is missing. Two empty blocks end a tar.
            if archive.fileobj.read(tarfile.BLOCKSIZE) != bytes(tarfile.BLOCKSIZE):
                raise EOFError("the end of the archive is missing")

    def _member(self, name: str, content: bytes, depth: int) -> Iterator["Source"]:
        if depth == MAX_NESTING:
            raise InputError(f"{self.name} nests archives deeper than the limit, {MAX_NESTING}.")
        return Source(f"{self.name}/{name}", content).members(depth + 1)

    def _raw(self) -> AbstractContextManager[IO[bytes]]:
        if isinstance(self.content, bytes):
            return io.BytesIO(self.content)
        # By its descriptor, so that the name plays no part: x.parquet.zst is plain Parquet.
        return os.fdopen(os.open(self.content, os.O_RDONLY | getattr(os, "O_BINARY", 0)), "rb")

    @contextmanager
    def _opened(self) -> Iterator[tuple[IO[bytes], IO[bytes]]]:
        """The decompressed stream, and the stored one below it."""
        with self._faults(), self._raw() as raw:
            if self.is_unpacked:
                yield raw, raw
            else:
                with xopen(raw, "rb", threads=0) as stream:
                    yield stream, raw

    @contextmanager
    def _faults(self) -> Iterator[None]:
        try:
            yield
        except InputError:
            raise
        except Exception as error:  # each decompressor raises a type of its own
            cause = getattr(error, "strerror", None) or f"it is damaged or cut off ({error})"
            raise InputError(f"Cannot read {self.name}: {cause}.") from error

    def _check_expansion(self, size: int, stored: int) -> None:
        if size > max(_ALWAYS_ALLOWED, MAX_EXPANSION * stored):
            raise InputError(
                f"{self.name} expands more than the limit of {MAX_EXPANSION} times. If it is "
                "real data, unpack it first."
            )

    def _check_whole(self, size: int) -> None:
        if size > MAX_WHOLE_BYTES:
            raise InputError(
                f"{self.name} holds more than {MAX_WHOLE_BYTES // 2**30} GB, the limit for one "
                "table or for one file in an archive. "
                "Split it into several files, or unpack it."
            )


def _whole_lines(stream: IO[bytes], *, is_stored: bool) -> bytes:
    if not is_stored:
        return stream.read(BLOCK_BYTES) + stream.readline(MAX_LINE_BYTES)
    # Looking ahead for the end of the line saves a copy of the block.
    start = stream.tell()
    stream.seek(start + BLOCK_BYTES)
    size = BLOCK_BYTES + len(stream.readline(MAX_LINE_BYTES))
    stream.seek(start)
    return stream.read(size)


def _is_data(name: str) -> bool:
    return not any(part.startswith((".", "__MACOSX")) for part in PurePosixPath(name).parts)
