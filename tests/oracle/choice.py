"""The right options are found by their text, wherever the shuffle has put them."""

from string import ascii_lowercase

from sympy import isprime

ONE, SEVERAL = "Which is prime?", "Which are prime?"
SETTINGS = [
    {"given": {"question": ONE, "options": ["4", "9", "13", "15"], "answer": "c"}},
    {"given": {"question": SEVERAL, "options": ["2", "6", "7", "8", "21"], "answer": ["2", "7"]}},
    {"given": {"question": SEVERAL, "options": ["1", "3", "10"], "answer": "b", "several": True}},
]
MANY = set()


def letters(given, prime):
    pairs = zip(ascii_lowercase, given["options"], strict=False)
    return [letter for letter, option in pairs if isprime(int(option)) == prime]


def solve(given):
    right = letters(given, prime=True)
    return {"answer": right[0] if given["question"] == ONE else right}


def alternatives(given, rng):
    right = [letter.upper() for letter in reversed(letters(given, prime=True))]
    yield {"answer": right[0] if given["question"] == ONE else right}


def impostors(given, rng):
    right, wrong = letters(given, prime=True), rng.choice(letters(given, prime=False))
    yield {"answer": wrong}
    yield {"answer": [*right, wrong]}
    yield {"answer": right[1:]}
