"""Where WebAssembly's NumPy can give other values than a student's own machine does."""

import re

from .protocol import Program

_SIGNS = {
    "WebAssembly cannot raise floating-point errors, as the code asks it to": (
        r"""(?:errstate|seterr)\([^)]*["']raise|(?:filterwarnings|simplefilter)\(\s*["']error"""
    ),
    # `inside/integers.py` widens all other arrays.
    "the code makes integer arrays that have only 32 bits in WebAssembly": (
        r"""astype\(\s*["']?int["']?\s*\)|np\.random\.randint\("""
        r"|np\.(?:prod|cumprod|dot|matmul|inner|outer|kron|power|square)\(\s*\["
    ),
}


def doubt(sandbox: str, program: Program) -> str | None:
    """Why a wrong value from this program may be the sandbox's doing, if it may."""
    if sandbox != "wasm":
        return None
    modules = (data for name, data in program.files.items() if name.endswith(".py"))
    sources = [each.source for each in program.statements]
    code = "\n".join([*sources, *(data.decode(errors="replace") for data in modules)])
    return next((cause for cause, sign in _SIGNS.items() if re.search(sign, code)), None)
