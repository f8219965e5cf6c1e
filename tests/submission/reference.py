"""Runs a folder of scripts under plain Python and notebooks under IPython, and prints as JSON
what each leaves in the answers' names. It knows nothing of the grader."""

import contextlib
import io
import json
import os
import sys
from pathlib import Path

import numpy as np
from IPython.core.interactiveshell import InteractiveShell
from traitlets.config import Config


def run_script(path):
    names = {"__name__": "__main__"}
    try:
        exec(compile(path.read_text(), path.name, "exec"), names)
    except SystemExit:
        pass
    except Exception:
        return names, False
    return names, True


def run_notebook(path, shell):
    shell.reset()
    shell.execution_count = 1
    cells = json.loads(path.read_text())["cells"]
    errors = []  # a cell under %%capture succeeds even if its code does not
    shell.showtraceback = shell.showsyntaxerror = lambda *args, **kwargs: errors.append(args)
    for cell in cells:
        if cell["cell_type"] == "code":
            shell.run_cell("".join(cell["source"]), store_history=True)
    return shell.user_ns, not errors


def left_in(names):
    values = {name: names[name] for name in ("ls_x", "ls_objective", "ls_gram") if name in names}
    with contextlib.suppress(Exception):
        A, b = np.array([[0.0, 1], [1, 1], [2, 1]]), np.array([6.0, 0, 0])
        values["solver"] = names["least_squares"](A, b)
    return {name: np.asarray(value, dtype=float).tolist() for name, value in values.items()}


def main(folder):
    os.chdir(folder)
    sys.path.insert(0, folder)
    sys.dont_write_bytecode = True
    shell = InteractiveShell.instance(config=Config(HistoryManager={"enabled": False}))
    shell.system = lambda command: None
    found = {}
    for path in sorted(Path().glob("hw*")):
        with contextlib.redirect_stdout(io.StringIO()):
            names, clean = run_script(path) if path.suffix == ".py" else run_notebook(path, shell)
            found[path.name] = {"clean": clean, "values": left_in(names)}
    print(json.dumps(found))


if __name__ == "__main__":
    main(sys.argv[1])
