from random import Random

from grader.generators.base import Draw

from grader.expressions import Draws, Expression


def evaluate(text, seed=0, difficulty="normal", **scope):
    draws = Draws(Draw(Random(seed), Random(0), ()), difficulty)
    return Expression.parse(text).evaluate(scope, draws)


def scope_of(earlier=(), /, **texts):
    scope = dict(earlier)
    for name, text in texts.items():
        scope[name] = evaluate(text, **scope)
    return scope


# The least-squares solution is (−3, 5), and the residual Ax − b is (−1, 2, −1).
LINE = scope_of(A="[[0, 1], [1, 1], [2, 1]]", b="[6, 0, 0]")
