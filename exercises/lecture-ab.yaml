# The lecture that writes A, x, b: the problem, its solution by calculus, its geometry and a use.
title: The least-squares problem
notation: ab
problems:
  - id: views
    type: sum_of_squares
    title: The row and column views
    difficulty: easy
    ask: [A, b, combination, gram, rhs]

  - id: calculus
    type: gradient
    title: The gradient of the objective
    form: least_squares
    difficulty: easy

  - id: solve
    type: least_squares
    ask: [gram, rhs, x, residual, objective, consistent]

  - id: inverse
    type: least_squares
    title: The pseudo-inverse is a left inverse
    difficulty: easy
    ask: [gram_inverse, pinv, left_inverse, x]

  - id: verify
    type: optimality
    title: Direct verification

  - id: nearest
    type: projection
    title: The orthogonality principle
    rows: 3
    cols: 2
    ask: [coefficients, projection, perpendicular]

  - id: campaign
    type: regression
    story: advertising
