"""What staff decide about a quiz's grades. The files are those of a batch, in the release."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from grader.gradebook.overrides import Override, read_overrides
from grader.release import Release
from grader.support.errors import UserError


@dataclass(frozen=True)
class Decisions:
    overrides: Mapping[str, tuple[Override, ...]] = field(default_factory=dict)
    trouble: str = ""  # why they cannot be read, which holds back every grade


def read_decisions(folder: Path, release: Release) -> Decisions:
    try:
        return Decisions(read_overrides(folder, release))
    except UserError as error:
        return Decisions(trouble=str(error))
