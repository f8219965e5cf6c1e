# Subspaces, spans, independence, bases and dimension.
title: Subspaces
problems:
  - id: flat
    type: is_subspace
    looks: [plane, line]
  - id: other
    type: is_subspace
    looks: [inequalities, union, cone, ball]
  - id: span
    type: membership
  - id: independence
    type: basis
    ask: [independent, dependence, dimension, basis]
  - id: columns
    type: basis
  - id: equations
    type: basis
    form: equations
  - id: ratings
    type: low_rank
