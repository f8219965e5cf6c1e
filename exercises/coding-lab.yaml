# All twelve functions to write in NumPy, in teaching order, and a fit to a large table.
title: Coding lab
problems:
  - {id: solver, type: code, function: least_squares, forbid: [numpy.linalg.lstsq]}
  - {id: dagger, type: code, function: pseudo_inverse, forbid: [numpy.linalg.pinv]}
  - {id: line, type: code, function: fit_line, forbid: [numpy.polyfit]}
  - {id: houses, type: regression, story: housing, difficulty: computer}
  - {id: descent, type: code, function: ls_gradient}
  - {id: slope, type: code, function: quadratic_gradient}
  - {id: nearest, type: code, function: project}
  - {id: projector, type: code, function: projection_matrix}
  - {id: member, type: code, function: in_span}
  - {id: dimension, type: code, function: rank, forbid: [numpy.linalg.matrix_rank]}
  - {id: frame, type: code, function: orthonormal_basis}
  - {id: definite, type: code, function: is_positive_definite}
  - {id: classify, type: code, function: definiteness}
