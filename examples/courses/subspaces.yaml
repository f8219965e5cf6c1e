# Homework on subspaces and orthogonality, of the kinds that real courses set.
title: Subspaces and orthogonality
problems:
  - {id: plane, type: basis, space: 3, vectors: 2, rank: 2, ask: [orthonormal]}
  - id: onto
    type: projection
    let: {b: random_vector(3)}
    require: plane.A.T @ b != 0 and rank(column_stack([plane.A, b])) == 3
    given: {A: {from: plane.A}, b: {from: b}}
    text: Use your orthonormal basis to project $b = {{ b }}$ onto the plane $S$ of the last problem.
    ask: [projection]
    parts: {projection: {ask: Give the projection.}}

  - id: exists
    type: question
    title: Existence and uniqueness
    let:
      A: random_matrix(3, 2)
      b: A @ random_vector(2) + random_choice([0, 1], steady=True) * random_vector(3)
      S: random_invertible(3)
    text: Let $A = {{ A }}$, $S = {{ S }}$ and $b = {{ b }}$.
    parts:
      x: {ask: "Solve $Ax = b$, if it has a solution.", key: "solve(A, b) if rank(column_stack([A, b])) == 2 else None"}
      y: {ask: Solve $Sy = b$., key: "solve(S, b)"}
      why: {ask: "Is each solution unique? Would one exist for every $b$?", written: true}

  - id: kernel
    type: question
    title: Two null spaces
    let: {A: "random_matrix(4, 2, rank=2)"}
    text: Let $A = {{ A }}$.
    parts:
      right: {ask: Give a basis of the null space of $A$., key: null_space(A), up_to: span}
      left: {ask: Give a basis of the null space of $A^\top$., key: null_space(A.T), up_to: span}

  - id: equation
    type: question
    title: A plane given by its equation
    let: {a: random_vector(3), v: random_vector(3)}
    require: a @ v != 0
    text: Consider the plane ${{ f.linear(a, variables("x", 3)) }} = 0$ and the point $v = {{ f.row(v) }}$.
    parts:
      p: {ask: Project $v$ onto the plane., key: v - (a @ v) / (a @ a) * a, hints: Take away the part of $v$ along the normal.}

  - id: twice
    type: question
    title: One line and then another
    let: {u: random_vector(2), v: random_vector(2), b: random_vector(2)}
    require: rank(column_stack([u, v])) == 2
    text: $P_1$ projects onto the line of $u = {{ u }}$, and $P_2$ onto that of $v = {{ v }}$.
    parts:
      P1: {ask: Give $P_1$., key: "outer(u, u) / (u @ u)"}
      P2: {ask: Give $P_2$., key: "outer(v, v) / (v @ v)"}
      p: {ask: "Project $b = {{ b }}$ onto the line of $v$, and the result onto that of $u$.", key: P1 @ (P2 @ b)}
      again: {ask: "Is $P_1 P_2$ a projection?", key: P1 @ P2 @ P1 @ P2 == P1 @ P2}

  - id: orthogonal
    type: question
    title: An orthogonal basis
    let: {A: "random_matrix(4, 3)"}
    text: Let $A = {{ A }}$.
    parts:
      W:
        ask: Apply Gram–Schmidt to its columns in order. Give the results as columns, of any length.
        key: gram_schmidt(A)
        up_to: column_scales

  - id: qr
    type: question
    title: QR by hand
    let:
      U: random_orthogonal(3)
      A: denominator(U) * U[:, :2] @ [[1, random_choice([-2, -1, 1, 2])], [0, random_integer(1, 2)]]
      b: random_vector(3)
    text: Let $A = {{ A }}$ and $b = {{ b }}$.
    parts:
      Q: {ask: "In $A = QR$, give the $3 \\times 2$ factor $Q$.", key: orthonormal(A), up_to: column_signs}
      R: {ask: Give $R$., key: Q.T @ A}
      x: {ask: Solve $Rx = Q^\top b$., key: "solve(R, Q.T @ b)"}
      size: {ask: Give $\lVert Ax - b \rVert$., key: norm(A @ x - b)}
