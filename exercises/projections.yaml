# Orthogonal projection onto lines and planes, and the matrices that project.
title: Projections
problems:
  - id: line
    title: Projection in the plane
    type: projection
    rows: 2
    cols: 1
    ask: [coefficients, projection, perpendicular, distance]
  - id: line_matrix
    title: The matrix that projects onto a line
    type: projection
    rows: 3
    cols: 1
    ask: [matrix, projection]
  - id: plane
    type: projection
    rows: 3
    cols: 2
  - id: recognise
    type: projector
    count: 2
