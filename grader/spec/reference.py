"""Describes the keys, types and tasks, from the very classes that validate them."""

from fractions import Fraction
from typing import Any, NamedTuple, get_args

import msgspec
from msgspec import inspect

from grader.catalog import Catalog
from grader.expressions.functions import FUNCTIONS, parameters
from grader.generators import base
from grader.model.problems import Rewording
from grader.questions.keys import MistakeKeys, PartKeys, QuestionKeys, WrittenKeys
from grader.spec.loader import built_in_sets
from grader.spec.quiz import QuizRules
from grader.spec.schema import CommonKeys, DataFile, PoolKeys, SetKeys, TypeKeys
from grader.support import templating
from grader.tasks import TaskOptions
from grader.tasks.rubric import find_task, task_names

SECTIONS = {
    "set": SetKeys,
    "problem": CommonKeys,
    "type": TypeKeys,
    "rewording": Rewording,
    "question": QuestionKeys,
    "part": PartKeys,
    "mistake": MistakeKeys,
    "written": WrittenKeys,
    "pool": PoolKeys,
    "data": DataFile,
    "code": TaskOptions,
    "quiz": QuizRules,
}
_KINDS: dict[type[inspect.Type], str] = {
    inspect.BoolType: "true or false",
    inspect.StrType: "text",
    inspect.IntType: "whole number",
    inspect.FloatType: "number",
    inspect.DictType: "keys",
}


class Key(NamedTuple):
    name: str
    kind: str
    default: str
    description: str


def _exact_kind(annotation: Any) -> str:
    """msgspec's own description of a type does not tell a vector from a matrix."""
    if annotation in (base.Vector, base.Matrix):
        return "vector" if annotation == base.Vector else "matrix"
    return next(filter(None, map(_exact_kind, get_args(annotation))), "")


def _kind(info: inspect.Type) -> str:
    if isinstance(info, inspect.Metadata):
        return _kind(info.type)
    if isinstance(info, inspect.UnionType):
        return " or ".join(_kind(t) for t in info.types if not isinstance(t, inspect.NoneType))
    if isinstance(info, inspect.LiteralType):
        return ", ".join(map(str, info.values))
    if isinstance(info, inspect.CustomType):
        return "number" if info.cls is Fraction else "array"
    if isinstance(info, inspect.StructType):
        return "{" + ", ".join(field.encode_name for field in info.fields) + "}"
    if isinstance(info, inspect.CollectionType):
        return f"list of {_kind(info.item_type)}"
    if isinstance(info, inspect.IntType) and info.ge is not None and info.le is not None:
        return f"{info.ge} to {info.le}"
    return _KINDS.get(type(info), "any")


def _description(info: inspect.Type) -> str:
    if isinstance(info, inspect.UnionType):
        return "".join(map(_description, info.types))
    notes = info.extra_json_schema if isinstance(info, inspect.Metadata) else None
    return str((notes or {}).get("description", ""))


def _default(field: inspect.Field) -> str:
    if field.required:
        return "required"
    if isinstance(field.default, bool):
        return str(field.default).lower()
    if isinstance(field.default, int | float):
        return f"{field.default:g}"
    return field.default if isinstance(field.default, str) else ""


def keys(struct: type[Any]) -> list[Key]:
    info = inspect.type_info(struct)
    assert isinstance(info, inspect.StructType)
    return [
        Key(
            field.encode_name,
            _kind(field.type).replace("array", _exact_kind(declared.type)),
            _default(field),
            _description(field.type),
        )
        for field, declared in zip(info.fields, msgspec.structs.fields(struct), strict=True)
    ]


def describe(template: str, catalog: Catalog, **context: Any) -> str:
    """One of the templates under `reference/`, filled in."""
    first_lines = {
        name: path.read_text(encoding="utf-8").partition("\n")[0].lstrip("# ")
        for name, path in built_in_sets().items()
    }
    return (
        templating.environment()
        .get_template(f"reference/{template}.j2")
        .render(
            sets=first_lines,
            types={name: catalog.named_type(name) for name in catalog.type_names()},
            tasks={name: find_task(name, catalog.plugins) for name in task_names(catalog.plugins)},
            keys=keys,
            sections=SECTIONS,
            functions={name: parameters(name) for name in FUNCTIONS},
            **context,
        )
    )


def json_schema(catalog: Catalog) -> dict[str, Any]:
    """For completion in editors. The loader checks more than a schema can say."""
    problem, task = _object(TypeKeys), _object(TaskOptions)
    task["properties"]["function"]["enum"] = task_names(catalog.plugins)
    common = _object(CommonKeys)["properties"]
    families = {"code": task, "question": _object(QuestionKeys), "written": _object(WrittenKeys)}
    by_type = {
        name: own | {"properties": common | own["properties"]} for name, own in families.items()
    }
    for name in catalog.type_names():
        rubric = catalog.named_type(name)
        part = {"enum": list(rubric.declared)}
        given = {
            key.name: {"description": key.description or key.kind} for key in keys(rubric.Given)
        }
        by_type[name] = {
            "properties": common
            | problem["properties"]
            | _object(rubric.Options)["properties"]
            | {
                "ask": {"anyOf": [{"type": "array", "items": part, "uniqueItems": True}, part]},
                "parts": problem["properties"]["parts"] | {"propertyNames": part},
                "given": {"type": "object", "properties": given, "additionalProperties": False},
            },
            "additionalProperties": False,
        }
    one = {"$ref": "#/$defs/problem"}
    pool, top = _object(PoolKeys), _object(SetKeys)
    pool["properties"]["pool"]["items"] = one
    top["properties"]["problems"]["items"] = {
        "if": {"required": ["pool"]},
        "then": pool,
        "else": one,
    }
    definition = {
        "type": "object",
        "required": ["id", "type"],
        "properties": common | {"type": {"enum": list(by_type)}},
        "allOf": [
            {"if": {"properties": {"type": {"const": name}}, "required": ["type"]}, "then": rules}
            for name, rules in by_type.items()
        ],
    }
    return top | {
        "$schema": "http://json-schema.org/draft-07/schema#",
        "title": "Orthograde spec",
        "$defs": {"problem": definition},
    }


def _object(struct: type[Any]) -> dict[str, Any]:
    """A struct's schema, with the structs inside it written in place."""
    (root,), components = msgspec.json.schema_components(
        [struct], schema_hook=lambda _: {"description": "Exact numbers."}, ref_template="{name}"
    )

    def inlined(node: Any) -> Any:
        if isinstance(node, list):
            return [inlined(item) for item in node]
        if not isinstance(node, dict):
            return node
        rest = {key: inlined(value) for key, value in node.items() if key != "$ref"}
        if rest.get("items") == {"type": "string"}:  # one text may stand for a list of them
            rest |= {"type": ["array", "string"], "items": {"type": ["string", "number"]}}
        return inlined(components[node["$ref"]]) | rest if "$ref" in node else rest

    schema: dict[str, Any] = inlined(root)
    return schema
