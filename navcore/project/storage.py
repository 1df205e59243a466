"""The project file: a zip of one JSON manifest and plain arrays of numbers. It holds no code."""

import io
import zipfile
import zlib
from dataclasses import replace
from typing import Literal

import msgspec

from navcore.core.errors import InputError
from navcore.core.ledger import Ledger
from navcore.core.privacy import with_ids_on_request
from navcore.core.settings import Settings
from navcore.ingest.io.source import Source
from navcore.ingest.plan import ReadPlan
from navcore.project.contents import CodingSheets, Contents
from navcore.project.data import Data
from navcore.project.stored_sessions import Arrays, StoredSessions, restore_sessions, store_sessions
from navcore.sessionize.dataset import Dataset, Kind, PageNames, Routes

VERSION = 1
_MANIFEST = "navcore-project.json"
# A zip starts with its first member's header, in which the name stands here.
_NAME_OFFSET = 30
# Unpacked, a project may be this many times its file, or this large in any case.
_MOST_EXPANSION, _ALWAYS_ALLOWED = 300, 2**29


class _Envelope(msgspec.Struct):
    format: Literal["navcore-project"]
    version: int


class _StoredData(msgspec.Struct):
    names: tuple[str, ...]
    fingerprints: tuple[str, ...]
    kind: Kind
    sessions: StoredSessions
    ledger: Ledger
    plans: tuple[ReadPlan, ...]
    page_names: PageNames
    routes: Routes
    notes: tuple[str, ...]


class _Manifest(_Envelope):
    settings: Settings
    data: _StoredData
    test_set: _StoredData | None = None
    links: _StoredData | None = None
    codings: CodingSheets | None = None


def is_project_file(source: Source) -> bool:
    """By its content. One that is cut off still counts, so that it gets the right message."""
    return source.head()[_NAME_OFFSET:].startswith(_MANIFEST.encode())


def project_bytes(contents: Contents) -> bytes:
    """Each of the contents' data must be one finished part."""
    arrays: dict[str, bytes] = {}

    def stored(role: str, data: Data) -> _StoredData:
        (dataset,) = data.parts
        assert isinstance(dataset, Dataset)
        return _StoredData(
            data.names,
            tuple(sorted(data.fingerprints)),
            dataset.kind,
            store_sessions(
                with_ids_on_request(dataset.sessions, contents.settings), Arrays(arrays, role)
            ),
            replace(dataset.ledger, examples={}),
            dataset.plans,
            dataset.page_names,
            dataset.routes,
            dataset.notes,
        )

    manifest = _Manifest(
        "navcore-project",
        VERSION,
        contents.settings,
        stored("data", contents.data),
        stored("test_set", contents.test_set) if contents.test_set else None,
        stored("links", contents.links) if contents.links else None,
        contents.codings,
    )
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, content in {_MANIFEST: msgspec.json.encode(manifest), **arrays}.items():
            # Without a date, the same project gives the same bytes.
            archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED, compresslevel=1)
    return buffer.getvalue()


def read_project(source: Source) -> Contents:
    try:
        members = _members(source)
        if msgspec.json.decode(members[_MANIFEST], type=_Envelope).version > VERSION:
            raise InputError(f"{source.name} comes from a later Navcore. Upgrade to open it.")
        manifest = msgspec.json.decode(members[_MANIFEST], type=_Manifest)

        def restored(role: str, stored: _StoredData) -> Data:
            dataset = Dataset(
                restore_sessions(stored.sessions, Arrays(members, role)),
                stored.kind,
                stored.ledger,
                stored.plans,
                stored.page_names,
                stored.routes,
                stored.notes,
            )
            return Data((dataset,), stored.names or (source.name,), frozenset(stored.fingerprints))

        return Contents(
            restored("data", manifest.data),
            manifest.settings,
            restored("test_set", manifest.test_set) if manifest.test_set else None,
            restored("links", manifest.links) if manifest.links else None,
            manifest.codings,
        )
    except InputError:
        raise
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, KeyError, ValueError) as error:
        raise InputError(f"{source.name} is a damaged or cut-off project file: {error}.") from error


def _members(source: Source) -> dict[str, bytes]:
    content = source.whole()
    archive = zipfile.ZipFile(io.BytesIO(content))
    size = sum(entry.file_size for entry in archive.infolist())
    if size > max(_ALWAYS_ALLOWED, _MOST_EXPANSION * len(content)):
        raise InputError(f"{source.name} expands more than the limit of {_MOST_EXPANSION} times.")
    return {name: archive.read(name) for name in archive.namelist()}
