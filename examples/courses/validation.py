"""A code task whose last argument is a count."""

import numpy as np

from grader.tasks import code_task


def cases(rng):
    def case(rows, folds):
        X = [[rng.randint(-9, 9) + rng.random() for _ in range(2)] for _ in range(rows)]
        return X, [rng.randint(-9, 9) for _ in range(rows)], folds

    return {"two folds": [case(8, 2), case(12, 2)], "more folds": [case(12, 4), case(16, 8)]}


@code_task(cases)
def cv_error(X, y, k: int):
    """Cut the rows into $k$ equal runs, in order. Hold out each run in turn, fit $Xw = y$ to the
    rest by least squares, and return the mean squared error over all the rows held out."""
    errors = []
    for held in np.split(np.arange(len(y)), k):
        w = np.linalg.lstsq(np.delete(X, held, 0), np.delete(y, held), rcond=None)[0]
        errors += list((X[held] @ w - y[held]) ** 2)
    return np.mean(errors)
