"""A site's areas, and the level at which paths are shown."""

from typing import Annotated, Literal

from msgspec import Meta

from navcore.core.errors import InputError
from navcore.core.settings.section import Section
from navcore.core.settings.sessions import Text

LevelName = Literal["auto", "pages", "areas"]


class Area(Section, frozen=True):
    name: Text
    # Pages, and folders such as /blog/*. A page belongs to the area that names it most closely.
    pages: Annotated[tuple[Text, ...], Meta(min_length=1)]


class AreaSettings(Section, frozen=True):
    # Left empty, they are found from the data.
    defined: tuple[Area, ...] = ()

    def __post_init__(self) -> None:
        check_distinct([area.name for area in self.defined], "areas")


class Level(Section, frozen=True):
    """Whether a path's steps are pages or areas."""

    name: LevelName = "auto"
    # Areas that show their busiest pages.
    opened: tuple[str, ...] = ()
    # Pages, actions or folders that stand apart from their areas, as the goal does.
    apart: tuple[str, ...] = ()


def check_distinct(names: list[str], things: str) -> None:
    if twice := [name for place, name in enumerate(names) if name in names[:place]]:
        raise InputError(f"Two {things} are called {twice[0]}.")
