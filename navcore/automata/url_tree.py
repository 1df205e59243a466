"""The folders that page names lie in."""

import re
from collections.abc import Sequence
from posixpath import splitext
from typing import NamedTuple

import numpy as np

from navcore.core.arrays import Ints
from navcore.core.texts import coded

_DEEPEST = 6
# A part of a name with the separators before it, so that /docs and docs stay apart.
_PART = re.compile(r"[/?]*[^/?]+")


class UrlTree(NamedTuple):
    """/docs lies in the same folder as /docs/install. A folder holds at least two pages."""

    # [depth, page]: the page's folder, numbered within that depth, or -1.
    folders: Ints
    # The number of parts in each page's name.
    depths: Ints
    # Equal for pages whose names end alike, as in .html, and for those with no such ending.
    file_types: Ints
    # For each depth, the number of a folder by that of its parent and by its part of the name.
    numbers: list[dict[tuple[int, str], int]]

    @classmethod
    def of(cls, pages: Sequence[str]) -> "UrlTree":
        parts = [_PART.findall(page) for page in pages]
        levels, numbers = [], []
        within = dict.fromkeys(range(len(pages)), 0)
        for depth in range(_DEEPEST):
            members: dict[tuple[int, str], list[int]] = {}
            for page, parent in within.items():
                if depth < len(parts[page]):
                    members.setdefault((parent, parts[page][depth]), []).append(page)
            shared = [key for key, inside in members.items() if len(inside) > 1]
            within = {page: folder for folder, key in enumerate(shared) for page in members[key]}
            if not within:
                break
            numbers.append({key: folder for folder, key in enumerate(shared)})
            levels.append(np.full(len(pages), -1, np.int32))
            levels[-1][list(within)] = list(within.values())
        folders = np.array(levels, np.int32).reshape(len(levels), len(pages))
        file_types = coded([splitext(page.partition("?")[0])[1] for page in pages])[0]
        return cls(folders, np.minimum([*map(len, parts)], _DEEPEST + 1), file_types, numbers)

    def locate(self, page_ids: Ints, names: Sequence[str], name_ids: Ints) -> Ints:
        """The folders of some views, as [depth, view]. A new page (-1) is placed by its name."""
        folders, is_new = self.folders[:, page_ids], page_ids < 0
        new, places = np.unique(name_ids[is_new], return_inverse=True)
        found = np.full((len(folders), len(new)), -1, np.int32)
        for place, name in enumerate(new.tolist() if len(folders) else ()):
            folder = 0
            for depth, part in enumerate(_PART.findall(names[name])[: len(folders)]):
                found[depth, place] = folder = self.numbers[depth].get((folder, part), -1)
        folders[:, is_new] = found[:, places]
        return folders
