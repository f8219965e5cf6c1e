# Subspaces, spans, independence, bases and dimension.
title: Subspaces
problems:
  - id: flat
    title: Lines and planes
    type: is_subspace
    looks: [plane, line]
  - id: other
    title: Cones, balls and unions
    type: is_subspace
    looks: [inequalities, union, cone, ball]
  - id: span
    type: membership
  - id: independence
    title: Independence
    type: basis
    ask: [independent, dependence, dimension, basis]
  - id: columns
    title: A basis of a span
    type: basis
  - id: equations
    title: A basis from equations
    type: basis
    form: equations
  - id: ratings
    type: low_rank
