"""A project's findings."""

from __future__ import annotations

from typing import TYPE_CHECKING

from navcore.core.settings import DEFAULTS
from navcore.project.sharing import Sharing

if TYPE_CHECKING:
    from navcore.findings.search import Findings


class FindingAnalyses(Sharing):
    def findings(self) -> Findings:
        """The few things that a site owner should hear first.

        Returns:
            A list of findings, the most important first.

        >>> len(shop.findings()) > 0
        True
        """
        from navcore.findings.search import Findings, find_findings

        steps = self.funnel().steps if self.goal else ()

        def find() -> Findings:
            everyone = self._group(DEFAULTS.canonical, 0)
            return Findings(
                find_findings(self._shared_sessions(), self.arrivals().found, everyone, steps)
            )

        return self._result(("findings", steps, self.settings.privacy), find)
