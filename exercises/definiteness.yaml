# Quadratic forms and definiteness: shapes, Sylvester's criterion, parameters, claims and code.
title: Quadratic forms and definiteness
problems:
  - id: form
    title: The matrix of a form
    type: quadratic_form
    difficulty: easy
    ask: [Q, value]

  - id: graph
    title: The shape of a form
    type: definiteness
    ask: [minors, class, shape]

  - id: matrix
    title: Definite, or a witness
    type: definiteness

  - id: polynomial
    title: Classifying a polynomial
    type: quadratic_form

  - id: tests
    type: choice
    title: What is enough?
    given:
      question: Which of these ensure that a symmetric matrix $Q$ is positive definite?
      options:
        - All its leading principal minors are positive.
        - All its eigenvalues are positive.
        - All its entries are positive.
        - Its determinant is positive.
        - It equals $B^\top B$ for some matrix $B$.
      answer: [a, b]
      hints:
        - For each one, look for a $2 \times 2$ matrix that has it and is not positive definite.
      feedback:
        c: With rows $(1, 2)$ and $(2, 1)$, the form is $-2$ at $(1, -1)$.
        d: The $2 \times 2$ matrix $-I$ has determinant $1$.
        e: That makes $Q$ semidefinite. It is singular if the columns of $B$ are dependent.
      explanation: >
        Positive leading minors and positive eigenvalues both say that the form is a sum of
        squares with positive weights, one for each variable.

  - id: parameter
    type: pd_parameter

  - id: order
    title: Comparing two matrices
    type: pd_properties
    claims: [order]

  - id: claim
    title: A claim to prove or refute
    type: pd_properties

  - id: code
    type: code
    function: is_positive_definite
