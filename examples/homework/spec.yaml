# The problems behind the example submission. Its student is invented.
title: Homework 3
problems:
  - id: ls
    type: least_squares
    given: {A: [[0, 1], [1, 1], [2, 1]], b: [6, 0, 0]}
    ask: [gram, x, residual]
  - id: proj
    type: projection
    given: {A: [[1], [2], [2]], b: [3, 1, 3]}
    ask: [projection, perpendicular]
  - id: span
    type: membership
    given: {A: [[1, 0], [1, 1], [0, 1]], v: [1, 0, 1]}
  - id: form
    type: definiteness
    given: {Q: [[1, 2], [2, 1]]}
    ask: [class]
  - {id: solver, type: code, function: least_squares}
  - {id: definite, type: code, function: is_positive_definite}
