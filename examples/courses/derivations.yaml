# Homework on eigenvalues, gradients and definiteness, of the kinds that real courses set.
title: Forms and derivations
problems:
  - id: spectrum
    type: question
    title: Eigenvalues and definiteness
    let:
      values: random_choice([[1, 3], [2, 7], [-1, 4], [-2, 3], [0, 5], [-6, -1], [-2, 0]], steady=True)
      Q: random_symmetric(random_integer(1, 3) * values)
    text: Let $Q = {{ Q }}$.
    parts:
      lam: {ask: Find its eigenvalues., key: eigenvalues(Q), up_to: order}
      class: {ask: "Which class is $x^\\top Qx$ in?", key: definiteness(Q)}

  - id: tikhonov
    type: question
    title: Tikhonov regularisation
    text: Let $\lambda > 0$, and $f(x) = \lVert Ax - b \rVert^2 + \lambda \lVert x \rVert^2$.
    parts:
      x:
        ask: Give the minimiser of $f$, in $A$, $b$ and $\lambda$.
        formula: inv(A.T @ A + lam * eye(n)) @ A.T @ b
        symbols: {A: [m, n], b: [m], lam: {shape: [], is: positive}}
      unique:
        ask: Why is it unique, even when the columns of $A$ are dependent?
        written: true
        rubric: {Shows that the matrix is positive definite: 2, Concludes that it is invertible: 1}

  - id: gradients
    type: question
    title: Two gradients
    parts:
      rayleigh:
        ask: For a symmetric $Q$, give the gradient of $x^\top Qx / x^\top x$ in $x$.
        formula: 2 * (Q @ x - (x @ Q @ x) / (x @ x) * x) / (x @ x)
        symbols: {Q: {shape: [n, n], is: symmetric}, x: [n]}
      bilinear:
        ask: Give the gradient of $x^\top Ay$ in $A$.
        formula: outer(x, y)
        symbols: {A: [m, n], x: [m], y: [n]}

  - id: nearest
    type: question
    title: The shortest point of a line
    parts:
      a:
        ask: For $v \neq 0$, which number $a$ minimises $\lVert u + av \rVert$?
        formula: -(u @ v) / (v @ v)
        symbols: {u: [n], v: [n]}

  - id: expand
    type: question
    title: A quadratic form as a polynomial
    let: {A: "random_matrix(2, 2)"}
    parts:
      q:
        ask: Expand $x^\top Ax$ in $x_1$ and $x_2$, for $A = {{ A }}$.
        formula: A[0, 0] * x1**2 + (A[0, 1] + A[1, 0]) * x1 * x2 + A[1, 1] * x2**2
        symbols: {x1: [], x2: []}

  - id: definite
    type: written
    text: $A$ and $B$ are positive definite, and the columns of $C$ are independent. Why are $A + B$ and $C^\top BC$ positive definite?
    rubric: {Adds the two forms: 1, Writes the second form in Cx: 1, Uses that Cx is not 0: 1}
    solution: |
      For $x \neq 0$, $x^\top (A + B) x = x^\top Ax + x^\top Bx > 0$. And $y = Cx$ is not $0$, since the
      columns are independent, so $x^\top C^\top BCx = y^\top By > 0$.
