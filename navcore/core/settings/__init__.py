"""Every setting with its default and its range, to and from TOML."""

import difflib
from collections.abc import Mapping
from pathlib import Path
from typing import Any, Literal, Self

import msgspec

from navcore.core.errors import InputError
from navcore.core.settings.analysis import (
    AutomatonSettings,
    CanonicalSettings,
    EvaluationSettings,
)
from navcore.core.settings.areas import AreaSettings
from navcore.core.settings.input import InputSettings
from navcore.core.settings.journeys import JourneySettings
from navcore.core.settings.report import ReportSettings
from navcore.core.settings.section import Section, explained
from navcore.core.settings.segments import SegmentSettings
from navcore.core.settings.sessions import PrivacySettings, SessionSettings
from navcore.core.settings.study import StudySettings

# The keys whose texts may name an area.
_STEP_KEYS = ("step", "steps", "page", "labels", "boxes", "opened", "paths")


class Settings(Section, frozen=True):
    """All settings, in one frozen section for each table of the TOML file.

    >>> Settings().with_keys(timeout_minutes=60, evaluation={"seed": 1})
    <Settings: sessions.timeout_minutes=60.0, evaluation.seed=1>
    """

    version: Literal[1] = 1
    input: InputSettings = InputSettings()
    sessions: SessionSettings = SessionSettings()
    areas: AreaSettings = AreaSettings()
    segment: SegmentSettings = SegmentSettings()
    automaton: AutomatonSettings = AutomatonSettings()
    evaluation: EvaluationSettings = EvaluationSettings()
    canonical: CanonicalSettings = CanonicalSettings()
    study: StudySettings = StudySettings()
    journeys: JourneySettings = JourneySettings()
    report: ReportSettings = ReportSettings()
    privacy: PrivacySettings = PrivacySettings()

    def __repr__(self) -> str:
        changes = [
            f"{name}.{key}={getattr(section, key)!r}"
            for name, section in self._sections().items()
            for key in section.differences(type(section)())
        ]
        return f"<Settings: {', '.join(changes) or 'the defaults'}>"

    @classmethod
    def load(cls, path: str | Path, base: "Settings | None" = None) -> Self:
        """Read a TOML file.

        Args:
            path: The file.
            base: The settings that keys left out come from. By default, the defaults.

        Returns:
            The settings. Raises InputError for an unknown key or a value out of range.

        >>> _ = Path("navcore.toml").write_text("[sessions]\\ntimeout_minutes = 60")
        >>> Settings.load("navcore.toml").sessions.timeout_minutes
        60.0
        """
        try:
            return cls.from_toml(Path(path).read_bytes(), str(path), base)
        except OSError as error:
            raise InputError(f"Cannot read {path}: {error.strerror}.") from error

    @classmethod
    def from_toml(cls, content: bytes, name: str, base: "Settings | None" = None) -> Self:
        try:
            given = msgspec.toml.decode(content.decode("utf-8-sig"))
            settings = msgspec.convert(_overlaid(msgspec.to_builtins(base or {}), given), cls)
            # A file with one alpha means it for the automata that are scored too.
            has_alpha = ["alpha" in given.get(name, ()) for name in ("automaton", "evaluation")]
            alpha = settings.automaton.alpha if has_alpha == [True, False] else None
            return settings.with_keys(evaluation={"alpha": alpha})
        except (msgspec.DecodeError, UnicodeError) as error:
            raise InputError(f"{name} is not a settings file: {explained(error)}.") from error

    def to_toml(self) -> bytes:
        return msgspec.toml.encode(self)

    def changes_as_toml(self) -> str:
        """Only the keys that differ from the defaults."""
        changes = _differences(msgspec.to_builtins(self), msgspec.to_builtins(DEFAULTS))
        return msgspec.toml.encode(changes).decode()

    def with_keys(self, **keys: Any) -> Self:
        """A checked copy, with settings named as in the TOML file.

        Args:
            keys: Keys of any section, or a section's name with a dictionary of its keys. `alpha`
                and `merge` alone are the automaton's. A value of None is no change.

        Returns:
            The new settings.

        >>> Settings().with_keys(goal="/thanks").report.goal
        '/thanks'
        """
        sections = self._sections()
        for key, value in keys.items():
            if key in sections:
                is_whole = isinstance(value, Section)
                sections[key] = value if is_whole else sections[key].changed(**(value or {}))
            else:
                name = self._section_of(key)
                sections[name] = sections[name].changed(**{key: value})
        return msgspec.structs.replace(self, **sections)

    def with_steps_renamed(self, names: Mapping[str, str]) -> Self:
        """With other names for the steps of the segments, the funnels and the pins."""
        own = msgspec.to_builtins(self)
        return self.with_keys(
            segment=_renamed(own["segment"], names),
            journeys=_renamed(own["journeys"], names),
            pins=_renamed(own["report"]["pins"], names),
        )

    def _sections(self) -> dict[str, Section]:
        return {name: getattr(self, name) for name in self.__struct_fields__[1:]}

    def _section_of(self, key: str) -> str:
        homes = {
            own: name
            for name, section in reversed(self._sections().items())
            for own in section.__struct_fields__
        }
        if key not in homes:
            close = difflib.get_close_matches(key, homes, 1)
            raise InputError(f"There is no setting {key}." + "".join(f" Is it {c}?" for c in close))
        return homes[key]


DEFAULTS = Settings()


def _differences(own: dict[str, Any], usual: dict[str, Any]) -> dict[str, Any]:
    return {
        key: _differences(value, usual[key]) if isinstance(value, dict) else value
        for key, value in own.items()
        if value != usual[key]
    }


def _overlaid(base: Any, given: Any) -> Any:
    if isinstance(base, Mapping) and isinstance(given, Mapping):
        return {**base} | {key: _overlaid(base.get(key), value) for key, value in given.items()}
    return given


def _renamed(value: Any, names: Mapping[str, str], key: str = "") -> Any:
    if isinstance(value, Mapping):
        return {own: _renamed(item, names, own) for own, item in value.items()}
    if isinstance(value, list | tuple):
        return [_renamed(item, names, key) for item in value]
    return names.get(value, value) if key in _STEP_KEYS else value
