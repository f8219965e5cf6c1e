"""The student's own modules: files that were handed in, or that `%%writefile` writes."""

import ast
from collections.abc import Mapping

from grader.submission.effects import effects_of, magic_in
from grader.submission.magics import WRITES_A_FILE
from grader.submission.model import MAX_TEXT
from grader.submission.statements import statements
from grader.support.errors import UserError
from grader.support.files import decode


class OwnModules:
    def __init__(self, files: Mapping[str, bytes]) -> None:
        self._files = dict(files)
        self._exported: dict[str, set[str]] = {}

    @property
    def names(self) -> set[str]:
        return {path.partition("/")[0].removesuffix(".py") for path in self._files}

    def note_written(self, node: ast.stmt) -> None:
        if not (isinstance(node, ast.Expr) and isinstance(node.value, ast.Call)):
            return
        match magic_in(node.value):
            case [name, options, text] if name in WRITES_A_FILE and options.split():
                *flags, path = options.split()
                path = path.strip("\"'").removeprefix("./")
                earlier = self._files.get(path, b"") if flags else b""
                self._files[path] = earlier + text.encode(errors="replace")
                self._exported.pop(path, None)

    def exported(self, module: str) -> set[str]:
        """The names that `from module import *` takes."""
        path = f"{module.replace('.', '/')}.py"
        if path not in self._exported:
            self._exported[path] = self._public_names(path)
        return self._exported[path]

    def _public_names(self, path: str) -> set[str]:
        if not 0 < len(self._files.get(path, b"")) <= MAX_TEXT:
            return set()
        try:
            source = decode(self._files[path], path)
        except UserError:  # the import will fail when it runs, which costs only that statement
            return set()
        effects = effects_of(piece.node for piece in statements(source, None, []) if piece.node)
        return {name for name in effects.binds - effects.imports if not name.startswith("_")}
