"""Fetches the runtime from its makers' packages, once, and checks it against fixed hashes."""

import hashlib
import os
import subprocess
import sys
import tempfile
from pathlib import Path

from platformdirs import user_cache_path

from grader.support.errors import UserError

VERSION = "314.0.8"
PYODIDE = f"pyodide@{VERSION}"
_WHEEL = "cp314-cp314-pyemscripten_2026_0_wasm32.whl"
NUMPY, MSGSPEC = f"numpy-2.6.0-{_WHEEL}", f"msgspec-0.23.0-{_WHEEL}"
_DOWNLOAD = (
    "download --no-deps --only-binary :all: --python-version 3.14 "
    "--platform pyemscripten_2026_0_wasm32 numpy==2.6.0 msgspec==0.23.0"
)
SHA256 = {
    "pyodide.asm.mjs": "22514b8be6980e28a02c8b1d6387ce8dfe666fc4edf8d547cff5dce29ff4d972",
    "pyodide.asm.wasm": "e14d49ceca9b4a0e274ea918f3a898de2d3880b6e5573a6cfe1a2267ecc70329",
    "python_stdlib.zip": "2bd3394a145bfbbe5bbc9d9d6ab9136abbb986c6fef6c142b3a2962227aa5c28",
    NUMPY: "25d2d483a1f15de63ea4a840f2ba0995bcf6e752a51394d67d3460632022a7fc",
    MSGSPEC: "1836f50ad87e7c56600b648a1b75c3bbcce62835cb1f489435fc5fee8d068831",
}
_PATIENCE = 600  # seconds for a client to fetch 7 MB


def cache() -> Path:
    return user_cache_path("orthograde", appauthor=False) / f"pyodide-{VERSION}"


def deno() -> str:
    try:
        from deno import find_deno_bin  # type: ignore[import-untyped]

        return str(find_deno_bin())
    except (ImportError, FileNotFoundError):
        raise UserError(
            'WebAssembly needs Deno: in Orthograde\'s own folder, run `pip install ".[wasm]"`.'
        ) from None


def is_fetched() -> bool:
    return all(any(_candidates(name)) for name in SHA256)


def fetch() -> dict[str, bytes]:
    """The runtime's files by name. What the cache lacks, or holds damaged, is fetched."""
    paths = {name: path for name in SHA256 for path in _candidates(name) if _is_sound(path)}
    complaints = []
    if wanted := SHA256.keys() - paths.keys():
        print("Fetching the WebAssembly runtime (12 MB). This is done once.", file=sys.stderr)
        cache().mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=cache()) as folder:
            complaints = [_run(client, Path(folder)) for client in _clients(wanted)]
            for name in wanted:
                if arrived := next(filter(_is_sound, Path(folder).rglob(name)), None):
                    paths[name] = arrived.replace(cache() / name)
    if missing := [name for name in SHA256 if name not in paths]:
        reason = next(filter(None, complaints), "what arrived does not have the pinned hash")
        raise UserError(
            f"The WebAssembly runtime could not be fetched: {reason.rstrip('.')}.\n"
            "On a machine with a network, run\n"
            f"    npm pack {PYODIDE}\n    pip {_DOWNLOAD}\n"
            f"Unpack the .tgz file, and put these in {cache()}:\n    " + "\n    ".join(missing)
        )
    return {name: path.read_bytes() for name, path in paths.items()}


def _clients(wanted: set[str]) -> list[list[str]]:
    """Deno is a client of npm's registry too, so that pip is all that a user needs."""
    clients = []
    if wanted - {NUMPY, MSGSPEC}:
        clients.append([deno(), "cache", "--no-config", "--no-lock", f"npm:{PYODIDE}"])
    if wanted & {NUMPY, MSGSPEC}:
        clients.append([sys.executable, "-m", "pip", *_DOWNLOAD.split()])
    return clients


def _run(client: list[str], folder: Path) -> str | None:
    """Its complaint, if it fails. Each reads the user's own settings for registries and proxies."""
    settings = {"DENO_TLS_CA_STORE": "system,mozilla", **os.environ, "DENO_DIR": str(folder)}
    settings |= {"NO_COLOR": "1", "DENO_NO_UPDATE_CHECK": "1"}
    try:
        done = subprocess.run(
            client,
            cwd=folder,
            env=settings,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
            errors="replace",
            timeout=_PATIENCE,
        )
    except subprocess.TimeoutExpired:
        return "the network did not answer"
    return done.stderr.strip().rpartition("\n")[2].strip() if done.returncode else None


def _candidates(name: str) -> list[Path]:
    """npm's archive unpacks to a folder called `package`."""
    return [path for path in (cache() / name, cache() / "package" / name) if path.is_file()]


def _is_sound(path: Path) -> bool:
    return hashlib.sha256(path.read_bytes()).hexdigest() == SHA256[path.name]
