# Derivations: gradients, the normal equations, the pseudo-inverse and projections, as formulas.
title: Derivations
instructions: >
  Vectors are columns, and so are gradients. Type a formula as you would write it, such as
  `2 M^T (M v - u)`, `(M^T M)^-1` or `norm(v)^2`. Any equal formula passes.
problems:
  - id: first
    title: First gradients
    type: question
    let:
      k: random_integer(3, 9)
      d: random_integer(1, 9)
      p: random_integer(3, 9)
      q: random_integer(3, 9)
    text: Here $c$ is a fixed vector of the same length as ${{ n.x }}$. Give each gradient in ${{ n.x }}$.
    parts:
      linear:
        ask: $f({{ n.x }}) = {{ k }}\, c^\top {{ n.x }} + {{ d }}$
        formula: k * c
        symbols: &c_and_x {c: [n], x: [n]}
        hints:
          - Write $c^\top {{ n.x }}$ as the sum $c_1 {{ n.x }}_1 + \dots + c_n {{ n.x }}_n$.
          - Entry $i$ of the gradient is the derivative in ${{ n.x }}_i$, and only one term holds ${{ n.x }}_i$.
        mistakes:
          variable_for_coefficient:
            value: k * x
            say: The derivative of a linear function is its coefficient, and does not depend on {{ n.x }}.
          constant_kept:
            value: k * c + d
            say: A constant does not change with {{ n.x }}, so it adds nothing to the gradient.
        solution: |
          Only the term ${{ k }} c_i {{ n.x }}_i$ holds ${{ n.x }}_i$, so entry $i$ of the gradient is ${{ k }} c_i$.
          {{ steps }}
      square:
        ask: $g({{ n.x }}) = {{ p }} \lVert {{ n.x }} \rVert^2$
        formula: 2 * p * x
        symbols: *c_and_x
        hints:
          - $\lVert {{ n.x }} \rVert^2 = {{ n.x }}_1^2 + \dots + {{ n.x }}_n^2$.
          - Differentiate that sum in ${{ n.x }}_i$, and stack the results.
        mistakes:
          factor_two_missing:
            value: p * x
            say: The derivative of a square brings a factor of 2.
          norm_for_vector:
            value: 2 * p * norm(x)
            say: This treats the length as the variable. A gradient has an entry for each entry of {{ n.x }}.
        solution: |
          Only the term ${{ p }} {{ n.x }}_i^2$ holds ${{ n.x }}_i$, and its derivative is ${{ 2 * p }} {{ n.x }}_i$.
          {{ steps }}
      distance:
        ask: $h({{ n.x }}) = \lVert {{ q }} {{ n.x }} - c \rVert^2$
        formula: 2 * q**2 * x - 2 * q * c
        symbols: *c_and_x
        hints:
          - A squared length is the inner product of a vector with itself. Multiply it out.
          - $h = {{ q * q }} \lVert {{ n.x }} \rVert^2 - {{ 2 * q }}\, c^\top {{ n.x }} + \lVert c \rVert^2$. Take the terms one at a time.
        mistakes:
          inner_derivative_left_out:
            value: 2 * (q * x - c)
            say: The chain rule also multiplies by the derivative of what is inside the norm.
            credit: 0.25
        solution: |
          Multiply out: $h = {{ q * q }} \lVert {{ n.x }} \rVert^2 - {{ 2 * q }}\, c^\top {{ n.x }} + \lVert c \rVert^2$.
          The gradients of $\lVert {{ n.x }} \rVert^2$ and $c^\top {{ n.x }}$ are $2 {{ n.x }}$ and $c$, and the last term is constant.
          {{ steps }}

  - id: quadratic
    title: The gradient of a quadratic form
    type: question
    let:
      p: random_integer(3, 9)
      q: random_integer(2, 7)
      k: random_choice([3, 5, 7, 9, 11, 13])
    require: [k != q]
    text: Here $Q$ is a square matrix and $c$ is a vector.
    parts:
      general:
        ask: Give the gradient of ${{ p }}\, {{ n.x }}^\top Q {{ n.x }}$, where $Q$ need not be symmetric.
        formula: p * (Q + Q.T) @ x
        symbols: {Q: [n, n], x: [n]}
        hints:
          - Put ${{ n.x }} + h$ for ${{ n.x }}$, multiply out, and keep the terms that are linear in $h$.
          - Those are $h^\top Q {{ n.x }}$ and ${{ n.x }}^\top Q h$. The second is a number, so it equals its transpose.
        mistakes:
          symmetry_assumed:
            value: 2 * p * Q @ x
            say: This holds only for a symmetric Q. In general the two cross terms differ.
            credit: 0.5
        solution: |
          A step $h$ changes ${{ n.x }}^\top Q {{ n.x }}$ by
          $h^\top Q {{ n.x }} + {{ n.x }}^\top Q h + h^\top Q h$.
          The middle term is a number, so it equals its transpose $h^\top Q^\top {{ n.x }}$.
          The part that is linear in $h$ is then $h^\top (Q + Q^\top) {{ n.x }}$, and the gradient is what multiplies $h^\top$.
          {{ steps }}
      symmetric:
        ask: Give the gradient of $f({{ n.x }}) = {{ q }}\, {{ n.x }}^\top Q {{ n.x }} - {{ k }}\, c^\top {{ n.x }}$ for a symmetric $Q$.
        formula: 2 * q * Q @ x - k * c
        symbols: {Q: {shape: [n, n], is: symmetric}, c: [n], x: [n]}
        hints:
          - Take the two terms one at a time.
          - When $Q^\top = Q$, the gradient of ${{ n.x }}^\top Q {{ n.x }}$ is $2 Q {{ n.x }}$.
        mistakes:
          factor_two_missing:
            value: q * Q @ x - k * c
            say: The form holds {{ n.x }} twice, so its gradient has a factor of 2.
        solution: |
          Now $Q + Q^\top = 2Q$, and the gradient of $c^\top {{ n.x }}$ is $c$.
          {{ steps }}
      minimiser:
        ask: Give the ${{ n.x }}$ that minimises $f$ when $Q$ is positive definite.
        formula: k / (2 * q) * solve(Q, c)
        symbols: {Q: {shape: [n, n], is: positive_definite}, c: [n]}
        hints:
          - At the minimum the gradient is zero.
          - Solve ${{ 2 * q }}\, Q {{ n.x }} = {{ k }} c$. A positive definite matrix has an inverse.
        mistakes:
          factor_two_missing:
            value: k / q * solve(Q, c)
            say: The gradient of the form has a factor of 2, which ends up below.
        solution: |
          The gradient is zero where ${{ 2 * q }}\, Q {{ n.x }} = {{ k }} c$. As $Q$ is positive definite,
          it has an inverse, and $f$ curves upwards in every direction, so this point is the minimum.
          {{ steps }}

  - id: objective
    title: The gradient of the squared error
    type: question
    let:
      k: random_integer(3, 9)
      A: random_matrix(3, 2)
      b: random_vector(3)
      x: random_vector(2, low=-2, high=2)
    text: Let $f({{ n.x }}) = {{ k }} \lVert {{ n.A }}{{ n.x }} - {{ n.b }} \rVert^2$.
    parts:
      gradient:
        ask: Give the gradient of $f$, for any ${{ n.A }}$, ${{ n.x }}$ and ${{ n.b }}$.
        formula: 2 * k * A.T @ (A @ x - b)
        symbols: {A: [m, n], x: [n], b: [m]}
        hints:
          - Multiply out $({{ n.A }}{{ n.x }} - {{ n.b }})^\top ({{ n.A }}{{ n.x }} - {{ n.b }})$. The two cross terms are equal.
          - You get a quadratic form with the symmetric matrix ${{ n.A }}^\top {{ n.A }}$, a linear term and a constant.
        mistakes:
          factor_two_missing:
            value: k * A.T @ (A @ x - b)
            say: The derivative of a square brings a factor of 2.
        solution: |
          Multiply out. The two cross terms are the same number, so

          $$\lVert {{ n.A }}{{ n.x }} - {{ n.b }} \rVert^2 = {{ n.x }}^\top {{ n.A }}^\top {{ n.A }} {{ n.x }} - 2 ({{ n.A }}^\top {{ n.b }})^\top {{ n.x }} + {{ n.b }}^\top {{ n.b }}.$$

          As ${{ n.A }}^\top {{ n.A }}$ is symmetric, these terms have the gradients
          $2 {{ n.A }}^\top {{ n.A }} {{ n.x }}$, $-2 {{ n.A }}^\top {{ n.b }}$ and $0$.
          {{ steps }}
      hessian:
        ask: Give the Hessian of $f$, the matrix of its second derivatives.
        formula: 2 * k * A.T @ A
        symbols: {A: [m, n], x: [n], b: [m]}
        hints:
          - The gradient is a matrix times ${{ n.x }}$, plus a constant. The Hessian is that matrix.
        mistakes:
          factor_two_missing:
            value: k * A.T @ A
            say: This is the matrix of the quadratic form. The Hessian is twice that.
        solution: |
          The Hessian is the matrix that multiplies ${{ n.x }}$ in the gradient.
          {{ steps }}
      g:
        ask: Evaluate the gradient for ${{ n.A }} = {{ A }}$, ${{ n.b }} = {{ b }}$ and ${{ n.x }} = {{ x }}$.
        key: 2 * k * A.T @ (A @ x - b)
        hints:
          - Work from the inside out. Find ${{ n.A }}{{ n.x }} - {{ n.b }}$ first.
          - Then take its inner product with each column of ${{ n.A }}$, and multiply by ${{ 2 * k }}$.

  - id: normal
    title: The normal equations
    type: question
    let:
      p: random_integer(2, 7)
      q: random_integer(2, 7)
      A: random_matrix(3, 2)
      b: random_vector(3)
    require: [denominator(p / q) > 1, denominator(q / p) > 1]
    text: The columns of ${{ n.A }}$ are independent.
    parts:
      minimiser:
        ask: Give the ${{ n.x }}$ that minimises $\lVert {{ n.A }}{{ n.x }} - {{ n.b }} \rVert^2$.
        formula: solve(A.T @ A, A.T @ b)
        symbols: &tall {A: {shape: [m, n], is: independent_columns}, b: [m]}
        points: 0.5
        hints:
          - Set the gradient $2 {{ n.A }}^\top ({{ n.A }}{{ n.x }} - {{ n.b }})$ to zero.
          - ${{ n.A }}$ is not square, so it has no inverse, but ${{ n.A }}^\top {{ n.A }}$ has one.
        solution: |
          The gradient $2 {{ n.A }}^\top ({{ n.A }}{{ n.x }} - {{ n.b }})$ is zero where the normal equations
          ${{ n.A }}^\top {{ n.A }} {{ n.x }} = {{ n.A }}^\top {{ n.b }}$ hold. With independent columns, ${{ n.A }}^\top {{ n.A }}$ has an inverse.
          {{ steps }}
      scaled:
        ask: Give the ${{ n.x }}$ that minimises $\lVert {{ p }} {{ n.A }}{{ n.x }} + {{ q }} {{ n.b }} \rVert^2$.
        formula: -q / p * solve(A.T @ A, A.T @ b)
        symbols: *tall
        hints:
          - This is least squares with the matrix ${{ p }} {{ n.A }}$ and the target $-{{ q }} {{ n.b }}$.
          - Its normal equations are ${{ p * p }} {{ n.A }}^\top {{ n.A }} {{ n.x }} = -{{ p * q }} {{ n.A }}^\top {{ n.b }}$.
        mistakes:
          target_sign:
            value: q / p * solve(A.T @ A, A.T @ b)
            say: The target is what is subtracted, so a plus sign makes it negative.
            credit: 0.5
          scale_counted_once:
            value: -q * solve(A.T @ A, A.T @ b)
            say: The matrix stands twice on the left of the normal equations, and so does its factor.
        solution: |
          The matrix is ${{ p }} {{ n.A }}$ and the target is $-{{ q }} {{ n.b }}$, so the normal equations are
          ${{ p * p }} {{ n.A }}^\top {{ n.A }} {{ n.x }} = -{{ p * q }} {{ n.A }}^\top {{ n.b }}$.
          {{ steps }}
      x_hat:
        ask: Evaluate the minimiser of (a) for ${{ n.A }} = {{ A }}$ and ${{ n.b }} = {{ b }}$.
        key: lstsq(A, b)
        hints:
          - Form ${{ n.A }}^\top {{ n.A }}$ and ${{ n.A }}^\top {{ n.b }}$, and solve the $2 \times 2$ system.
          - Check that ${{ n.A }}{{ n.hat }} - {{ n.b }}$ is orthogonal to both columns.

  - id: inverse
    title: Two pseudo-inverses
    type: question
    let:
      p: random_integer(2, 9)
      q: random_integer(2, 9)
      A: random_matrix(3, 2)
    text: >
      The pseudo-inverse $M^\dagger$ is the matrix for which $M^\dagger {{ n.b }}$ is the shortest minimiser of
      $\lVert M {{ n.x }} - {{ n.b }} \rVert$. Write each with transposes and ordinary inverses.
    parts:
      tall:
        ask: Give $({{ p }} {{ n.A }})^\dagger$ when the columns of ${{ n.A }}$ are independent.
        formula: 1 / p * inv(A.T @ A) @ A.T
        symbols: {A: {shape: [m, n], is: independent_columns}}
        without: [pinv]
        hints:
          - Solve the normal equations for the matrix ${{ p }} {{ n.A }}$, and see what multiplies ${{ n.b }}$.
          - As a check, your matrix times ${{ p }} {{ n.A }}$ must be $I$.
        mistakes:
          scale_not_inverted:
            value: p * inv(A.T @ A) @ A.T
            say: A larger matrix has a smaller pseudo-inverse, as with ordinary inverses.
            credit: 0.25
        solution: |
          The normal equations ${{ p * p }} {{ n.A }}^\top {{ n.A }} {{ n.x }} = {{ p }} {{ n.A }}^\top {{ n.b }}$ have one solution,
          and the pseudo-inverse is what multiplies ${{ n.b }}$ in it.
          {{ steps }}
      wide:
        ask: Give $({{ q }} B)^\dagger$ when the rows of $B$ are independent.
        formula: 1 / q * B.T @ inv(B @ B.T)
        symbols: {B: [m, n]}
        without: [pinv]
        hints:
          - Now there are many exact solutions. The shortest has no part in the null space, so it is $B^\top z$ for some $z$.
          - Put ${{ n.x }} = B^\top z$ into ${{ q }} B {{ n.x }} = {{ n.b }}$, and solve for $z$.
        mistakes:
          scale_not_inverted:
            value: q * B.T @ inv(B @ B.T)
            say: A larger matrix has a smaller pseudo-inverse, as with ordinary inverses.
            credit: 0.25
        solution: |
          A part in the null space only adds length, so the shortest solution is a combination of the rows: ${{ n.x }} = B^\top z$.
          Then ${{ q }} B B^\top z = {{ n.b }}$, and $B B^\top$ has an inverse because the rows are independent.
          {{ steps }}
      C:
        ask: Compute $C = {{ n.A }}^\dagger$ for ${{ n.A }} = {{ A }}$.
        key: pinv(A)
        hints:
          - The columns are independent. Start with ${{ n.A }}^\top {{ n.A }}$ and its inverse.
          - Check that $C {{ n.A }} = I$.

  - id: line
    title: Projection onto a line
    type: question
    let:
      k: random_integer(2, 9)
      a: random_vector(3, low=-3, high=3)
      b: random_vector(3)
    text: The vector ${{ n.a }}$ is not zero.
    parts:
      step:
        ask: Give the number $t$ that minimises $\lVert {{ n.b }} + {{ k }}\, t {{ n.a }} \rVert$.
        formula: -(a @ b) / (k * (a @ a))
        symbols: {a: [n], b: [n]}
        hints:
          - Minimise the square, which is a parabola in $t$.
          - It is $\lVert {{ n.b }} \rVert^2 + {{ 2 * k }}\, t\, {{ n.a }}^\top {{ n.b }} + {{ k * k }}\, t^2 {{ n.a }}^\top {{ n.a }}$. Set its derivative to zero.
        solution: |
          The square is $\lVert {{ n.b }} \rVert^2 + {{ 2 * k }}\, t\, {{ n.a }}^\top {{ n.b }} + {{ k * k }}\, t^2 {{ n.a }}^\top {{ n.a }}$,
          a parabola that is lowest where ${{ 2 * k }}\, {{ n.a }}^\top {{ n.b }} + {{ 2 * k * k }}\, t\, {{ n.a }}^\top {{ n.a }} = 0$.
          {{ steps }}
      matrix:
        ask: Give the matrix that projects onto the line through ${{ n.a }}$.
        formula: outer(a, a) / (a @ a)
        symbols: {a: [n]}
        points: 0.5
        hints:
          - The projection of ${{ n.b }}$ is the multiple $t {{ n.a }}$ for which ${{ n.b }} - t {{ n.a }}$ is orthogonal to ${{ n.a }}$.
          - Find $t$, write it to the right of ${{ n.a }}$, and see what multiplies ${{ n.b }}$.
        solution: |
          The error ${{ n.b }} - t {{ n.a }}$ is orthogonal to ${{ n.a }}$ when $t = {{ n.a }}^\top {{ n.b }} / {{ n.a }}^\top {{ n.a }}$.
          Write the projection as ${{ n.a }} t$, and the matrix is what multiplies ${{ n.b }}$.
          {{ steps }}
      p:
        ask: Project ${{ n.b }} = {{ f.row(b) }}$ onto the line through ${{ n.a }} = {{ f.row(a) }}$.
        key: a @ b / (a @ a) * a
        hints:
          - You need two inner products, and no matrix.
          - Check that ${{ n.b }} - p$ is orthogonal to ${{ n.a }}$.
        mistakes:
          roles_swapped:
            value: a @ b / (b @ b) * b
            say: This projects {{ n.a }} onto {{ n.b }}. The result must be a multiple of {{ n.a }}.

  - id: span
    title: Projection onto a span
    type: question
    let:
      j: random_integer(2, 5)
      k: random_integer(2, 7)
      A: random_matrix(3, 2, low=-2, high=2)
      b: random_vector(3)
    require: [j != k, "det(column_stack([A, b])) != 0"]
    text: The columns of ${{ n.A }}$ are independent.
    parts:
      matrix:
        ask: Give the matrix that projects onto their span.
        formula: A @ inv(A.T @ A) @ A.T
        symbols: {A: {shape: [m, n], is: independent_columns}}
        points: 0.5
        hints:
          - The projection of ${{ n.b }}$ is the least-squares fit ${{ n.A }}{{ n.hat }}$.
          - Put in the formula for ${{ n.hat }}$, and see what multiplies ${{ n.b }}$.
        mistakes:
          solution_for_fit:
            value: inv(A.T @ A) @ A.T
            say: This gives the weights of the columns. Multiply by {{ n.A }} to get the point itself.
        solution: |
          The nearest point of the span is the fit ${{ n.A }}{{ n.hat }}$, with
          ${{ n.hat }} = ({{ n.A }}^\top {{ n.A }})^{-1} {{ n.A }}^\top {{ n.b }}$.
          {{ steps }}
      stretch:
        ask: >
          The columns of $Q$ are orthonormal. Give, with no inverse, the matrix that multiplies vectors in
          their span by ${{ j }}$, and vectors orthogonal to it by ${{ k }}$.
        formula: k * I + (j - k) * Q @ Q.T
        symbols: {Q: {shape: [m, n], is: orthonormal_columns}}
        without: [inv, pinv]
        hints:
          - As $Q^\top Q = I$, the formula of (a) becomes shorter.
          - If $P$ projects onto the span, $I - P$ projects onto what is orthogonal to it. Scale each, and add.
        mistakes:
          complement_left_out:
            value: j * Q @ Q.T
            say: This sends the orthogonal vectors to zero. Add a multiple of the projection onto them.
          part_counted_twice:
            value: j * Q @ Q.T + k * I
            say: The identity also acts on the span. Use the projection onto the complement in its place.
        solution: |
          Since $Q^\top Q = I$, the projection onto the span is $Q Q^\top$, and $I - Q Q^\top$ gives the rest.
          So we need ${{ j }} Q Q^\top + {{ k }} (I - Q Q^\top)$.
          {{ steps }}
      p:
        ask: Project ${{ n.b }} = {{ b }}$ onto the span of the columns of ${{ n.A }} = {{ A }}$.
        key: A @ lstsq(A, b)
        hints:
          - Solve the normal equations for ${{ n.hat }}$, and multiply by ${{ n.A }}$.
          - Check that ${{ n.b }} - p$ is orthogonal to both columns.
        mistakes:
          perpendicular_for_projection:
            value: b - A @ lstsq(A, b)
            say: This is the part that is orthogonal to the span. The projection is the other part.
            credit: 0.25

  - id: learning
    title: In the letters of machine learning
    type: question
    let:
      p: random_integer(2, 9)
      k: random_integer(2, 9)
    require: [p != k]
    text: >
      A matrix $X$ holds $m$ examples as rows, and $y$ holds their targets. The weights $w$ have the loss
      $L(w) = \frac{ {{ p }} }{m} \lVert Xw - y \rVert^2 + {{ k }} \lVert w \rVert^2$. You may use $m$.
    parts:
      gradient:
        ask: Give the gradient of $L$.
        formula: 2 * p / m * X.T @ (X @ w - y) + 2 * k * w
        symbols: {X: [m, n], w: [n], y: [m]}
        hints:
          - The first term is a squared error, with $X$, $w$ and $y$ for $A$, $x$ and $b$.
          - The gradient of $\lVert w \rVert^2$ is $2w$.
        mistakes:
          penalty_left_out:
            value: 2 * p / m * X.T @ (X @ w - y)
            say: The penalty depends on w too, so it adds a term.
        solution: |
          The gradients of $\lVert Xw - y \rVert^2$ and $\lVert w \rVert^2$ are $2 X^\top (Xw - y)$ and $2w$.
          {{ steps }}
      minimiser:
        ask: Give the $w$ that minimises $L$.
        formula: p * solve(p * X.T @ X + k * m * I, X.T @ y)
        symbols: {X: [m, n], y: [m]}
        hints:
          - Set the gradient to zero, and multiply by $m/2$.
          - To take $w$ out of both terms, write $w$ as $Iw$.
        mistakes:
          mean_as_sum:
            value: p * solve(p * X.T @ X + k * I, X.T @ y)
            say: The squared error is divided by m, which makes the penalty count m times as much.
            credit: 0.5
        solution: |
          Set the gradient to zero and multiply by $m/2$, to get $({{ p }} X^\top X + {{ k }} m I) w = {{ p }} X^\top y$.
          That matrix is positive definite, so it has an inverse whatever $X$ is.
          {{ steps }}
