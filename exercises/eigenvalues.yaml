# Eigenvalues of symmetric matrices, definiteness from them, singular values and the best rank-one fit.
title: Eigenvalues and singular values
problems:
  - id: pair
    title: Eigenvalues and an eigenvector
    type: question
    let:
      smallest: random_integer(-6, 6)
      S: random_symmetric([smallest, smallest + random_choice([4, 5, 5, 6, 10, 10, 10, 13, 15])])
    require: [abs(S) <= 12]
    text: Let $S = {{ S }}$.
    parts:
      lam:
        ask: Find the eigenvalues of $S$, in any order.
        key: eigenvalues(S)
        up_to: order
        hints: &characteristic
          - They are the numbers $\lambda$ for which $\lambda I - S$ is singular, so set its determinant to zero.
          - As a check, they add up to the sum of the diagonal, and their product is $\det S$.
      v:
        ask: Find an eigenvector for the larger eigenvalue.
        key: null_space(S - max(eigenvalues(S)) * eye(2))[:, 0]
        up_to: scale
        hide_size: false
        hints:
          - Solve $(S - \lambda I) v = 0$ for a nonzero $v$. The two equations say the same.
          - Here $\lambda = {{ lam[1] }}$.
        mistakes:
          other_eigenvector:
            value: eigenvectors(S)[:, 0]
            say: This belongs to the smaller eigenvalue. The one for the larger is orthogonal to it.
            credit: 0.25
        solution: >
          Subtract ${{ lam[1] }}$ from the diagonal. The first row of $(S - \lambda I) v = 0$ reads
          ${{ f.linear([S[0, 0] - lam[1], S[0, 1]], ["v_1", "v_2"]) }} = 0$, and the second is a multiple of it.
          So $v = {{ f.row(v) }}$, or any nonzero multiple.

  - id: rebuild
    title: A matrix from its eigenvectors
    type: question
    let:
      v: random_vector(2, low=-3, high=3)
      lam1: random_integer(-5, 9)
      lam2: lam1 + random_choice([-1, 1]) * (v @ v)
    require: [abs(v) > 0, v @ v <= 13, lam1 * lam2 != 0, abs(lam2) <= 12]
    text: >
      A symmetric $2 \times 2$ matrix $S$ has the eigenvalues $\lambda_1 = {{ lam1 }}$ and $\lambda_2 = {{ lam2 }}$.
      An eigenvector for $\lambda_1$ is $v = {{ f.row(v) }}$.
    parts:
      u:
        ask: Give an eigenvector $u$ for $\lambda_2$.
        key: "[-v[1], v[0]]"
        up_to: scale
        points: 0.5
        hints: [Eigenvectors of a symmetric matrix for different eigenvalues are orthogonal.]
        solution: >
          Eigenvectors of a symmetric matrix for different eigenvalues are orthogonal.
          In the plane that leaves one direction, $u = {{ f.row(u) }}$.
      S:
        ask: Find $S$.
        key: lam1 * outer(v, v) / (v @ v) + lam2 * outer(u, u) / (u @ u)
        points: 2
        hints:
          - Split a vector into its projections onto $v$ and $u$. What does $S$ do to each?
          - So $S$ is $\lambda_1$ times the matrix that projects onto $v$, plus $\lambda_2$ times the one for $u$.
        mistakes:
          eigenvalues_swapped:
            value: lam2 * projector(v) + lam1 * projector(u)
            say: Each eigenvalue is paired with the other's eigenvector. Check by multiplying your matrix by v.
            credit: 0.5
          not_normalised:
            value: lam1 * outer(v, v) + lam2 * outer(u, u)
            say: The sum of λvvᵀ needs eigenvectors of length 1. Divide each term by vᵀv.
            credit: 0.25
        solution: |
          $S$ scales the projection of any vector onto $v$ by $\lambda_1$, and its projection onto $u$ by $\lambda_2$.

          {{ steps }}

  - id: signs
    title: Definiteness from eigenvalues
    type: question
    let:
      pattern: random_choice([[1, 1, 1], [0, 1, 1], [-1, -1, -1], [0, -1, -1], [-1, 1, 1]], steady=True)
      S: random_symmetric(pattern * random_vector(3, low=1, high=7))
    # A diagonal of one sign does not give the class away.
    require: [denominator(S) == 1, "diag(S) > 0 or diag(S) < 0"]
    text: Let $S = {{ S }}$. Its eigenvalues are whole numbers.
    parts:
      lam:
        ask: Find the three eigenvalues, in any order. List a repeated one as often as it occurs.
        key: eigenvalues(S)
        up_to: order
        points: 2
        hints: *characteristic
      kind:
        ask: Classify $S$.
        key: definiteness(S)
        points: 0.5
        hints:
          - At a unit eigenvector, $x^\top S x$ is the eigenvalue.
          - So the signs of the eigenvalues decide. Mind any that is zero.
        mistakes:
          judged_by_diagonal:
            value: definiteness(diag(diag(S)))
            say: The signs on the diagonal do not settle the class. Those of the eigenvalues do.
      largest:
        ask: Give the largest value of $x^\top S x$ over the vectors $x$ of length $2$.
        key: 4 * max(lam)
        points: 0.5
        hints:
          - Over unit vectors, the largest value is reached at an eigenvector.
          - Doubling $x$ multiplies $x^\top S x$ by $4$.
        solution: >
          In a basis of unit eigenvectors the form is $\lambda_1 c_1^2 + \lambda_2 c_2^2 + \lambda_3 c_3^2$, and here
          $c_1^2 + c_2^2 + c_3^2 = 4$. It is largest with all of that on the largest eigenvalue, which gives
          $4 \cdot {{ f.paren(lam[2]) }} = {{ largest }}$.

  - id: shift
    title: Shifting the eigenvalues
    type: question
    let:
      S: random_symmetric([random_integer(-9, -2), random_integer(1, 9)])
      k: random_integer(2, 6)
    require: [denominator(S) == 1, trace(S) != 0]
    text: Let $S = {{ S }}$.
    parts:
      lam:
        ask: Find the eigenvalues of $S$, in any order.
        key: eigenvalues(S)
        up_to: order
        hints: *characteristic
      t:
        ask: Find the smallest $t$ for which $S + tI$ is positive semidefinite.
        key: -min(lam)
        points: 0.5
        hints:
          - If $Sv = \lambda v$, what is $(S + tI) v$?
          - Every eigenvalue moves up by $t$, and none may stay below zero.
        solution: >
          Adding $tI$ keeps the eigenvectors and adds $t$ to each eigenvalue.
          The smaller, ${{ lam[0] }}$, reaches zero at $t = {{ t }}$.
      mu:
        ask: Find the eigenvalues of $S^2 - {{ k }} I$, in any order.
        key: lam**2 - k
        up_to: order
        hints:
          - You need not square the matrix. Apply $S$ twice to an eigenvector.
          - Each eigenvalue $\lambda$ becomes $\lambda^2 - {{ k }}$.
        solution: >
          If $Sv = \lambda v$, then $(S^2 - {{ k }} I) v = (\lambda^2 - {{ k }}) v$. This gives
          ${{ f.paren(lam[0]) }}^2 - {{ k }} = {{ mu[0] }}$ and ${{ lam[1] }}^2 - {{ k }} = {{ mu[1] }}$.

  - id: singular
    title: Singular values
    type: question
    let:
      A: random_matrix(3, 2, low=-4, high=4)
    require: &whole_eigenvalues
      - A[:, 0] @ A[:, 1] != 0
      - norm(A[:, 0]) != norm(A[:, 1])
      - eigenvalues(A.T @ A) % 1 == 0
    text: Let $A = {{ A }}$.
    parts:
      sigma:
        ask: Find the singular values of $A$, in any order.
        key: singular_values(A)
        up_to: order
        points: 1.5
        hints:
          - They come from the eigenvalues of $A^\top A$.
          - For a unit eigenvector, $\lVert Av \rVert^2 = v^\top A^\top A v = \lambda$. A singular value is $\lVert Av \rVert$.
        mistakes:
          square_for_norm:
            value: eigenvalues(A.T @ A)
            say: These are the eigenvalues of AᵀA. The singular values are their square roots.
            credit: 0.5
      v:
        ask: Find a unit vector $v$ for which $\lVert Av \rVert$ is largest.
        key: orthonormal(eigenvectors(A.T @ A)[:, 1])[:, 0]
        up_to: sign
        hide_size: false
        hints:
          - $\lVert Av \rVert^2 = v^\top A^\top A v$ is largest at an eigenvector of $A^\top A$.
          - Take one for the larger eigenvalue, and divide it by its length.
        mistakes:
          other_eigenvector:
            value: orthonormal(eigenvectors(A.T @ A)[:, 0])[:, 0]
            say: This is the direction that A stretches least.
            credit: 0.25
        solution: |
          $\lVert Av \rVert^2 = v^\top A^\top A v$ is largest at an eigenvector for the larger eigenvalue of $A^\top A$.

          {{ steps }}
      u:
        ask: Find the unit vector $u$ with $Av = \sigma_1 u$, for your $v$ and the largest singular value $\sigma_1$.
        key: A @ v / norm(A @ v)
        points: 0.5
        hints: ["Multiply $A$ by your $v$. The length of the result is $\\sigma_1$."]

  - id: nearest
    title: The best rank-one fit
    type: question
    let:
      A: random_matrix(3, 2, low=-4, high=4)
    require: *whole_eigenvalues
    text: >
      Let $A = {{ A }}$. Among the matrices of rank $1$, let $B$ be the nearest to $A$: the one with the smallest
      sum of squared differences, $\lVert A - B \rVert_F^2$.
    parts:
      v:
        ask: Find a nonzero $v$ of which the rows of $B$ are multiples.
        key: eigenvectors(A.T @ A)[:, 1]
        up_to: scale
        hints:
          - This is the direction in which the rows of $A$ reach furthest, its first right singular vector.
          - It is an eigenvector of $A^\top A$ for the larger eigenvalue.
        mistakes:
          other_eigenvector:
            value: eigenvectors(A.T @ A)[:, 0]
            say: This belongs to the smaller singular value, which is the part that the fit drops.
            credit: 0.25
        solution: |
          The rows of $B$ lie along the eigenvector of $A^\top A$ with the larger eigenvalue.

          {{ steps }}
      B:
        ask: Find $B$.
        key: outer(A @ v, v) / (v @ v)
        points: 1.5
        hints:
          - Each row of $B$ is the multiple of $v$ that is nearest to that row of $A$.
          - So project each row of $A$ onto $v = {{ f.row(v) }}$.
        solution: |
          Project each row of $A$ onto $v$.

          {{ steps }}
      error:
        ask: Find $\lVert A - B \rVert_F^2$.
        key: norm(A - B)**2
        points: 0.5
        hints:
          - Add the squares of all entries of $A - B$.
          - As a check, it is the square of the singular value that was dropped.
        solution: |
          {{ steps }}

          This is the smaller eigenvalue of $A^\top A$, the square of the singular value that was dropped.

  - id: facts
    title: What symmetry gives
    type: choice
    given:
      question: Which of these hold for every real symmetric matrix $S$?
      options:
        - Its eigenvalues are real.
        - It has an orthonormal basis of eigenvectors.
        - Its singular values are the absolute values of its eigenvalues.
        - Its eigenvalues are all different.
        - Its eigenvalues are its diagonal entries.
        - Its eigenvalues are positive if all its entries are.
      answer: [a, b, c]
      hints:
        - Try $I$, and the matrix with rows $(1, 2)$ and $(2, 1)$.
      feedback:
        d: The identity is symmetric, and all its eigenvalues are $1$.
        e: With rows $(1, 2)$ and $(2, 1)$, the eigenvalues are $3$ and $-1$. Only the sums agree.
        f: With rows $(1, 2)$ and $(2, 1)$, the vector $(1, -1)$ has the eigenvalue $-1$.
      explanation: >
        The spectral theorem gives $S = Q \Lambda Q^\top$, with $Q$ orthogonal and $\Lambda$ real and diagonal.
        Then $S^\top S = Q \Lambda^2 Q^\top$, so each singular value is $\sqrt{\lambda^2} = |\lambda|$.
