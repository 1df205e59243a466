"""`Project` is the one place where analyses are asked for. Every interface goes through it."""

from navcore.ingest.io.paths import expand as files_among
from navcore.ingest.io.source import Source
from navcore.ingest.plan import SEPARATOR_NAMES
from navcore.ingest.preview import Preview, preview_of
from navcore.project.project import Project

__all__ = ["SEPARATOR_NAMES", "Preview", "Project", "Source", "files_among", "preview_of"]
