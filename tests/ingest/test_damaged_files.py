"""However a file is damaged, it is read or refused with a message. Nothing else may happen."""

import random
from contextlib import suppress

import pytest
from ingest.test_cases import EXPECTED, files_in
from ingest.test_formats import FILES, ODDITIES
from ingest.test_plans import SAME_SESSIONS
from ingest.test_untidy_input import UNTIDY

from navcore import InputError, Settings
from navcore.core.settings.input import COLUMN_ROLES
from navcore.ingest.io.source import Source
from navcore.ingest.preview import preview_of
from navcore.ingest.read import read_sources
from navcore.sessionize.pipeline import sessionize

SAMPLES = [
    *(
        content if isinstance(content, bytes) else content.encode()
        for table in (FILES, ODDITIES, UNTIDY, SAME_SESSIONS)
        for content in table.values()
    ),
    *(file.read_bytes() for folder in EXPECTED for file in files_in(folder)),
]
SAMPLES = [content for content in SAMPLES if len(content) < 4000]
STRAYS = [b'"', b",", b"\n", b"\t", b" ", b"null", b"-", b"9" * 25, b"\xff", b"[", b"{}", b"^.*$"]


def damaged(rng, content):
    start = rng.randrange(len(content))
    end = start + rng.choice([0, 1, 5, 40, len(content)])
    return content[:start] + rng.choice([b"", *STRAYS]) + content[end:]


def any_mapping(rng, source):
    names = ["none", *preview_of([source], Settings().input).columns]
    keys = {f"{role}_column": rng.choice(names) for role in rng.sample(COLUMN_ROLES, 2)}
    other = rng.choice([{"header_row": "none"}, {"path_separator": "]"}, {}, {}, {}])
    return keys | other | {"attribute_columns": rng.sample(names, rng.randrange(2))}


@pytest.mark.parametrize("seed", range(4))
def test_damage_and_wrong_settings_give_sessions_or_a_message(seed):
    rng = random.Random(seed)
    for content in rng.sample(SAMPLES, 40):
        is_whole = rng.random() < 0.4
        source = Source("file", content if is_whole else damaged(rng, content))
        settings = Settings().with_keys(**any_mapping(rng, source) if is_whole else {})
        preview_of([source], settings.input)
        with suppress(InputError):
            records = read_sources([source], settings.input)
            ledger = sessionize(records, settings.sessions).ledger
            assert ledger.read == ledger.kept + sum(ledger.losses.values())
