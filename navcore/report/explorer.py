"""The map with each area opened, and the flows around each busy page or area."""

from functools import cached_property
from typing import Any

from navcore.charts.sankey import sankey
from navcore.charts.site_map import map_diagram
from navcore.project import Project


class Explorer:
    def __init__(self, project: Project, busiest: int) -> None:
        """So many of the `busiest` pages get flows, beside the boxes of the map."""
        self._shared = shared = project.shared()
        boxes, rare = shared.map().boxes[1:], {*project.placeholders.values()}
        self._areas = [box.area for box in boxes if box.area]
        pages = [shared.most_clicked_page, *shared.selected.pages_by_traffic[:busiest]]
        pages += [box.area or box.label for box in boxes]
        self.flow_pages = [page for page in dict.fromkeys(pages) if page not in rare]

    @cached_property
    def maps(self) -> list[dict[str, Any]]:
        """The closed one first."""
        return [self._map(area) for area in ("", *self._areas)]

    @cached_property
    def flows(self) -> list[dict[str, str]]:
        found = map(self._shared.flows, self.flow_pages)
        return [{"sentence": own.sentence, "picture": sankey(own)} for own in found]

    def _map(self, opened: str) -> dict[str, Any]:
        """`leads` has, for each key of the diagram, the map or the flows that a click shows."""
        found, leads = self._shared.map(opened=[opened] * bool(opened)), {}
        for place, box in enumerate(found.boxes):
            # A page that only an opened area shows leads to the flows around that area.
            name = box.area or box.label
            name = name if name in self.flow_pages or not place else opened
            if name in self.flow_pages:
                leads[place] = ["flows", self.flow_pages.index(name)]
            if box.area:
                leads[-1 - place] = ["maps", self._areas.index(box.area) + 1]
        picture = map_diagram(found)
        return {"sentence": found.sentence, "picture": picture, "leads": leads, "opened": opened}
