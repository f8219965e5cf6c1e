# Orthogonality: Gram–Schmidt, QR and solving by it, complements and the four subspaces.
title: Orthogonality
problems:
  - id: frame
    title: An orthonormal basis
    type: question
    let:
      U: random_orthogonal(3)
      q1: U[:, 0]
      q2: U[:, 1]
      b: random_vector(3)
    text: The vectors $q_1 = {{ f.row(q1) }}$ and $q_2 = {{ f.row(q2) }}$ are orthonormal.
    parts:
      q3:
        ask: Find a $q_3$ that makes them an orthonormal basis of $\mathbb{R}^3$.
        key: orthonormal(null_space([q1, q2]))[:, 0]
        up_to: sign
        hints:
          - It must satisfy the two equations $q_1^\top q_3 = 0$ and $q_2^\top q_3 = 0$.
          - Find any nonzero solution, and divide it by its length.
      c:
        ask: Find the weights $c$ with $c_1 q_1 + c_2 q_2 + c_3 q_3 = b$, for your $q_3$ and $b = {{ f.row(b) }}$.
        key: "[q1 @ b, q2 @ b, q3 @ b]"
        hints:
          - There is no system to solve. Take the inner product of both sides with $q_1$.
          - Each weight is the inner product of $b$ with that vector. The first is ${{ f.dot(q1, b) }}$.
        mistakes:
          transpose_left_out:
            value: column_stack([q1, q2, q3]) @ b
            say: This uses the entries of b as the weights. The weights are inner products with b.
        solution: |
          Take the inner product of both sides with $q_i$. All terms but one vanish, which leaves $c_i = q_i^\top b$.

          {{ steps }}

  - id: schmidt
    title: Gram–Schmidt
    type: question
    let:
      V: primitive(gram_schmidt(random_matrix(4, 3, low=-1, high=1)))
      s: random_vector(3, low=-2, high=2)
      a1: V[:, 0]
      a2: V[:, 1] + s[0] * a1
      a3: V[:, 2] + s[1] * a1 + s[2] * V[:, 1]
    require: [abs(V) <= 3, abs(s) > 0, "abs([a2, a3]) <= 7"]
    text: >
      Apply Gram–Schmidt to $a_1 = {{ f.row(a1) }}$, $a_2 = {{ f.row(a2) }}$ and $a_3 = {{ f.row(a3) }}$,
      in this order. It starts with $v_1 = a_1$. You may scale $v_2$ and $v_3$ as you like.
    parts:
      v2:
        ask: Find $v_2$.
        key: a2 - a1 @ a2 / (a1 @ a1) * a1
        up_to: scale
        hints:
          - Subtract from $a_2$ its projection onto $a_1$.
          - That projection is $\frac{a_1^\top a_2}{a_1^\top a_1} a_1$. What is left must be orthogonal to $a_1$.
        mistakes:
          roles_swapped:
            value: a1 - a1 @ a2 / (a2 @ a2) * a2
            say: This makes a₁ orthogonal to a₂. The first vector stays, and the second is changed.
      v3:
        ask: Find $v_3$.
        key: a3 - a1 @ a3 / (a1 @ a1) * a1 - v2 @ a3 / (v2 @ v2) * v2
        up_to: scale
        points: 2
        hints:
          - Subtract from $a_3$ its projections onto both vectors found so far.
          - Project onto $v_2 = {{ f.row(v2) }}$, not onto $a_2$. Projections add up only for orthogonal vectors.
        mistakes:
          sum_of_projections:
            value: a3 - a1 @ a3 / (a1 @ a1) * a1 - a2 @ a3 / (a2 @ a2) * a2
            say: You projected onto a₂, which is not orthogonal to a₁, so a part was taken twice. Use v₂.
      q3:
        ask: Scale $v_3$ to length $1$.
        key: v3 / norm(v3)
        up_to: sign
        points: 0.5
        hints: ["Divide by the length, which is the square root of the sum of the squares."]

  - id: qr
    title: QR, and least squares by it
    type: question
    let:
      U: random_orthogonal(3)[:, :2]
      T: "[[random_integer(1, 2), random_choice([-2, -1, 1, 2])], [0, random_integer(1, 2)]]"
      A: denominator(U) * U @ T
      b: random_vector(3, low=-7, high=7)
    require: [abs(A) <= 15, "det(column_stack([A, b])) != 0", abs(b @ A) > 0]
    text: |
      Factor $A = QR$, where $Q$ has orthonormal columns and $R$ is upper triangular.
      Then use that to minimise $\lVert Ax - b \rVert$.

      $$A = {{ A }}, \qquad b = {{ b }}$$
    parts:
      Q:
        ask: Find the $3 \times 2$ matrix $Q$.
        key: orthonormal(A)
        up_to: column_signs
        hide_size: false
        points: 2
        hints:
          - Apply Gram–Schmidt to the columns of $A$, and divide each result by its length.
          - The first column is ${{ f.row(Q.T[0]) }}$. Subtract from the second column of $A$ its projection onto that.
      R:
        ask: Find the $R$ that goes with your $Q$.
        key: Q.T @ A
        hints:
          - Multiply $A = QR$ by $Q^\top$ from the left.
          - As $Q^\top Q = I$, this gives $R = Q^\top A$. The entry below the diagonal must come out as $0$.
        solution: |
          Multiply $A = QR$ by $Q^\top$, and use $Q^\top Q = I$.

          {{ steps }}
      x:
        ask: Find the minimiser.
        key: solve(R, Q.T @ b)
        hints:
          - Put $A = QR$ into the normal equations, and cancel $R^\top$.
          - That leaves $Rx = Q^\top b$, which you can solve from the last row upwards.
        solution: |
          With $A = QR$, the normal equations read $R^\top R x = R^\top Q^\top b$, and $R^\top$ cancels.

          {{ steps }}
      d:
        ask: Find the smallest value $d$ of $\lVert Ax - b \rVert$.
        key: norm(A @ x - b)
        hints:
          - Find the residual $Ax - b$, and then its length.
          - As a check, Pythagoras gives $d^2 = \lVert b \rVert^2 - \lVert Q^\top b \rVert^2$.

  - id: complement
    title: An orthogonal complement
    type: question
    let:
      A: random_matrix(5, 3, rank=random_choice([1, 2, 2, 3, 3], steady=True))
    text: Let $S$ be the span of the columns of $A = {{ A }}$.
    parts:
      dimension:
        ask: Give the dimension of $S^\perp$, the vectors that are orthogonal to all of $S$.
        key: 5 - rank(A.T)
        points: 0.5
        hints:
          - The dimensions of $S$ and $S^\perp$ add up to that of the whole space.
          - The dimension of $S$ is the rank of $A$. The columns may be dependent.
        mistakes:
          rank_as_dimension:
            value: rank(A)
            say: This is the dimension of S. Its complement takes up the rest of the space.
        solution: |
          The dimensions of $S$ and $S^\perp$ add up to $5$, and that of $S$ is the rank.

          {{ steps }}
      basis:
        ask: Find a basis of $S^\perp$.
        key: null_space(A.T)
        up_to: span
        points: 2
        hints:
          - A vector is orthogonal to $S$ when it is orthogonal to each column of $A$.
          - So solve $A^\top z = 0$. Each free unknown gives one vector of the basis.
        mistakes:
          space_for_complement:
            value: column_space(A)
            say: These span S itself. You need the vectors that are orthogonal to them.
        solution: |
          A vector $z$ is orthogonal to every column when $A^\top z = 0$.

          {{ steps }}

  - id: split
    title: Splitting a vector
    type: question
    let:
      A: random_matrix(3, 2)
      b: random_vector(3, low=-6, high=6)
    require: ["det(column_stack([A, b])) != 0", b @ A != 0]
    text: >
      The columns of $A = {{ A }}$ span a plane. Write $b = {{ b }}$ as $p + r$, with $p$ in the plane
      and $r$ orthogonal to it.
    parts:
      z:
        ask: Find a nonzero $z$ that is orthogonal to the plane.
        key: null_space(A.T)[:, 0]
        up_to: scale
        hide_size: false
        hints:
          - It must be orthogonal to both columns.
          - Solve $A^\top z = 0$, with any nonzero value for the free unknown.
      r:
        ask: Find $r$.
        key: z @ b / (z @ z) * z
        hints:
          - The complement of a plane is a line, and a line is easy to project onto.
          - Project $b$ onto $z = {{ f.row(z) }}$.
        mistakes:
          projection_for_perpendicular:
            value: b - z @ b / (z @ z) * z
            say: This is p, the part in the plane. The other part is a multiple of z.
            credit: 0.25
      p:
        ask: Find $p$.
        key: b - r
        points: 0.5
        hints: ["The two parts add up to $b$. Check that your $p$ is orthogonal to $z$."]

  - id: four
    title: The four subspaces
    type: question
    let:
      A: random_matrix(3, 4, rank=random_choice([1, 2, 2, 2], steady=True))
    text: Find a basis of each of the four subspaces of $A = {{ A }}$.
    parts:
      columns:
        ask: The column space.
        key: column_space(A)
        up_to: span
        hints:
          - Reduce the rows to see which columns get a pivot.
          - Take those columns from $A$ itself. Row operations change the column space.
        mistakes:
          echelon_columns:
            value: column_space(rref(A))
            say: These are columns of the echelon form. It shows which columns to take, but take them from A.
      rows:
        ask: The row space.
        key: rref(A)[:rank(A)].T
        up_to: span
        hints:
          - Row operations do not change the row space.
          - So the nonzero rows of the echelon form are a basis of it.
        solution: >
          Row operations keep the row space, so the nonzero rows of that echelon form are a basis:
          {% for row in rows.T %}${{ f.row(row) }}${{ "" if loop.last else " and " }}{% endfor %}.
      kernel:
        ask: The null space.
        key: null_space(A)
        up_to: span
        hints:
          - Solve $Ax = 0$ from the echelon form. Each free unknown gives one vector.
          - Check that each of your vectors is orthogonal to every row.
      left:
        ask: The left null space, which is the null space of $A^\top$.
        key: null_space(A.T)
        up_to: span
        hints:
          - These vectors are the combinations of the rows that give zero.
          - Reduce $A^\top$. The dimensions of this space and of the column space add up to $3$.

  - id: facts
    title: Orthonormal columns
    type: choice
    given:
      question: A matrix $Q$ has orthonormal columns, and more rows than columns. Which of these must hold?
      options:
        - $Q^\top Q = I$.
        - $\lVert Qx \rVert = \lVert x \rVert$ for every $x$.
        - $Q^\top b$ minimises $\lVert Qx - b \rVert$.
        - $Q Q^\top = I$.
        - The rows of $Q$ are orthonormal too.
        - $\lVert Q^\top b \rVert = \lVert b \rVert$ for every $b$.
      answer: [a, b, c]
      hints:
        - Try each on the $2 \times 1$ matrix whose column is $(1, 0)$.
      feedback:
        d: That product projects onto the span of the columns, which is not the whole space.
        e: There are more rows than each has entries, so they cannot even be independent.
        f: A vector that is orthogonal to the columns is sent to zero.
      explanation: >
        The entries of $Q^\top Q$ are the inner products of the columns, so it is $I$. Then
        $\lVert Qx \rVert^2 = x^\top Q^\top Q x = \lVert x \rVert^2$, and the normal equations read $x = Q^\top b$.
