# yaml-language-server: $schema=orthograde.schema.json
# `grade list` shows every problem type, and `grade list TYPE` its options and parts.

title: Homework 1
course: Applied Linear Algebra
due: Friday, 17:00
notation: ab          # ab writes A, x, b; xw writes X, w, y
residual: Ax-b        # or b-Ax; the sheet prints the definition
paper: a4             # or letter
# tolerance: {rtol: 1e-2, atol: 1e-3}   # replaces the default of about four digits

problems:
  # Each student gets their own numbers. Answers are named ls_gram, ls_rhs and so on.
  - id: ls
    type: least_squares
    rows: 4
    cols: 2
    ask: [gram, rhs, x, residual]
    points: 4

  # Fixed data is the same for everyone. 1/3 and 0.25 are exact.
  - id: book
    type: projection
    given: {A: [[1], [2], [2]], b: [3, 0, 3]}
    ask: [projection, distance]

  # Two copies, span1 and span2, with different numbers.
  - id: span
    type: membership
    count: 2

  - id: form
    type: definiteness
    difficulty: easy  # easy, normal, hard or computer

  # Your own question. `grade list question` shows its keys and functions.
  - id: ridge
    type: question
    title: Ridge regression
    let:
      A: random_matrix(3, 2)
      b: random_vector(3)
    text: Minimise $\lVert Ax - b \rVert^2 + \lVert x \rVert^2$, where $A = {{ A }}$ and $b = {{ b }}$.
    parts:
      M:
        ask: Give the matrix of the normal equations.
        key: A.T @ A + eye(2)
      x:
        ask: Find the minimiser.
        key: solve(M, A.T @ b)  # it uses M, so an error there is charged once

  # A function for the student to write, tried on hidden cases in a sandbox.
  - id: solver
    type: code
    function: least_squares
    forbid: [numpy.linalg.lstsq]
