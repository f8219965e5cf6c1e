# Homework on least squares, of the kinds that real courses set. All the data is invented.
title: Least squares and fitting
files: [flowers.csv]
plugins: [validation.py]
problems:
  - id: rank
    type: question
    title: Independence and rank
    let:
      r: random_choice([2, 3], steady=True)
      A: random_matrix(4, 3, rank=r)
    text: Let $A = {{ A }}$.
    parts:
      independent: {ask: "Are its columns independent?", key: rank(A) == 3}
      rank: {ask: "What is its rank?", key: rank(A)}
      why: {ask: Give your reasons., written: true, points: 2}

  - {id: tall, type: least_squares, rows: 3, cols: 2, ask: [x, fit, residual]}
  - id: sketch
    type: written
    points: 2
    title: The geometry
    text: For the last problem, sketch the plane of the columns, $b$, the fit and the residual.
    solution: The fit is the foot of the perpendicular from $b$ to the plane.

  - id: poly
    type: question
    title: Polynomial fits
    difficulty: computer
    let:
      t: (arange(30) - 15) / 10
      y: round(vander(t, 4) @ random_vector(4, low=-3, high=3) + random_normal(30) / 3, 2)
    text: Fit polynomials $c_0 + c_1 t + \dots$ to the points $t = {{ t }}$, $y = {{ y }}$.
    parts:
      V: {ask: "Write the matrix of the cubic's system, with columns $1, t, t^2, t^3$.", key: "column_stack([ones(30), t, t**2, t**3])"}
      line: {ask: Give the coefficients for degree 1., key: "lstsq(V[:, :2], y)"}
      parabola: {ask: Give them for degree 2., key: "lstsq(V[:, :3], y)"}
      cubic: {ask: Give them for degree 3., key: "lstsq(V, y)"}
      plot: {ask: Plot the points with the three fits., written: true}

  - {id: affine, type: regression, rows: 4, ask: [weights, rms]}
  - id: through
    type: regression
    given: {t: {from: affine.t}, y: {from: affine.y}, intercept: false}
    ask: [weights, rms]
  - id: square
    type: question
    title: A third model for the same table
    let: {t: affine.t, y: affine.y, A: "column_stack([t**2, ones(4)])"}
    text: Fit $y \approx at^2 + c$ to $t = {{ f.row(t) }}$ and $y = {{ f.row(y) }}$.
    parts:
      w: {ask: "Give $(a, c)$.", key: "lstsq(A, y)"}
      better: {ask: "Is its RMS error below the first model's?", key: norm(A @ w - y) / 2 < affine.rms}

  - id: redundant
    type: question
    title: Redundant basis functions
    let:
      t: [-1, 0, 1, 2]
      y: random_vector(4)
      k: random_integer(1, 3)
      A: column_stack([ones(4), t, t + k])
    text: Fit $y \approx c_1 + c_2 t + c_3 (t + {{ k }})$ to $t = {{ f.row(t) }}$ and $y = {{ f.row(y) }}$.
    parts:
      r: {ask: "What is the rank of the design matrix?", key: rank(A)}
      N: {ask: Give a basis of its null space., key: null_space(A), up_to: span}
      c: {ask: Find the shortest minimiser., key: pinv(A) @ y}

  - id: calories
    type: question
    title: Calories per gram
    let:
      A: {file: foods.csv, columns: [fat, protein, carbohydrate]}
      b: {file: foods.csv, columns: calories}
      B: column_stack([A[:, 0], A[:, 1], 2 * A[:, 1]])
    text: The rows of $A = {{ A }}$ give five foods' grams of fat, protein and carbohydrate, and $b = {{ b }}$ their calories.
    parts:
      x: {ask: Find the calories per gram of each., key: "solve(A, b)"}
      z:
        ask: In five other foods, $B = {{ B }}$. Give any other rates $z \neq x$ with $Bz = Bx$.
        key: x + null_space(B)[:, 0]
        accept: B @ z == B @ x and z != x

  - id: classify
    type: question
    title: A least-squares classifier
    let:
      X: {file: flowers.csv, columns: [1, 2, 3, 4]}
      y: {file: flowers.csv, columns: label}
    give: [X, y]
    text: Each row of `flowers.csv` has four measurements and a label, $\pm 1$. Classify a row $x$ by the sign of $x^\top w$.
    parts:
      w: {ask: Find the least-squares weights., key: "lstsq(X, y)"}
      wrong: {ask: "How many rows are classified wrongly?", key: "count_different(sign(X @ w), y)"}
      three: {ask: "Find the weights for measurements 1, 3 and 4 alone.", key: "lstsq(X[:, [0, 2, 3]], y)"}
  - {id: validate, type: code, function: cv_error}

  - id: size
    type: question
    title: Test error against training size
    let:
      table: {file: flowers.csv}
      rows: shuffled(sample_rows(table, 50))
      X: rows[:, :4]
      y: rows[:, 4]
    give: [X, y]
    text: You have 50 flowers of your own. Fit $Xw \approx y$ on the first few, and test on the last 20.
    parts:
      few: {ask: Give the mean squared test error after training on 6., key: "mean((X[30:] @ lstsq(X[:6], y[:6]) - y[30:])**2)"}
      many: {ask: Give it after training on 30., key: "mean((X[30:] @ lstsq(X[:30], y[:30]) - y[30:])**2)"}
      plot: {ask: "Plot it for every training size from 5 to 30, and explain the shape.", written: true}
