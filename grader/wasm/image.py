"""Builds an image: the interpreter, its files as bytecode, and its heap once they are imported.

Starting from a saved heap takes a fifth of the time of importing NumPy. That relies on the inside
of Pyodide, which is safe only because its version is pinned by hash.
"""

import gzip
import hashlib
import json
import os
import subprocess
import tempfile
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from io import BytesIO
from pathlib import Path
from zipfile import ZipFile

from filelock import FileLock

from grader.support.errors import UserError

from . import runtime

Files = Mapping[str, bytes]

_STDLIB = "/lib/python3.14"
_PACKAGES = f"{_STDLIB}/site-packages"
_HERE = Path(__file__).parent
# Every image imports these; others, such as numpy.random's, load when they are first used.
_LOADED_FIRST = ("_multiarray_umath", "_umath_linalg", "_core")
_UNUSED = (
    *("/tests/", "/f2py/", "/include/", "/_pyinstaller/", "/_examples/", "_tests.cpython"),
    *("/pyodide/", "/_pyodide/", "/xmlrpc/", "/wsgiref/"),
)
_UNUSED_ENDS = ("/", ".pyi", ".a", ".pxd", ".pyx", "RECORD")
_IMAGES_KEPT = 12
_LIST_IMPORTED = """
import sys
with open("/output", "w") as output:
    print(*(vars(module).get("__file__") for module in list(sys.modules.values())), file=output)
"""
_COMPILE = """\
import importlib._bootstrap_external as bytecode, json, pathlib
sizes, parts = [], []
for path in sorted(pathlib.Path("/source").rglob("*.py")):
    name = str(path).removeprefix("/source")
    code = compile(path.read_bytes(), name, "exec", dont_inherit=True)
    parts.append(bytecode._code_to_hash_pyc(code, bytes(8), checked=False))
    sizes.append([name + "c", len(parts[-1])])
header = json.dumps(sizes).encode()
pathlib.Path("/output").write_bytes(b"".join([len(header).to_bytes(4, "little"), header, *parts]))
"""


def script(name: str) -> Path:
    """One of the scripts in this folder, behind Pyodide's own and boot.js."""
    ours = b"".join((_HERE / each).read_bytes() for each in ("boot.js", name))

    def make() -> bytes:
        theirs = runtime.fetch()["pyodide.asm.mjs"].replace(b"import.meta.url", b'""')
        notice = f"// Holds {runtime.PYODIDE}, under the Mozilla Public License 2.0.\n".encode()
        # It would take Deno for Node, and ask for the real file system.
        as_browser = b"delete globalThis.process; globalThis.window ??= globalThis;\n"
        return notice + as_browser + theirs.replace(b"export default", b"//") + ours

    return _cached(".js", [ours], make)


def image(
    packages: Files,
    startup: str,
    environment: Mapping[str, str],
    wheels: Sequence[str] = (),
    without: Sequence[str] = (),
) -> Path:
    """NumPy, the `wheels` and the `packages` are installed, and then the `startup` code is run.
    The standard library is left `without` some modules, to save room."""

    def make() -> bytes:
        files = {**_base([runtime.NUMPY, *wheels]), **_compiled(_placed(_PACKAGES, packages))}
        first = [path for path in files if path.endswith(".so") and _stem(path) in _LOADED_FIRST]
        imported, heap, state = _run(files, startup + _LIST_IMPORTED, environment, first)
        # The heap holds these now. Only their names are kept, for whatever lists a package.
        files |= {path: b"" for path in imported.decode().split() if path.endswith(".pyc")}
        left_out = tuple(f"{_STDLIB}/{module}{end}" for module in without for end in "/.")
        files = {path: data for path, data in files.items() if not path.startswith(left_out)}
        return pack({**files, "heap": heap, "state": state})

    recipe = json.dumps([startup, environment, wheels, without]).encode()
    return _cached(".image", [recipe, pack(packages)], make)


def compressed(built: Path) -> bytes:
    def make() -> bytes:
        return gzip.compress(built.read_bytes(), 6, mtime=0)

    return _cached(".gz", [built.name.encode()], make).read_bytes()


def page_script() -> str:
    return (_HERE / "page.js").read_text(encoding="utf-8")


def package_files(folder: Path, name: str) -> dict[str, bytes]:
    """A package's files, under the name that it is to be imported by."""
    paths = sorted(path for path in folder.rglob("*") if "__pycache__" not in path.parts)
    return {
        f"{name}/{path.relative_to(folder).as_posix()}": path.read_bytes()
        for path in paths
        if path.is_file() and path.suffix not in (".so", ".pyd", ".c", ".pyi")
    }


def pack(files: Files) -> bytes:
    header = json.dumps([[name, len(content)] for name, content in files.items()]).encode()
    return b"".join([len(header).to_bytes(4, "little"), header, *files.values()])


def _unpack(packed: bytes) -> dict[str, bytes]:
    stream = BytesIO(packed)
    sizes = json.loads(stream.read(int.from_bytes(stream.read(4), "little")))
    return {name: stream.read(size) for name, size in sizes}


def _base(wheels: Sequence[str]) -> dict[str, bytes]:
    """The interpreter, the standard library and the wheels."""

    def installed(archive: str, folder: str) -> dict[str, bytes]:
        def make() -> bytes:
            return pack(_compiled(_placed(folder, _unzipped(archive))))

        return _unpack(_cached(".part", [archive.encode()], make).read_bytes())

    files = {"wasm": runtime.fetch()["pyodide.asm.wasm"]} | installed("python_stdlib.zip", _STDLIB)
    for wheel in wheels:
        files |= installed(wheel, _PACKAGES)
    return files


def _is_used(name: str) -> bool:
    is_unused = name.endswith(_UNUSED_ENDS) or any(part in f"/{name}" for part in _UNUSED)
    return not is_unused


def _stem(path: str) -> str:
    return path.rpartition("/")[2].partition(".")[0]


def _unzipped(name: str) -> dict[str, bytes]:
    with ZipFile(BytesIO(runtime.fetch()[name])) as archive:
        files = {each: archive.read(each) for each in archive.namelist() if _is_used(each)}
    # `from numpy import *` imports it, though nobody can compile Fortran here.
    return files | ({"numpy/f2py/__init__.py": b""} if name == runtime.NUMPY else {})


def _placed(folder: str, files: Files) -> dict[str, bytes]:
    return {f"{folder}/{name}": content for name, content in files.items()}


def _compiled(files: Files) -> dict[str, bytes]:
    """With each module's source replaced by its bytecode, which only that Python can make."""
    fetched = runtime.fetch()
    sources = {f"/source{path}": code for path, code in files.items() if path.endswith(".py")}
    bare = {"wasm": fetched["pyodide.asm.wasm"], "/lib/python314.zip": fetched["python_stdlib.zip"]}
    output, _, _ = _run(bare | sources, _COMPILE, {"HOME": "/home"}, [])
    return {path: data for path, data in files.items() if not path.endswith(".py")} | _unpack(
        output
    )


def _run(
    files: Files, code: str, environment: Mapping[str, str], libraries: list[str]
) -> list[bytes]:
    """The three results of build.js."""
    # Left to itself, LANG is the browser's, and its length would move all that follows in memory.
    state = {
        "environment": {**environment, "PYTHONHOME": "/", "LANG": "C.UTF-8"},
        "libraries": libraries,
    }
    with tempfile.TemporaryDirectory(dir=runtime.cache()) as folder:
        paths = [Path(folder, name) for name in ("image", "output", "heap", "state")]
        extras = {"state": json.dumps(state).encode(), "script": code.encode()}
        paths[0].write_bytes(pack({**files, **extras}))
        command, settings = deno_run(script("build.js"), "--allow-read=.", "--allow-write=.")
        done = subprocess.run([*command, *paths], cwd=folder, env=settings, capture_output=True)
        if done.returncode:
            complaint = done.stderr.decode(errors="replace").strip()[-1000:]
            raise UserError(f"The WebAssembly runtime could not be prepared: {complaint}")
        return [path.read_bytes() for path in paths[1:]]


def deno_run(main: Path, *flags: str) -> tuple[list[str], dict[str, str]]:
    """The command and environment for a Deno with no permission but the `flags`."""
    closed = ("--no-remote", "--no-npm", "--no-config", "--no-prompt", "--no-code-cache")
    # No folder can be made below a file, so Deno has nowhere to keep localStorage or a cache.
    nowhere = str(main / "nowhere")
    settings = dict.fromkeys(("DENO_DIR", "TMPDIR", "TMP", "TEMP"), nowhere)
    settings |= {name: os.environ[name] for name in ("SYSTEMROOT",) if name in os.environ}
    settings |= {
        "HOME": str(main.parent),
        "NO_COLOR": "1",
        "DENO_NO_UPDATE_CHECK": "1",
        "DENO_NO_PACKAGE_JSON": "1",
    }
    return [runtime.deno(), "run", "--quiet", *closed, *flags, str(main)], settings


def _cached(suffix: str, inputs: Iterable[bytes], make: Callable[[], bytes]) -> Path:
    """Made once, however many processes ask, and again if the inputs or this recipe change."""
    digest = hashlib.sha256()
    recipe = [(_HERE / name).read_bytes() for name in ("runtime.py", "image.py", "build.js")]
    for part in (*recipe, (_HERE / "boot.js").read_bytes(), *inputs):
        digest.update(hashlib.sha256(part).digest())
    path = runtime.cache() / "built" / f"{digest.hexdigest()[:24]}{suffix}"
    if not path.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(path.with_suffix(".lock")):
            if not path.exists():
                path.with_suffix(".new").write_bytes(make())
                path.with_suffix(".new").replace(path)
                _prune(path.parent, suffix)
    with suppress(OSError):  # the cache may be shared, and read-only
        path.touch()
    return path


def _prune(folder: Path, suffix: str) -> None:
    with suppress(OSError):
        by_use = sorted(folder.glob(f"*{suffix}"), key=lambda path: path.stat().st_mtime)
        for path in by_use[:-_IMAGES_KEPT]:
            path.unlink()
            path.with_suffix(".lock").unlink(missing_ok=True)
