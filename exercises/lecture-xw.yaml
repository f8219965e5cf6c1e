# The lecture that writes X, w, y: fitting a model, definite matrices, subspaces and taste profiles.
title: Least squares for machine learning
notation: xw
problems:
  - id: line
    type: regression

  - id: span
    type: membership
    title: Can the labels be fitted exactly?

  - id: geometry
    type: projection
    rows: 3
    cols: 2
    ask: [coefficients, projection, perpendicular]

  - id: form
    type: definiteness
    size: 2
    ask: [minors, class, shape, witness]

  - id: claim
    type: pd_properties

  - id: calculus
    type: gradient

  - id: houses
    type: regression
    story: housing

  - id: flat
    type: is_subspace
    looks: [plane, line]

  # This lecture's bases are orthonormal.
  - id: frame
    type: basis
    form: equations
    ask: [dimension, orthonormal]

  - id: tastes
    type: low_rank
