# Least squares, from a sum of squares and its gradient to the normal equations and regression.
title: Least squares
problems:
  - id: squares
    title: From squares to a matrix
    type: sum_of_squares
    difficulty: easy
    ask: [A, b, combination, gram, rhs, constant]

  - id: slope
    title: The gradient of a quadratic
    type: gradient

  - id: descent
    title: The gradient of the objective
    type: gradient
    form: least_squares
    difficulty: easy

  - id: normal
    title: The normal equations
    type: least_squares
    ask: [gram, rhs, x, residual, objective]

  - id: inverse
    title: The pseudo-inverse
    type: least_squares
    difficulty: easy
    ask: [gram_inverse, pinv, x, fit, consistent]

  - id: claim
    type: optimality

  - id: dependent
    title: Dependent columns
    type: least_squares
    rows: 4
    cols: 3
    rank: 2
    ask: [gram, x, fit]

  - id: line
    type: regression

  - id: campaign
    type: regression
    story: advertising

  - id: applicants
    type: regression
    story: admissions
