"""Practice and graded quizzes in the browser."""
