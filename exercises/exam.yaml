# A mixed paper exam of 100 points, with room to work, a class PDF and a key for the markers.
title: Linear algebra exam
instructions: Show your work, and write each final answer in its box.
exam: true
self_check: format
problems:
  - {id: ls, type: least_squares, points: 16}
  - {id: line, type: regression, difficulty: easy, points: 15}
  - {id: calculus, type: gradient, points: 14}
  - {id: proj, type: projection, rows: 3, cols: 1, ask: [matrix, projection, distance], points: 9}
  - {id: span, type: membership, points: 12}
  - {id: frame, type: basis, ask: [dimension, basis], points: 12}
  - {id: form, type: definiteness, points: 12}
  - {id: range, type: pd_parameter, points: 10}
