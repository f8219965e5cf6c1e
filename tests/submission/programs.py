"""Seeded scripts and notebooks, written as students write them, for one textbook problem."""

from textwrap import indent

SETUP = """import sys
import numpy as np
A = np.array([[0, 1], [1, 1], [2, 1]], dtype=float)
b = np.array([6, 0, 0.0])"""

RIGHT = {
    "ls_x": ["[-3, 5]", "np.linalg.solve(A.T @ A, A.T @ b)", "np.array([-6, 10]) / 2", "-3, 5"],
    "ls_objective": ["6", "(1\n    + 4\n    + 1)", "float(b @ b) / 6", "(8\n-2)", "(20\n%14)"],
    "ls_gram": ["[[5, 3], [3, 3]]", "A.T @ A", "[[5, 3],\n    [3, 3],\n]", "[[5, 3]] + [[3, 3]]"],
}
WRONG = {
    "ls_x": ["[7, 7]", "A.T @ b + 9"],
    "ls_objective": ["77", "float(b @ b) + 41"],
    "ls_gram": ["[[7, 7], [7, 9]]", "np.eye(2) * 77"],
}
SETTINGS = [
    "{name} = {value}",
    "{name} = {value}",
    "{name}: object = {value}  # checked",
    "value{n} = {value}\n{name} = value{n}",
    "{name}, other = ({value}), 0",
    "print({name} := ({value}))",
    "def main{n}():\n    global {name}\n    {name} = {value}\nmain{n}()",
    "def work{n}():\n    return {value}\n{name} = work{n}()",
    "for {name} in [({value})]:\n    pass",
    "globals()['{name}'] = {value}",
    "answers = dict({name}=({value}))\nglobals().update(answers)",
    "found = []\nfound.append(({value}))\n{name} = found[-1]",
    "label = ''\nlabel += 'x'\n{name} = ({value}) if label == 'x' else None",
    "def log(*words): ...\n{name} = log('done') or ({value})",
    "class Box:\n    value = {value}\n{name} = Box.value",
]
CHANGES = {
    "ls_x": [
        "ls_x = [0, 5]\nls_x[0] = -3",
        "ls_x = []\nfor entry in (-3, 5):\n    ls_x.append(entry)",
        "ls_x = np.array([3.0, -5])\nview = ls_x[:]\nview *= -1",
        "ls_x = [5, -3]\nls_x.sort()",
    ],
    "ls_objective": ["ls_objective = 1\nls_objective += 5"],
    "ls_gram": [
        "ls_gram = np.array([[5, 3], [3, 0]])\ndef mend(G):\n    G[1, 1] = 3\nmend(ls_gram)"
    ],
}
TASKS = [
    "def least_squares(A, b):\n    return np.linalg.lstsq(A, b, rcond=None)[0]",
    "def note(*a): ...\ndef least_squares(A, b):\n    note(A)\n    return np.linalg.pinv(A) @ b",
    "least_squares = lambda A, b: np.linalg.pinv(A) @ b",
    "def least_squares(A, b):\n    return np.ones(A.shape[1])",
]
BLOCKS = [
    "{code}",
    "{code}",
    "{code}",
    "if __name__ == '__main__':\n{body}",
    'if __name__ == "__main__":\n{body}\nelse:\n    ls_x = [7, 7]',
    "if len(b) == 3:\n{body}",
    "with np.errstate(all='ignore'):\n{body}",
    "try:\n{body}\nfinally:\n    pass",
    "if False:\n{body}",
]
FAILING_BLOCKS = ["with np.errstate():\n{body}\n    print(oops)", "if True:\n{body}\n    1 / 0"]
ENDINGS = [
    "sys.exit()",
    "raise SystemExit",
    "assert False",
    "stop",
    "def end():\n    sys.exit(0)\nend()",
]
MAGIC_CELLS = [
    "%%time\n{code}",
    "%%capture\n{code}",
    "%%capture out\n%%time\n{code}",
    "%time n = 7\nrest = (20\n%n)\n{code}",
    "%precision 3\n!ls\n{code}",
    "def timed():\n    t = %timeit -o -q -n1 -r1 b @ b\n    return t.best\ntimed()\n{code}",
    "if True:\n    %time size = len(b)\n{code}\nsize",
]


def chunks(rng):
    found = []
    for n in range(rng.randint(3, 7)):
        name = rng.choice(list(RIGHT))
        value = rng.choice(rng.choice([RIGHT, RIGHT, WRONG])[name])
        code = rng.choice(SETTINGS).format(name=name, value=value, n=n)
        code = rng.choices([code, rng.choice(CHANGES[name]), rng.choice(TASKS)], [6, 1, 1])[0]
        shape = rng.choice(FAILING_BLOCKS if rng.random() < 0.06 else BLOCKS)
        found.append(shape.format(code=code, body=indent(code, "    ")))
        if rng.random() < 0.12:
            scratch = f"{name} = {rng.choice(WRONG[name])}"
            found[-1] += f"\n{rng.choice(ENDINGS)}\n{scratch}"
    return found


def script(rng):
    return "\n\n".join([SETUP, *chunks(rng)]) + "\n"


def cells(rng, module):
    found = [SETUP]
    for code in chunks(rng):
        found.append(rng.choice(MAGIC_CELLS).format(code=code) if rng.random() < 0.4 else code)
    if rng.random() < 0.3:
        found.append(f"%%writefile {module}.py\nimport numpy as np\n{TASKS[0]}")
        found.append(f"from {module} import {rng.choice(['*', 'least_squares'])}")
    if rng.random() < 0.2:
        found.append(f"%time ls_objective = {rng.choice(['6', 'abs(-6)'])}")
    return found
