"""Reads one problem of a spec: its keys, its data and its copies."""

import dataclasses
import unicodedata
from collections.abc import Mapping
from pathlib import Path
from typing import Any, get_type_hints

from msgspec.structs import asdict, fields, replace

from grader.catalog import Catalog, Family, family
from grader.generators import base
from grader.marking.rubric import Rubric
from grader.model import givens
from grader.model.document import Document
from grader.model.problems import Conventions, Problem
from grader.spec.attachments import is_data_file, read_data
from grader.spec.issuer import Issuer
from grader.spec.model import SpecEntry
from grader.spec.schema import CommonKeys, TypeKeys, names, only
from grader.support.errors import Misplaced, Place, nearest, suggest

Written = dict[str, Any]
Earlier = Mapping[str, SpecEntry | None]  # by id; None for a problem that not every student gets


@dataclasses.dataclass(frozen=True)
class ProblemReader:
    document: Document
    folder: Path
    conventions: Conventions
    catalog: Catalog
    difficulty: base.Difficulty | None
    is_tested: bool  # so that no variant need be tried

    def entries(self, written: Written, place: Place, earlier: Earlier) -> list[SpecEntry]:
        document = self.document
        for needed in ("id", "type"):
            if needed not in written and (typo := nearest(needed, written, 0.7)):
                document.require_known({typo: None}, [needed], place)
        common = document.convert(only(written, CommonKeys), CommonKeys, place)
        if not common.id.isidentifier() or common.id != unicodedata.normalize("NFKC", common.id):
            message = f"the id `{common.id}` must be letters, digits and `_`, a letter first."
            raise document.error((*place, "id"), message)
        problem = Problem(**asdict(common), given={})
        if isinstance(let := written.get("let"), dict):
            written = written | {"let": {n: self._let(let[n], (*place, "let", n)) for n in let}}
        if defining := family(common.type):
            entry = self._defined(defining, problem, written, place)
        else:
            entry = self._named(problem, written, place)
        self._check_parts(entry.problem, (*place, "ask"))
        if entry.problem.definition:
            entry = self._with_expressions(entry, written, place, earlier)
        return self._copies(entry, written, place)

    def _let(self, written: Any, place: Place) -> Any:
        if not (isinstance(written, dict) or is_data_file(written)):
            return written
        if isinstance(written, dict) and list(written) == ["from"]:
            return str(written["from"])
        rows = read_data(
            written, self.document, place, self.folder, self.conventions.decimal, False
        )
        return {"data": _vector(rows) or rows}

    def _defined(
        self, defining: Family, problem: Problem, written: Written, place: Place
    ) -> SpecEntry:
        self.document.require_known(written, names(CommonKeys) + names(defining.Keys), place)
        own = only(self._with_difficulty(written), defining.Keys)
        problem, options = defining.read(problem, own, self.document, place, self.catalog.plugins)
        return SpecEntry(problem, options, (self.document, place))

    def _with_difficulty(self, written: Written) -> Written:
        return {"difficulty": self.difficulty} | written if self.difficulty else written

    def _named(self, problem: Problem, written: Written, place: Place) -> SpecEntry:
        document = self.document
        with document.blaming(*place, "type"):
            rubric_type = self.catalog.named_type(problem.type)
        known = names(CommonKeys) + names(TypeKeys) + names(rubric_type.Options)
        for key in only(written, rubric_type.Given):
            if key not in known:
                raise document.error((*place, key), f"`{key}` belongs under `given:`.")
        document.require_known(written, known, place)
        keys = document.convert(only(written, TypeKeys), TypeKeys, place)
        problem = replace(
            problem, tolerance=keys.tolerance, parts=keys.parts, solution=keys.solution
        )
        plain = self._with_files(keys.given or {}, rubric_type, (*place, "given"))
        is_derived = any(isinstance(value, dict) and "from" in value for value in plain.values())
        for key in ("let", "require"):
            if written.get(key) and not is_derived:
                message = f"`{key}` has no effect until something under `given` is `{{from: …}}`."
                raise document.error((*place, key), message)
        for key in only(written, rubric_type.Options) if keys.given is not None else ():
            if not (is_derived and key == "difficulty"):
                message = f"`{key}` shapes a random draw, and has no effect with `given`."
                raise document.error((*place, key), message)
        if keys.given is not None and not is_derived:
            given = document.convert(plain, rubric_type.Given, (*place, "given"))
            return self._fixed(replace(problem, ask=keys.ask), given, place)
        chosen = only(self._with_difficulty(written), rubric_type.Options)
        options = document.convert(chosen, rubric_type.Options, place)
        problem = replace(problem, ask=keys.ask or rubric_type.default_parts(options, None))
        if is_derived:
            source = {"let": list(map(list, keys.let.items())), "require": list(keys.require)}
            derived = {k: v for k, v in plain.items() if isinstance(v, dict) and "from" in v}
            for key, value in derived.items():
                document.require_known(value, ["from"], (*place, "given", key))
            document.require_known(plain, names(rubric_type.Given), (*place, "given"))
            rest = {key: value for key, value in plain.items() if key not in derived}
            source_given = document.tidied(rest, rubric_type.Given, (*place, "given")) | derived
            problem = replace(problem, definition={**source, "given": source_given})
        return SpecEntry(problem, options, (document, place))

    def _fixed(self, problem: Problem, given: base.BaseGiven, place: Place) -> SpecEntry:
        rubric_type = self.catalog.type_of(problem)
        ask = problem.ask or rubric_type.default_parts(None, given)
        problem = replace(problem, given=givens.encode(given), ask=ask)
        self._check_parts(problem, (*place, "ask"))
        with self.document.blaming(*place, "given"):
            rubric = rubric_type(given, ask, self.conventions)
            base.require(not rubric.withheld, "the right answer is missing.")
            rubric.validate()
        return SpecEntry(problem, None, (self.document, place))

    def _with_files(
        self, written: Written, rubric_type: type[Rubric[Any]], place: Place
    ) -> Written:
        plain = dict(written)
        for field in fields(rubric_type.Given):
            if is_data_file(value := written.get(key := field.encode_name)):
                kind = get_type_hints(rubric_type.Given)[field.name]  # without its description
                is_vector = kind in (base.Vector, base.Vector | None)
                gaps = not is_vector and kind not in (base.Matrix, base.Matrix | None)
                decimal = self.conventions.decimal
                rows = read_data(value, self.document, (*place, key), self.folder, decimal, gaps)
                plain[key] = (is_vector and _vector(rows)) or rows
        return plain

    def _with_expressions(
        self, entry: SpecEntry, written: Written, place: Place, earlier: Earlier
    ) -> SpecEntry:
        """Tries a variant, so that a fault in an expression shows now and with its line."""
        from grader.spec.sharing import Sampler, try_out

        with entry.blaming():
            sampler = Sampler(entry.problem, self.catalog)
            sources, alone = sampler.sources(earlier), sampler.stands_alone(entry.problem)
        entry = dataclasses.replace(entry, sources=sources, stands_alone=alone)
        is_drawn = sampler.is_random or any(source.options for source in entry.sources)
        if is_drawn and self.is_tested:
            return entry
        for source in entry.sources:
            source.borrowers.append(entry)
        variant = Issuer(self.catalog, self.conventions, "trial").variant(entry, "")
        for source in entry.sources:
            source.borrowers.pop()
        rubric = self.catalog.rubric(variant, self.conventions)
        is_named = not family(variant.type)
        if is_named and not written.get("ask"):
            variant = replace(variant, ask=rubric.default_parts(None, rubric.given))
        with entry.blaming(Misplaced):
            try_out(rubric)
        if is_drawn:
            return dataclasses.replace(entry, problem=replace(variant, given={}))
        fixed = replace(variant, definition={}) if is_named else variant
        return dataclasses.replace(entry, problem=fixed, options=None, sources=())

    def _check_parts(self, problem: Problem, place: Place) -> None:
        declared = self.catalog.type_of(problem).declared
        for index, name in enumerate(problem.ask):
            with self.document.blaming(*place, index):
                self.catalog.asked(replace(problem, ask=(name,)))
                base.require(name not in problem.ask[:index], f"`{name}` is asked twice.")
                for partner in declared[name].together:
                    base.require(
                        partner in problem.ask, f"`{name}` is judged with `{partner}`: ask both."
                    )
        for name in problem.parts:
            with self.document.blaming(*place[:-1], "parts", name):
                base.require(
                    name in declared, f"there is no part `{name}`. {suggest(name, declared)}"
                )
                base.require(name in problem.ask, f"`{name}` is not asked. List it under `ask`.")
        own = {name: part.points for name, part in problem.parts.items()}
        weights = [own.get(name, declared[name].weight) for name in self.catalog.asked(problem)]
        if problem.points is not None and all(weight == 0 for weight in weights):
            raise self.document.error(place[:-1], "no part has any `points` to share.")

    def _copies(self, entry: SpecEntry, written: Written, place: Place) -> list[SpecEntry]:
        problem = entry.problem
        count = self.document.convert({"count": written.get("count")}, TypeKeys, place).count
        if count > 1 and entry.options is None:
            message = "`count` shapes a random draw, and has no effect with `given` or fixed data."
            raise self.document.error((*place, "count"), message)
        joint = "_" if problem.id[-1].isdigit() else ""
        ids = [f"{problem.id}{joint}{n + 1}" for n in range(count)] if count > 1 else [problem.id]
        copies = [
            dataclasses.replace(entry, problem=replace(problem, id=id), borrowers=[]) for id in ids
        ]
        for source in entry.sources:
            source.borrowers.extend(copies)
        return copies


def _vector(rows: list[list[str | None]]) -> list[str | None] | None:
    return [cell for row in rows for cell in row] if 1 in (len(rows), len(rows[0])) else None
