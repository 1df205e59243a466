"""A project's areas, and its sessions as paths through them."""

from collections.abc import Sequence
from typing import Self

from navcore.areas import editing
from navcore.areas.areas import REMAINDER, Areas, areas_of
from navcore.areas.levels import Paths
from navcore.areas.url_tree import named_truthfully
from navcore.core.errors import InputError
from navcore.core.settings.areas import Area, Level, LevelName
from navcore.core.wording import REST_OF_SITE
from navcore.journeys.steps import with_steps
from navcore.project.named_segments import Segments


class AreaAnalyses(Segments):
    def areas(self) -> Areas:
        """The site's areas: those in the settings, or else found from all sessions.

        Returns:
            Their `names`, with `area_of` a page and `pages_of` an area.

        >>> shop.areas().area_of("/checkout/payment")
        '/checkout/*'
        """
        return self._areas().made_with(self.settings)

    @property
    def readable_level(self) -> LevelName:
        """What the level "auto" stands for. Small sites and studies stay at pages."""
        is_study = "task" in self.sessions.attributes
        return "areas" if not is_study and self._areas().are_needed else "pages"

    def rename_area(self, name: str, new_name: str) -> Self:
        """Give an area another name, in the segments, funnels and pins too.

        Args:
            name: As in `areas().names`.
            new_name: It must not be that of a page, an action or another area.

        Returns:
            A new project, whose settings hold all of its areas.

        >>> shop.rename_area("/checkout/*", "Checkout").areas().area_of("/checkout/payment")
        'Checkout'
        """
        return self.merge_areas([name], new_name)

    def merge_areas(self, names: Sequence[str], new_name: str = "") -> Self:
        """Make one area of several.

        Args:
            names: As in `areas().names`.
            new_name: By default, their names joined.

        Returns:
            A new project, whose settings hold all of its areas.

        >>> shop.merge_areas(["/cart", "/checkout/*"], "Buying").areas().area_of("/cart")
        'Buying'
        """
        if not names:
            raise InputError("Name the areas to merge.")
        new_name = new_name.strip() or " + ".join(names)
        areas = editing.merged(self._areas(), list(dict.fromkeys(names)), new_name)
        # A step that is named after an area's only page goes on meaning that page.
        gone = {
            name + ending: new_name + ending
            for name in names
            for ending in ("", REMAINDER)
            if not self.sessions.has_page(name)
        }
        return self._with_areas(areas, gone)

    def split_area(self, name: str) -> Self:
        """Divide an area in the way that areas are found.

        Args:
            name: As in `areas().names`.

        Returns:
            A new project, whose settings hold all of its areas.

        >>> shop.split_area("/checkout/*").areas().area_of("/checkout/payment")
        '/checkout/payment, /checkout/thank-you'
        """
        return self._with_areas(editing.split(self._areas(), self.sessions, name))

    def define_area(self, name: str, pages: Sequence[str]) -> Self:
        """Move pages into an area, which may be a new one.

        Args:
            name: The area.
            pages: Pages, and folders such as "/blog/*".

        Returns:
            A new project, whose settings hold all of its areas.

        >>> shop.define_area("Paying", ["/checkout/payment"]).areas().pages_of("Paying")
        ['/checkout/payment']
        """
        named = [page if page.endswith("/*") else self.page(page) for page in pages]
        area = Area(name="(new)", pages=("/",)).changed(name=name.strip(), pages=named)
        return self._with_areas(editing.with_area(self._areas(), area))

    def reset_areas(self) -> Self:
        """A new project whose areas are found from the data again."""
        return self._with_areas([])

    def _with_areas(self, areas: list[Area], renamed: dict[str, str] | None = None) -> Self:
        for area in areas:
            is_page = self.sessions.has_page(area.name) and area.pages != (area.name,)
            if is_page or area.name in (*self.sessions.actions.names, REST_OF_SITE):
                raise InputError(f"An area cannot be called {area.name}: that name is taken.")
        settings = self.settings.with_steps_renamed(renamed or {})
        settings = settings.with_keys(defined=named_truthfully(areas))
        kept = areas_of(self.sessions, settings.areas.defined).names
        # A folder's name is a step without its area too.
        gone = [name for name in self._areas().names if name not in kept]
        for name in (name for name in gone if not name.startswith("/")):
            if settings.with_steps_renamed({name: name + "?"}) != settings:
                raise InputError(
                    f"The area {name} would be gone, and a segment, a funnel or a pin needs it. "
                    "Remove that first."
                )
        return self._with(settings=settings)

    def _level(
        self, name: LevelName, opened: Sequence[str] = (), apart: Sequence[str] = ()
    ) -> Level:
        level = Level().changed(name=self.readable_level if name == "auto" else name)
        if level.name == "pages":
            return level.changed(apart=[a for a in apart if a and not self.sessions.has_page(a)])
        return level.changed(opened=sorted({*opened}), apart=[*dict.fromkeys(filter(None, apart))])

    def _paths(self, level: Level) -> Paths:
        """The selected sessions at a level that `_level` has given."""
        return self._kept(
            ("paths", self._areas_key(level), level),
            lambda: Paths.of(with_steps(self.selected, level.apart), self._areas(), level),
        )

    def _areas_key(self, level: Level) -> object:
        return self._areas().defined if level.name == "areas" else None
