# Models: ridge, weighted and shortest-solution least squares, and a classifier with its test error.
title: Models built on least squares
problems:
  - id: ridge
    title: Ridge regression
    type: question
    let:
      A: random_matrix(3, 2, low=-2, high=2)
      b: random_vector(3)
      lam: random_integer(2, 4)
    require: ["A[:, 0] @ A[:, 1] != 0", abs(x_hat) > 0]
    text: |
      Minimise $\lVert {{ n.A }}{{ n.x }} - {{ n.b }} \rVert^2 + \lambda \lVert {{ n.x }} \rVert^2$, where

      $${{ n.A }} = {{ A }}, \qquad {{ n.b }} = {{ b }}, \qquad \lambda = {{ lam }}.$$
    parts:
      M:
        ask: The minimiser solves $M {{ n.hat }} = {{ n.A }}^\top {{ n.b }}$, where $M$ does not depend on ${{ n.b }}$. Find $M$.
        key: A.T @ A + lam * eye(2)
        hints:
          - Set the gradient $2 {{ n.A }}^\top ({{ n.A }}{{ n.x }} - {{ n.b }}) + 2 \lambda {{ n.x }}$ to zero.
          - To take ${{ n.x }}$ out of both terms, write $\lambda {{ n.x }}$ as $\lambda I {{ n.x }}$.
        mistakes:
          penalty_left_out:
            value: A.T @ A
            say: This is the matrix of plain least squares. The penalty adds to its diagonal.
            credit: 0.25
          penalty_on_every_entry:
            value: A.T @ A + lam
            say: You added λ to every entry. It is λI that is added, so only the diagonal changes.
            credit: 0.25
          penalty_squared:
            value: A.T @ A + lam**2 * eye(2)
            say: The objective holds λ itself, not its square.
            credit: 0.25
        solution: |
          The gradient $2 {{ n.A }}^\top ({{ n.A }}{{ n.x }} - {{ n.b }}) + 2 \lambda {{ n.x }}$ is zero where
          $({{ n.A }}^\top {{ n.A }} + \lambda I) {{ n.x }} = {{ n.A }}^\top {{ n.b }}$.

          {{ steps }}
      x_hat:
        ask: Find the minimiser ${{ n.hat }}$.
        key: solve(M, A.T @ b)
        points: 2
        hints:
          - Compute ${{ n.A }}^\top {{ n.b }}$, and solve the $2 \times 2$ system.
          - Here $M = {{ M }}$.
        mistakes:
          penalty_left_out:
            value: lstsq(A, b)
            say: This is the plain least-squares solution. The penalty pulls it towards zero.
            credit: 0.25

  - id: weighted
    title: Weighted least squares
    type: question
    let:
      A: random_matrix(3, 2, low=-2, high=2)
      b: random_vector(3, low=-3, high=3)
      d: shuffled(random_choice([[1, 1, 2], [1, 2, 2], [1, 1, 3], [1, 2, 3], [1, 1, 4]]))
      D: diag(d)
    require: ["abs(null_space(A.T)) > 0", "det(column_stack([A, b])) != 0", abs(x_hat) > 0]
    text: |
      Some equations are trusted more than others. With $r = {{ n.A }}{{ n.x }} - {{ n.b }}$, minimise
      ${{ f.linear(d, ["r_1^2", "r_2^2", "r_3^2"]) }} = r^\top D r$, where

      $${{ n.A }} = {{ A }}, \qquad {{ n.b }} = {{ b }}, \qquad D = {{ D }}.$$
    parts:
      rule:
        ask: Give the minimiser as a formula, for any positive definite $D$ and any ${{ n.A }}$ with independent columns.
        formula: solve(A.T @ D @ A, A.T @ D @ b)
        symbols:
          A: {shape: [m, n], is: independent_columns}
          D: {shape: [m, m], is: positive_definite}
          b: [m]
        points: 0.5
        hints:
          - Multiply out $({{ n.A }}{{ n.x }} - {{ n.b }})^\top D ({{ n.A }}{{ n.x }} - {{ n.b }})$, and set the gradient to zero.
          - The gradient is $2 {{ n.A }}^\top D ({{ n.A }}{{ n.x }} - {{ n.b }})$.
        mistakes: &weighting
          weights_left_out:
            value: lstsq(A, b)
            say: This trusts all equations alike. The weights belong on both sides of the normal equations.
          weights_squared:
            value: lstsq(D @ A, D @ b)
            say: Multiplying the rows by the weights squares them in the objective. Each weight counts once.
            credit: 0.25
          target_not_weighted:
            value: solve(A.T @ D @ A, A.T @ b)
            say: The weights are missing on the right-hand side.
            credit: 0.25
        solution: |
          The gradient $2 {{ n.A }}^\top D ({{ n.A }}{{ n.x }} - {{ n.b }})$ is zero where
          ${{ n.A }}^\top D {{ n.A }} {{ n.x }} = {{ n.A }}^\top D {{ n.b }}$.
          {{ steps }}
      M:
        ask: Compute $M = {{ n.A }}^\top D {{ n.A }}$.
        key: A.T @ (D @ A)
        hints: ["$D {{ n.A }}$ is ${{ n.A }}$ with each row multiplied by its weight."]
        mistakes:
          weights_left_out:
            value: A.T @ A
            say: The weights are missing. Multiply each row of {{ n.A }} by its weight first.
      x_hat:
        ask: Find the minimiser ${{ n.hat }}$.
        key: solve(M, A.T @ (D @ b))
        points: 2
        hints:
          - The right-hand side is ${{ n.A }}^\top D {{ n.b }}$.
          - Solve the system with $M = {{ M }}$.
        mistakes: *weighting

  - id: shortest
    title: The shortest solution
    type: question
    let:
      A: random_matrix(2, 3, low=-2, high=2)
      b: random_vector(2, low=-6, high=6)
    require: ["A[0] @ A[1] != 0", "abs(null_space(A)) > 0"]
    text: >
      The system ${{ n.A }}{{ n.x }} = {{ n.b }}$, with ${{ n.A }} = {{ A }}$ and ${{ n.b }} = {{ b }}$,
      has many solutions. The shortest is a combination of the rows, ${{ n.hat }} = {{ n.A }}^\top z$.
    parts:
      z:
        ask: Find $z$.
        key: solve(A @ A.T, b)
        hints:
          - Put ${{ n.A }}^\top z$ for ${{ n.x }}$ in the system.
          - That gives a $2 \times 2$ system, whose matrix ${{ n.A }} {{ n.A }}^\top$ holds the inner products of the rows.
      x_hat:
        ask: Find ${{ n.hat }}$.
        key: A.T @ z
        hints: ["Combine the rows of ${{ n.A }}$ with the weights $z = {{ f.row(z) }}$."]
        mistakes:
          free_unknown_zero:
            value: hstack([solve(A[:, :2], b), 0])
            say: This solves the system, but setting a free unknown to zero does not make it shortest.
      u:
        ask: Give a solution $u$ of the system other than ${{ n.hat }}$.
        key: lstsq(A, b) + null_space(A)[:, 0]
        accept: A @ u == b and u != lstsq(A, b)
        hide_size: false
        points: 0.5
        hints:
          - Adding a vector of the null space does not change ${{ n.A }}{{ n.x }}$.
          - Or choose any value for one unknown, and solve for the other two.
        solution: >
          ${{ n.A }}$ sends ${{ f.row(u - x_hat) }}$ to zero, so adding that to ${{ n.hat }}$ gives another solution,
          $u = {{ f.row(u) }}$. The added vector is orthogonal to the rows, and so to ${{ n.hat }}$:
          by Pythagoras, $u$ is longer.

  - id: redundant
    title: A redundant feature
    type: question
    let:
      a: random_vector(3, low=-2, high=2)
      k: random_choice([-3, -2, 2, 3])
      A: column_stack([a, k * a])
      b: random_vector(3, low=-6, high=6)
    require: [abs(a) > 0, a @ b != 0, "rank([a, b]) == 2"]
    text: |
      The second column of ${{ n.A }}$ is ${{ k }}$ times the first, so many ${{ n.x }}$ minimise
      $\lVert {{ n.A }}{{ n.x }} - {{ n.b }} \rVert$.

      $${{ n.A }} = {{ A }}, \qquad {{ n.b }} = {{ b }}$$
    parts:
      t:
        ask: They all have the same value of $t = {{ f.linear([1, k], [n.x ~ "_1", n.x ~ "_2"]) }}$. Find it.
        key: A[:, 0] @ b / (A[:, 0] @ A[:, 0])
        hints:
          - ${{ n.A }}{{ n.x }}$ is $t$ times the first column.
          - So project ${{ n.b }}$ onto that column.
        solution: |
          ${{ n.A }}{{ n.x }}$ is $t$ times the first column ${{ n.a }}_1$, and is nearest to ${{ n.b }}$ at its projection.

          {{ steps }}
      x_hat:
        ask: Find the shortest minimiser ${{ n.hat }}$.
        key: t / (1 + k**2) * [1, k]
        hints:
          - The minimisers form a line in the plane. Which of its points is nearest to the origin?
          - The one along the line's normal, $(1, {{ k }})$.
        mistakes:
          free_unknown_zero:
            value: "[t, 0]"
            say: This is a minimiser, but sharing the weight between the columns makes a shorter one.
            credit: 0.25
        solution: >
          The minimisers form the line ${{ f.linear([1, k], [n.x ~ "_1", n.x ~ "_2"]) }} = {{ t }}$. Its point nearest to
          the origin is a multiple $s\,(1, {{ k }})$ of its normal. Then ${{ 1 + k * k }} s = {{ t }}$, so ${{ n.hat }} = {{ f.row(x_hat) }}$.

  - id: threshold
    title: A classifier by hand
    type: question
    let:
      t: sort(sample_rows(arange(-4, 7), 4))
      y: random_choice([-1, 1]) * random_choice([[-1, -1, 1, 1], [-1, 1, 1, 1], [-1, -1, -1, 1], [-1, 1, -1, 1]])
      X: column_stack([t, ones(4)])
      s: sort(sample_rows(arange(-6, 9), 8))
      u: sign(random_vector(8, low=-4, high=3) + 1/2 + 3 * y[3] * sign(s - mean(t)))
    require: [sum(t) != 0, abs(w) > 0, abs(s - c) > 0, min(s) < c < max(s)]
    text: |
      Four training points $t = {{ f.row(t) }}$ have the labels $y = {{ f.row(y) }}$.
      Fit $w_1 t + w_2$ to the labels by least squares, and classify a point by the sign of the fit.
    give: [X]
    parts:
      w:
        ask: Find the weights $w$.
        key: lstsq(X, y)
        points: 2
        hints:
          - This is least squares with a matrix $X$ whose columns are $t$ and a column of ones.
          - Solve $X^\top X w = X^\top y$, with $X = {{ X }}$.
        mistakes:
          slope_intercept_swapped:
            value: lstsq(X, y)[::-1]
            say: The slope comes first, and then the constant.
            credit: 0.5
        solution: |
          Let $X$ have the columns $t$ and a column of ones.

          {{ steps }}
      c:
        ask: At which point $c$ does the predicted label change?
        key: -w[1] / w[0]
        hints: ["The sign changes where $w_1 c + w_2 = 0$."]
        solution: |
          The sign changes where $w_1 c + w_2 = 0$.

          {{ steps }}
      error:
        ask: The test points $s = {{ f.row(s) }}$ have the labels $u = {{ f.row(u) }}$. What share of them is misclassified?
        key: count_different(sign(w[0] * s + w[1]), u) / 8
        points: 0.5
        hints:
          - All points on one side of $c = {{ c }}$ get the same label.
          - Count the points whose label differs from the predicted one, and divide by $8$.
        mistakes:
          accuracy_for_error:
            value: 1 - count_different(sign(w[0] * s + w[1]), u) / 8
            say: This is the share that is classified rightly. The error is the rest.
            credit: 0.5
        solution: >
          The classifier predicts ${{ 1 if w[0] > 0 else -1 }}$ above $c = {{ c }}$, and ${{ -1 if w[0] > 0 else 1 }}$ below it.
          That differs from $u$ at ${{ error * 8 }}$ of the $8$ points, a share of ${{ error }}$.

  - id: classifier
    title: A classifier and its test error
    type: question
    difficulty: computer
    let:
      # Invented data: two overlapping clouds, on either side of a point.
      centre: random_vector(2, low=-2, high=2)
      offset: random_vector(2, low=-8, high=8) / 10
      labels: shuffled(hstack([ones(50), -ones(50)]))
      points: column_stack([random_normal(100, 2) + centre + outer(labels, offset), ones(100)])
      X: points[:60]
      y: labels[:60]
      X_test: points[60:]
      y_test: labels[60:]
    # No test point is so near the boundary that rounding the weights would move it across.
    require: [0.6 <= norm(offset), abs(X_test @ w) > 0.01, 0 < error]
    text: |
      Each row of $X$ holds two features of an example and a $1$, and $y$ holds the labels, $1$ or $-1$.
      Train a least-squares classifier on these 60 examples: it predicts the sign of $x^\top w$ for a row $x$.
      Then try it on the 40 others, $X_\mathrm{test}$ and $y_\mathrm{test}$.

      $$X = {{ X }}, \qquad y = {{ y }}$$
    give: [X_test, y_test]
    parts:
      w:
        ask: Find the $w$ that minimises $\lVert Xw - y \rVert$.
        key: lstsq(X, y)
        points: 2
        hints: ["Treat the labels as numbers to fit. In NumPy, `np.linalg.lstsq(X, y)[0]` does it."]
        mistakes:
          trained_on_test_data:
            value: lstsq(vstack([X, X_test]), hstack([y, y_test]))
            say: This also trains on the test examples, which then no longer show how it does on new ones.
            credit: 0.25
      error:
        ask: Find the test error, the share of the test examples that get the wrong label.
        key: count_different(sign(X_test @ w), y_test) / 40
        hints:
          - Predict with `np.sign(X_test @ w)`, using the weights from training.
          - Count where that differs from `y_test`, and divide by $40$.
        mistakes:
          accuracy_for_error:
            value: 1 - count_different(sign(X_test @ w), y_test) / 40
            say: This is the share that is classified rightly. The error is the rest.
            credit: 0.5
          training_error:
            value: count_different(sign(X @ w), y) / 60
            say: This is the error on the training examples, which flatters a classifier.
          count_for_share:
            value: count_different(sign(X_test @ w), y_test)
            say: This is the number of mistakes. Divide by the number of test examples.
            credit: 0.5
