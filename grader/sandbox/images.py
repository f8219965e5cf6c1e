"""The two WebAssembly images: a worker's under Deno, and a page's, which holds the judge too."""

import gzip
import json
from importlib.util import find_spec
from pathlib import Path

from grader.wasm import image, runtime

from .inside import wire
from .inside.scratch import PREFIX
from .launch import fixed_environment
from .protocol import Limits

_ENVIRONMENT = fixed_environment(f"/home/{PREFIX}0") | {
    "PYTHONUTF8": "1",
    "PYTHONWARNINGS": "ignore",
}
_SETTLE = "import _sandbox.hosted, gc\ngc.collect()\ngc.freeze()"
_PAGE_PACKAGES = (
    *("grader", "grader.generators", "grader.templates"),
    *("jinja2", "markupsafe", "markdown_it", "mdurl", "charset_normalizer"),
)
# A page must stay small. Code that imports one of these is marked at hand-in.
_NOT_IN_A_PAGE = (
    *("_pyrepl", "asyncio", "ftplib", "http", "imaplib", "mailbox", "multiprocessing", "poplib"),
    *("doctest", "pdb", "pydoc", "smtplib", "socketserver", "sqlite3", "ssl", "tarfile", "xml"),
)
_INSTRUCTORS = tuple(
    f"grader/{name}/" for name in ("batch", "cli", "export", "gradebook", "platforms", "wasm")
)


def worker_image() -> Path:
    return image.image(_worker_files(), _SETTLE, _ENVIRONMENT)


def _worker_files() -> dict[str, bytes]:
    return image.package_files(Path(__file__).with_name("inside"), "_sandbox")


def host_settings(limits: Limits) -> str:
    """For the JavaScript around a worker."""
    return json.dumps(
        {
            "slowness": wire.WASM_SLOWNESS,
            "memoryBytes": limits.memory_bytes,
            "diskBytes": limits.disk_bytes,
            "maxFiles": wire.MAX_FILES,
        }
    )


def page_runtime(startup: str) -> tuple[str, dict[str, bytes]]:
    """The script that defines `startPython(files)` in a page, and those files.

    `startup` is Python that defines `answer(request: bytes, sandbox) -> bytes` for the page to
    call. It is run now and saved with the heap, so no student waits for what it imports.
    """
    files = _worker_files()
    for name in _PAGE_PACKAGES:
        spec = find_spec(name)
        assert spec and spec.origin
        files |= image.package_files(Path(spec.origin).parent, name.replace(".", "/"))
    files = {name: data for name, data in files.items() if not name.startswith(_INSTRUCTORS)}
    startup += f"\nfrom grader.sandbox import browser\nbrowser.answerers.append(answer)\n{_SETTLE}"
    built = image.image(files, startup, _ENVIRONMENT, [runtime.MSGSPEC], _NOT_IN_A_PAGE)
    settings = f"const SETTINGS = {host_settings(Limits())};\n".encode()
    worker = gzip.compress(settings + image.script("worker.js").read_bytes(), mtime=0)
    return image.page_script(), {"worker": worker, "image": image.compressed(built)}
