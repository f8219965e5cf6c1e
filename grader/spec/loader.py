"""Reads a spec strictly. Every error gives the file, the line and the nearest valid name."""

import math
from importlib.resources import files
from pathlib import Path
from typing import Any

from msgspec.structs import asdict

from grader.catalog import Catalog
from grader.generators import base
from grader.model.document import Document
from grader.model.problems import Conventions, Problem
from grader.spec import attachments
from grader.spec.model import Pool, Spec, SpecEntry
from grader.spec.problems import ProblemReader
from grader.spec.schema import MOST_PROBLEMS, PoolKeys, SetKeys, only
from grader.support.assets import Assets, read_templates
from grader.support.errors import Place, UserError, nearest
from grader.support.files import MEGABYTE, read_text

MOST_BYTES = 5 * MEGABYTE
_WAS_ISSUED = "was issued from a spec. Give that spec's YAML file instead."


def built_in_sets() -> dict[str, Path]:
    folder = Path(str(files("grader.exercises")))
    return {path.stem: path for path in sorted(folder.glob("*.yaml"))}


def load_spec(source: str | Path) -> Spec:
    """`source` is a path, or the name of a built-in set."""
    path = Path(source)
    if not path.is_file():
        sets = built_in_sets()
        if str(source) not in sets:
            if (path / "release.json").is_file():
                raise UserError(f"`{source}` {_WAS_ISSUED}")
            match = nearest(str(source), sets)
            advice = f"Did you mean `{match}`?" if match else "`grade list` shows the sets."
            raise UserError(f"`{source}` is neither a spec file nor a built-in set. {advice}")
        path = sets[str(source)]
    return parse_spec(read_text(path, MOST_BYTES), str(path), path.parent)


def parse_spec(text: str, name: str = "spec", folder: Path = Path()) -> Spec:
    """The files that the spec names are looked for in `folder`."""
    return _Loader(Document(text, name), folder).spec()


class _Loader:
    def __init__(self, document: Document, folder: Path) -> None:
        if not isinstance(document.data, dict):
            raise document.error((), "a spec needs a `problems:` list. `grade init` writes one.")
        if "format" in document.data and document.name.endswith(".json"):
            raise UserError(f"`{document.name}` {_WAS_ISSUED}")
        self.document, self.folder = document, folder
        self.keys = document.convert(document.data, SetKeys, ())
        self.conventions = Conventions(**only(asdict(self.keys), Conventions))
        self.catalog = self._catalog()
        is_built_in = Path(document.name) in built_in_sets().values()
        self._reader = ProblemReader(
            document, folder, self.conventions, self.catalog, self.keys.difficulty, is_built_in
        )
        self._earlier: dict[str, SpecEntry | None] = {}
        self._taken: dict[str, str] = {}
        self._ids: set[str] = set()
        self._places: dict[str, Place] = {}

    def spec(self) -> Spec:
        keys = self.keys
        pools = [
            pool
            for index, written in enumerate(keys.problems)
            for pool in self._pools(written, ("problems", index))
        ]
        self._check_answer_names(pools)
        return Spec(self.conventions, tuple(pools), self.catalog, keys.quiz, keys.paper, keys.exam)

    def _check_answer_names(self, pools: list[Pool]) -> None:
        """A file defines a name once, so one student's second answer would replace the first."""
        first: dict[str, tuple[Pool, str]] = {}
        for pool in pools:
            problems = [entry.problem for entry in pool.entries]
            for problem, function in (
                (each, name) for each in problems for name in self.catalog.answer_names([each])
            ):
                other_pool, other = first.setdefault(function, (pool, problem.id))
                if other != problem.id and (other_pool is not pool or pool.pick > 1):
                    message = (
                        f"`{other}` also asks for `{function}`, and a file can hold only one. "
                        "Keep one of them, or put both in a pool with `pick: 1`."
                    )
                    raise self.document.error(self._places[problem.id], message)

    def _catalog(self) -> Catalog:
        with self.document.blaming("templates"):
            own = self.keys.templates
            templates = read_templates((self.folder / own).resolve()) if own else {}
        assets = Assets(
            templates=templates,
            figures=attachments.read_figures(self.document, self.folder),
            files=attachments.read_files(self.keys.files, self.document, self.folder),
        )
        with self.document.blaming("plugins"):
            sources = {name: read_text(self.folder / name, MEGABYTE) for name in self.keys.plugins}
            catalog = Catalog(sources, assets)
            catalog.check_plugins()
        return catalog

    def _pools(self, written: dict[str, Any], place: Place) -> list[Pool]:
        if "pool" not in written and "pick" not in written:
            return [Pool((entry,)) for entry in self._entries(written, place)]
        keys = self.document.convert(written, PoolKeys, place)
        shared = {} if keys.points is None else {"points": keys.points}
        entries = tuple(
            entry
            for index, member in enumerate(keys.pool)
            for entry in self._entries(shared | member, (*place, "pool", index))
        )
        if keys.pick > len(entries):
            message = f"`pick` is {keys.pick}, but the pool holds {len(entries)}."
            raise self.document.error((*place, "pick"), message)
        worth = [sum(self.catalog.points(entry.problem).values()) for entry in entries]
        if not math.isclose(min(worth), max(worth)):
            message = "a pool's problems must be worth the same. Give the pool `points`."
            raise self.document.error(place, message)
        return [Pool(entries, keys.pick)]

    def _entries(self, written: dict[str, Any], place: Place) -> list[SpecEntry]:
        entries = self._reader.entries(written, place, self._earlier)
        for entry in entries:
            self._claim_names(entry.problem, place)
            self._places[entry.problem.id] = place
            self._earlier[entry.problem.id] = None if "pool" in place else entry
        return entries

    def _claim_names(self, problem: Problem, place: Place) -> None:
        """Answers are found whatever their letter case, so names must differ by more than that."""
        with self.document.blaming(*place, "id"):
            base.require(problem.id.casefold() not in self._ids, f"`{problem.id}` is used twice.")
            self._ids.add(problem.id.casefold())
            base.require(len(self._ids) <= MOST_PROBLEMS, f"the limit is {MOST_PROBLEMS} problems.")
            for name in self.catalog.points(problem):
                owner = self._taken.setdefault(name.casefold(), problem.id)
                base.require(owner == problem.id, f"`{owner}` also has an answer named `{name}`.")
