"""The data that every browser starts on. It is read once, and all share it."""

from functools import cache
from pathlib import Path

from navcore.core.progress import Progress, silent
from navcore.core.settings import DEFAULTS, Settings
from navcore.ingest.io.paths import expand
from navcore.ingest.io.source import Source
from navcore.samples import SHOP, Sample
from navcore.sessionize.partitioned import is_large
from navcore.ui.dataset import Dataset

_served: list[tuple[Dataset, Settings]] = []


def open_for_all(files: list[Path], settings: Settings, progress: Progress = silent) -> None:
    """Before the server starts, so that a fault shows in the terminal. No files means the shop."""
    if files:
        sources = [Source.from_path(file) for file in expand(files)]
        dataset = (
            Dataset.on_disk(sources, settings, progress)
            if is_large(sources)
            else Dataset.read(sources, settings.input, progress)
        )
    else:
        dataset, settings = sample_dataset(SHOP), suited_to(SHOP, settings)
    dataset.segment(settings)
    _served[:] = [(dataset, settings)]


def starting_point() -> tuple[Dataset, Settings]:
    if not _served:  # started by `streamlit run`
        open_for_all([], DEFAULTS)
    return _served[0]


@cache
def sample_dataset(sample: Sample) -> Dataset:
    return Dataset.read([Source.from_path(sample.path)], DEFAULTS.input, sample=sample)


def suited_to(sample: Sample, settings: Settings) -> Settings:
    return settings.changed(
        report=settings.report.changed(goal=settings.report.goal or sample.goal)
    )
