"""An invented student's answers to spec.yaml: some right, and some wrong in common ways."""

import numpy as np

ls_gram = [[5, 3], [3, 3]]
ls_x = [-3, 5]
ls_residual = [1, -2, 1]

proj_projection = [11 / 3, 22 / 3, 22 / 3]
proj_perpendicular = np.array([3, 1, 3]) - proj_projection

span_member = False
span_certificate = [0.577, -0.577, 0.577]

form_class = "positive definite"


def least_squares(A, b):
    return np.linalg.solve(A.T @ A, A.T @ b)


def is_positive_definite(Q):
    return np.linalg.det(Q) > 0
