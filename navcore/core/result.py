"""What every result of an analysis can do."""

import copy
import json
from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Self

import navcore
from navcore.core.settings import DEFAULTS, Settings
from navcore.core.wording import shortened

if TYPE_CHECKING:
    import pandas as pd
    import plotly.graph_objects as go

    from navcore.charts.pictures import Picture


class Result:
    """Plain data, which knows the settings that made it. Subclasses are frozen dataclasses."""

    settings: Settings = DEFAULTS
    # The place of a page's or an area's colour in the palette, or -1 for none.
    area_number: Callable[[str], int] = staticmethod(lambda name: 0)

    @property
    def sentence(self) -> str:
        """The answer in words."""
        raise NotImplementedError

    @property
    def segment(self) -> str:
        """Which sessions it is about, in words. Empty for all."""
        return self.settings.segment.text

    def to_frame(self) -> "pd.DataFrame":
        """The result as a pandas table."""
        raise NotImplementedError

    def to_dict(self) -> dict[str, Any]:
        """The result as JSON can hold it. A command's `--json` prints the same."""
        return self._data() | {"segment": self.segment}

    def plot(self, kind: str = "") -> "Picture | go.Figure":
        """One of the result's pictures, as `navcore.plot` draws it."""
        return navcore.plot(self, kind)

    def made_with(self, settings: Settings) -> Self:
        """Many settings may share one result, so each asker gets a copy that names theirs."""
        twin = copy.copy(self)
        object.__setattr__(twin, "settings", settings)
        return twin

    def coloured_by(self, area_number: Callable[[str], int]) -> Self:
        twin = copy.copy(self)
        object.__setattr__(twin, "area_number", area_number)
        return twin

    def _data(self) -> dict[str, Any]:
        rows = self.to_frame().to_json(orient="records", date_format="iso", double_precision=15)
        return {"sentence": self.sentence, "rows": json.loads(rows)}

    def __repr__(self) -> str:
        return f"<{type(self).__name__}: {shortened(self.sentence, 160)}>"

    def _repr_html_(self) -> str:
        return navcore.to_html(self)


@dataclass(frozen=True, eq=False, repr=False)
class Listing(Result):
    """A result that is one table."""

    description: str
    _table: "pd.DataFrame"

    @property
    def sentence(self) -> str:
        return self.description

    def to_frame(self) -> "pd.DataFrame":
        return self._table.copy(deep=False)
