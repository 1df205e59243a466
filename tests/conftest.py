from pathlib import Path

import pytest
from hypothesis import settings

import navcore
from navcore.samples import SHOP, STUDY, TABLE_1

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("seeded")

PUBLIC_DATA = Path(__file__).resolve().parents[2] / "shared" / "data"


@pytest.fixture(scope="session")
def public():
    """The path of a public data file. They are not part of the repository."""

    def path(name):
        if not (PUBLIC_DATA / name).exists():
            pytest.skip(f"needs the public data file ../shared/data/{name}")
        return PUBLIC_DATA / name

    return path


@pytest.fixture(scope="session")
def shop():
    return navcore.load(SHOP.path)


@pytest.fixture(scope="session")
def study():
    return navcore.load(STUDY.path).sessions


@pytest.fixture(scope="session")
def table_1():
    return navcore.load(TABLE_1.path).sessions


@pytest.fixture(scope="session")
def msweb(public):
    return navcore.load(public("anonymous-msweb.data"), public("anonymous-msweb.test")).sessions
