"""Reads a spec strictly. Every error gives the file, the line and the nearest valid name."""

import math
import unicodedata
from importlib.resources import files
from pathlib import Path
from typing import Any, get_type_hints

from msgspec.structs import asdict, fields, replace

from grader.catalog import Catalog, Family, family
from grader.generators import base
from grader.marking.rubric import Rubric
from grader.model import givens
from grader.model.document import Document, Place
from grader.model.problems import Conventions, Problem
from grader.spec.data import read_columns
from grader.spec.model import Pool, Spec, SpecEntry
from grader.spec.schema import MOST_PROBLEMS, CommonKeys, DataFile, PoolKeys, ProblemKeys, SetKeys
from grader.support.assets import Assets, read_templates
from grader.support.errors import UserError, nearest
from grader.support.files import MEGABYTE, read_text

MOST_BYTES = 5 * MEGABYTE


def built_in_sets() -> dict[str, Path]:
    folder = Path(str(files("grader.exercises")))
    return {path.stem: path for path in sorted(folder.glob("*.yaml"))}


def load_spec(source: str | Path) -> Spec:
    """`source` is a path, or the name of a built-in set."""
    path = Path(source)
    if not path.is_file():
        sets = built_in_sets()
        if str(source) not in sets:
            match = nearest(str(source), sets)
            advice = f"Did you mean `{match}`?" if match else "`grade list` shows the sets."
            raise UserError(f"`{source}` is neither a spec file nor a built-in set. {advice}")
        path = sets[str(source)]
    return parse_spec(read_text(path, MOST_BYTES), str(path), path.parent)


def parse_spec(text: str, name: str = "spec", folder: Path = Path()) -> Spec:
    """The files that the spec names are looked for in `folder`."""
    return _Loader(Document(text, name), folder).spec()


def _names(struct: type[Any]) -> list[str]:
    return [field.encode_name for field in fields(struct)]


def _only(written: dict[str, Any], struct: type[Any]) -> dict[str, Any]:
    return {key: value for key, value in written.items() if key in _names(struct)}


class _Loader:
    def __init__(self, document: Document, folder: Path) -> None:
        if not isinstance(document.data, dict):
            raise document.error((), "a spec needs a `problems:` list. `grade init` writes one.")
        self.document, self.folder = document, folder
        self.keys = document.convert(document.data, SetKeys, ())
        self.conventions = Conventions(**_only(asdict(self.keys), Conventions))
        self.catalog = self._catalog()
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
        with self.document.blaming("plugins"):
            sources = {name: read_text(self.folder / name, MEGABYTE) for name in self.keys.plugins}
            catalog = Catalog(sources, Assets(templates=templates))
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
        document = self.document
        for needed in ("id", "type"):
            if needed not in written and (typo := nearest(needed, written, 0.7)):
                document.require_known({typo: None}, [needed], place)
        common = document.convert(_only(written, CommonKeys), CommonKeys, place)
        if not common.id.isidentifier() or common.id != unicodedata.normalize("NFKC", common.id):
            message = f"the id `{common.id}` must be letters, digits and `_`, a letter first."
            raise document.error((*place, "id"), message)
        if defining := family(common.type):
            entries = [self._defined(defining, common, written, place)]
        else:
            entries = self._copies(common, written, place)
        for entry in entries:
            self._claim_names(entry.problem, place)
            self._places[entry.problem.id] = place
        return entries

    def _defined(
        self, defining: Family, common: CommonKeys, written: dict[str, Any], place: Place
    ) -> SpecEntry:
        self.document.require_known(written, _names(CommonKeys) + _names(defining.Keys), place)
        problem, own = Problem(**asdict(common), given={}), _only(written, defining.Keys)
        problem, options = defining.read(problem, own, self.document, place, self.catalog.plugins)
        return SpecEntry(problem, options, self.document.where(place))

    def _copies(self, common: CommonKeys, written: dict[str, Any], place: Place) -> list[SpecEntry]:
        document = self.document
        with self.document.blaming(*place, "type"):
            rubric_type = self.catalog.named_type(common.type)
        known = _names(ProblemKeys) + _names(rubric_type.Options)
        for key in _only(written, rubric_type.Given):
            if key not in known:
                raise document.error((*place, key), f"`{key}` belongs under `given:`.")
        document.require_known(written, known, place)
        keys = document.convert(_only(written, ProblemKeys), ProblemKeys, place)
        chosen = _only(written, rubric_type.Options)
        given = None
        if keys.given is not None:
            if chosen or keys.count > 1:
                unused = next(iter(chosen), "count")
                message = f"`{unused}` shapes a random draw, and has no effect with `given`."
                raise document.error((*place, unused), message)
            given = self._given(keys.given, rubric_type, (*place, "given"))
        elif self.keys.difficulty:
            chosen = {"difficulty": self.keys.difficulty} | chosen
        options = None if given else document.convert(chosen, rubric_type.Options, place)
        problem = Problem(
            **asdict(common),
            given=givens.encode(given) if given else {},
            ask=keys.ask or rubric_type.default_parts(options, given),
            tolerance=keys.tolerance,
        )
        self._check_parts(problem, rubric_type, (*place, "ask"))
        if given:
            with self.document.blaming(*place, "given"):
                rubric = rubric_type(given, problem.ask, self.conventions)
                base.require(not rubric.withheld, "the right answer is missing.")
                rubric.validate()
        joint = "_" if problem.id[-1].isdigit() else ""
        ids = [f"{problem.id}{joint}{copy + 1}" for copy in range(keys.count)]
        return [
            SpecEntry(replace(problem, id=copy_id), options, document.where(place))
            for copy_id in (ids if keys.count > 1 else [problem.id])
        ]

    def _given(
        self, written: dict[str, Any], rubric_type: type[Rubric[Any]], place: Place
    ) -> base.BaseGiven:
        plain = dict(written)
        for field in fields(rubric_type.Given):
            key, value = field.encode_name, written.get(field.encode_name)
            if isinstance(value, str) and value.lower().endswith((".csv", ".tsv", ".xlsx")):
                value = {"file": value}
            if isinstance(value, dict) and {"file", "columns"} & value.keys():
                source = self.document.convert(value, DataFile, (*place, key))
                kind = get_type_hints(rubric_type.Given)[field.name]  # without its description
                is_vector = kind in (base.Vector, base.Vector | None)
                gaps = not is_vector and kind not in (base.Matrix, base.Matrix | None)
                path = self.folder / source.file
                with self.document.blaming(*place, key):
                    rows = read_columns(path, source.columns, self.keys.decimal, gaps)
                lone = is_vector and 1 in (len(rows), len(rows[0]))
                plain[key] = [cell for row in rows for cell in row] if lone else rows
        return self.document.convert(plain, rubric_type.Given, place)

    def _check_parts(self, problem: Problem, rubric_type: type[Rubric[Any]], place: Place) -> None:
        for index, name in enumerate(problem.ask):
            with self.document.blaming(*place, index):
                self.catalog.asked(replace(problem, ask=(name,)))
                base.require(name not in problem.ask[:index], f"`{name}` is asked twice.")
                for partner in rubric_type.declared[name].together:
                    base.require(
                        partner in problem.ask, f"`{name}` is judged with `{partner}`: ask both."
                    )

    def _claim_names(self, problem: Problem, place: Place) -> None:
        """Answers are found whatever their letter case, so names must differ by more than that."""
        with self.document.blaming(*place, "id"):
            base.require(problem.id.casefold() not in self._ids, f"`{problem.id}` is used twice.")
            self._ids.add(problem.id.casefold())
            base.require(len(self._ids) <= MOST_PROBLEMS, f"the limit is {MOST_PROBLEMS} problems.")
            for name in self.catalog.points(problem):
                owner = self._taken.setdefault(name.casefold(), problem.id)
                base.require(owner == problem.id, f"`{owner}` also has an answer named `{name}`.")
