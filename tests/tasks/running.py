"""Marks a trusted function in this process, passing its values on as the sandbox would."""

import warnings
from copy import copy
from functools import cache

import numpy as np

from grader import tasks
from grader.sandbox.protocol import Fault, Returns


@cache
def trial_of(name, seed="0", notation="ab", **options):
    return tasks.Trial(
        tasks.load(name), tasks.TaskOptions(function=name, **options), seed, notation
    )


def plain(value):
    if isinstance(value, np.generic):
        return value.item()
    return type(value)(map(plain, value)) if type(value) in (list, tuple) else value


def mark(trial, function, discreet=False):
    values = []
    with warnings.catch_warnings(action="ignore"):
        for arguments in trial.calls.arguments:
            try:
                values.append(plain(function(*map(copy, arguments))))
            except Exception as error:
                values.append(Fault("error", f"Line 2 raised {type(error).__name__}: {error}."))
    return trial.mark(Returns(values), discreet)
