# The lectures' proofs, marked by a person: least squares, projections, definiteness, spans.
title: Proofs
problems:
  - id: orthogonal
    type: written
    title: The residual is orthogonal to the columns
    text: |
      Let ${{ n.hat }}$ solve the normal equations
      ${{ n.A }}^\top {{ n.A }} {{ n.hat }} = {{ n.A }}^\top {{ n.b }}$, and let $r = {{ n.residual_tex }}$.
      Prove that $r$ is orthogonal to every vector in the span of the columns of ${{ n.A }}$.
    rubric:
      Shows from the normal equations that the transpose sends the residual to 0: 2
      Writes any vector of the span as the matrix times a vector: 1
      Concludes that the inner product is 0: 1
    hints:
      - Multiply the residual by ${{ n.A }}^\top$.
      - Every vector in the span is ${{ n.A }}z$ for some $z$.
    solution: |
      The normal equations say that ${{ n.A }}^\top ({{ n.residual_tex }}) = 0$, that is, ${{ n.A }}^\top r = 0$.
      A vector in the span of the columns is ${{ n.A }}z$ for some $z$, and

      $$({{ n.A }}z)^\top r = z^\top ({{ n.A }}^\top r) = 0.$$

  - id: minimiser
    type: written
    title: The normal equations give the minimiser
    text: |
      Let ${{ n.hat }}$ solve ${{ n.A }}^\top {{ n.A }} {{ n.hat }} = {{ n.A }}^\top {{ n.b }}$. Prove that
      $\lVert {{ n.A }}{{ n.x }} - {{ n.b }} \rVert^2 \geq \lVert {{ n.A }}{{ n.hat }} - {{ n.b }} \rVert^2$ for every ${{ n.x }}$.
      When does equality hold?
    rubric:
      Splits the error into the smallest one and a change of fit: 1
      Shows that the cross term is 0, by the normal equations: 2
      Concludes the inequality: 1
      Says when equality holds: 1
    hints:
      - Write ${{ n.x }} = {{ n.hat }} + d$, and expand the square.
      - The cross term holds ${{ n.A }}^\top ({{ n.A }}{{ n.hat }} - {{ n.b }})$.
    solution: |
      Write ${{ n.x }} = {{ n.hat }} + d$ and $e = {{ n.A }}{{ n.hat }} - {{ n.b }}$. Then

      $$\lVert {{ n.A }}{{ n.x }} - {{ n.b }} \rVert^2 = \lVert e + {{ n.A }}d \rVert^2 = \lVert e \rVert^2 + 2 d^\top {{ n.A }}^\top e + \lVert {{ n.A }}d \rVert^2.$$

      The normal equations say that ${{ n.A }}^\top e = 0$, so the middle term vanishes, and the last is never negative.
      Equality holds just when ${{ n.A }}d = 0$. If the columns are independent, that means ${{ n.x }} = {{ n.hat }}$.

  - id: projector
    type: written
    title: Projecting twice changes nothing
    text: |
      The columns of ${{ n.A }}$ are independent, and $P = {{ n.A }}({{ n.A }}^\top {{ n.A }})^{-1} {{ n.A }}^\top$.
      Prove that $P^2 = P$ and that $P^\top = P$.
    rubric:
      Multiplies out the square, and cancels the Gram matrix with its inverse: 2
      Transposes the product in reverse order: 1
      Uses that the Gram matrix, and so its inverse, is symmetric: 1
    hints:
      - Write out $PP$, and look at the factors in the middle.
      - The transpose of a product is the product of the transposes, in reverse order.
    solution: |
      Let $G = {{ n.A }}^\top {{ n.A }}$. Then

      $$P^2 = {{ n.A }} G^{-1} ({{ n.A }}^\top {{ n.A }}) G^{-1} {{ n.A }}^\top = {{ n.A }} G^{-1} {{ n.A }}^\top = P.$$

      Since $G^\top = G$, also $(G^{-1})^\top = (G^\top)^{-1} = G^{-1}$, and so
      $P^\top = {{ n.A }} (G^{-1})^\top {{ n.A }}^\top = P$.

  - id: gram
    type: written
    title: A Gram matrix is positive semidefinite
    text: |
      Prove that ${{ n.A }}^\top {{ n.A }}$ is symmetric and positive semidefinite for every matrix ${{ n.A }}$,
      and positive definite exactly when the columns of ${{ n.A }}$ are independent.
    rubric:
      Shows that it is symmetric: 1
      Writes the quadratic form as a squared norm: 2
      Shows both directions of the last claim: 2
    hints:
      - Group $z^\top {{ n.A }}^\top {{ n.A }} z$ into an inner product of two vectors.
      - A norm is zero only for the zero vector.
    solution: |
      It is symmetric, as $({{ n.A }}^\top {{ n.A }})^\top = {{ n.A }}^\top {{ n.A }}$. For every $z$,

      $$z^\top {{ n.A }}^\top {{ n.A }} z = ({{ n.A }}z)^\top ({{ n.A }}z) = \lVert {{ n.A }}z \rVert^2 \geq 0,$$

      with equality just when ${{ n.A }}z = 0$. So the form is positive for every $z \neq 0$ exactly when
      ${{ n.A }}z = 0$ forces $z = 0$, which is what it means for the columns to be independent.

  - id: sums
    type: written
    title: Sums of definite matrices
    text: |
      $P$ is positive definite, and $Q$, of the same size, is positive semidefinite. Prove that $P + Q$ is
      positive definite. Show by an example that $P - Q$ need not be.
    rubric:
      Notes that the sum is symmetric: 1
      Splits the quadratic form, and bounds each term for a nonzero vector: 2
      Gives a valid example: 1
    hints:
      - Take any $z \neq 0$, and expand $z^\top (P + Q) z$.
      - Multiples of the identity are enough for the example.
    solution: |
      The sum is symmetric, as $(P + Q)^\top = P^\top + Q^\top = P + Q$. For $z \neq 0$,

      $$z^\top (P + Q) z = z^\top P z + z^\top Q z > 0,$$

      since the first term is positive and the second is not negative.
      With $P = I$ and $Q = 2I$, the difference is $-I$, which is negative definite.

  - id: span
    type: written
    title: A span is a subspace
    text: |
      Let $v_1, \dots, v_k$ lie in $\mathbb{R}^n$, and let $S$ be the set of all their linear combinations.
      Prove that $S$ is a subspace of $\mathbb{R}^n$.
    rubric:
      Shows that the set holds 0: 1
      Shows that it is closed under addition: 1.5
      Shows that it is closed under scaling: 1.5
    hints:
      - A subspace holds $0$, and is closed under addition and under scaling.
      - Give each of two members its own coefficients.
    solution: |
      With every coefficient $0$, the combination is $0$, so $0 \in S$.
      Let $u = a_1 v_1 + \dots + a_k v_k$ and $w = b_1 v_1 + \dots + b_k v_k$ lie in $S$, and let $c$ be a number. Then

      $$u + w = (a_1 + b_1) v_1 + \dots + (a_k + b_k) v_k, \qquad cu = (c a_1) v_1 + \dots + (c a_k) v_k.$$

      Both are linear combinations of $v_1, \dots, v_k$, so both lie in $S$.
