"""Every setting with its default and its range, to and from TOML."""

from pathlib import Path
from typing import Literal, Self

import msgspec

from navcore.core.errors import InputError
from navcore.core.settings.analysis import (
    AutomatonSettings,
    CanonicalSettings,
    EvaluationSettings,
    ReportSettings,
)
from navcore.core.settings.input import InputSettings
from navcore.core.settings.section import Section, explained
from navcore.core.settings.sessions import SegmentSettings, SessionSettings


class Settings(Section, frozen=True):
    version: Literal[1] = 1
    input: InputSettings = InputSettings()
    sessions: SessionSettings = SessionSettings()
    segment: SegmentSettings = SegmentSettings()
    automaton: AutomatonSettings = AutomatonSettings()
    evaluation: EvaluationSettings = EvaluationSettings()
    canonical: CanonicalSettings = CanonicalSettings()
    report: ReportSettings = ReportSettings()

    @classmethod
    def load(cls, path: str | Path) -> Self:
        """Read a TOML file. Keys that it leaves out keep their defaults."""
        try:
            return cls.from_toml(Path(path).read_bytes(), str(path))
        except OSError as error:
            raise InputError(f"Cannot read {path}: {error.strerror}.") from error

    @classmethod
    def from_toml(cls, content: bytes, name: str) -> Self:
        try:
            return msgspec.toml.decode(content.decode("utf-8-sig"), type=cls)
        except (msgspec.DecodeError, UnicodeError) as error:
            raise InputError(f"{name} is not a settings file: {explained(error)}.") from error

    def for_other_data(self) -> Self:
        """Without the settings that name a column or a page of the present data."""
        return self.changed(
            segment=SegmentSettings(),
            canonical=self.canonical.changed(group_by="", reaching=""),
            report=self.report.changed(goal=""),
        )

    def to_toml(self) -> bytes:
        return msgspec.toml.encode(self)


DEFAULTS = Settings()
