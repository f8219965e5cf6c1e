# The examples worked in the lectures, with the same numbers for everyone.
title: Worked examples
problems:
  - id: thirds
    type: least_squares
    given: {A: [[2, 0], [-1, 1], [0, 2]], b: [1, 0, -1]}
    ask: [x, residual, objective]

  - id: line
    type: least_squares
    title: The normal equations, step by step
    given: {A: [[0, 1], [1, 1], [2, 1]], b: [6, 0, 0]}
    ask: [gram, rhs, gram_inverse, x, fit, residual]

  - id: diagonal
    type: basis
    title: Three equal entries
    given: {C: [[1, -1, 0], [0, 1, -1]]}
    ask: [dimension, orthonormal]

  - id: pair
    type: basis
    title: Two equal entries
    given: {C: [[1, -1, 0]]}
    ask: [dimension, basis]

  - id: floor
    type: basis
    title: A last entry of zero
    given: {C: [[0, 0, 1]]}
    ask: [dimension, basis]

  - id: identity
    type: definiteness
    given: {Q: [[1, 0], [0, 1]]}
    ask: [class, shape]

  - id: negated
    type: definiteness
    given: {Q: [[-1, 0], [0, -1]]}
    ask: [class, shape]

  - id: mixed
    type: definiteness
    given: {Q: [[-1, 0], [0, 1]]}
    ask: [class, shape, witness]
