"""The sample data: what there is, and the seeded generators that made it."""

from dataclasses import dataclass
from pathlib import Path

from navcore.core.resources import SAMPLE_FOLDER
from navcore.samples.shop_paths import GOAL


@dataclass(frozen=True)
class Sample:
    title: str
    file_name: str
    description: str
    goal: str = ""

    @property
    def path(self) -> Path:
        return SAMPLE_FOLDER / self.file_name


SHOP = Sample(
    "Simulated shop",
    "simulated-shop.log.gz",
    "Four weeks of a made-up outdoor shop's access log, with robots, assets and a few faults.",
    GOAL,
)
STUDY = Sample(
    "Simulated usability study",
    "simulated-study.csv",
    "Made-up participants look things up on a made-up university site.",
)
TABLE_1 = Sample(
    "Table 1 of the 2004 paper",
    "paper-table-1.txt",
    "The six example sessions of Karampatziakis, Paliouras, Pierrakos and Stamatopoulos.",
)
SAMPLES = (SHOP, STUDY, TABLE_1)

# The study's column with the strategy that the generator gave each path.
GENERATOR_LABELS = "generator_strategy"
