"""The support vector machine and its solvers."""
