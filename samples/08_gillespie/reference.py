"""Prints the expected values of reference_test.cc, from SciPy's matrix exponential."""

from typing import Any

import numpy as np
from scipy import sparse
from scipy.sparse.linalg import expm_multiply

TIMES = (1, 10, 50)


def solve_master_equation(initial_count: int, propensities: dict[int, Any]) -> list[Any]:
    """Returns each count's probability at TIMES. `propensities` maps a change to its rates."""
    size = len(next(iter(propensities.values())))
    generator = sum(
        sparse.eye(size, k=-change) @ sparse.diags(rates) - sparse.diags(rates)
        for change, rates in propensities.items())
    initial = np.eye(size)[initial_count]
    return [expm_multiply(generator * time, initial) for time in TIMES]


def main() -> None:
    x = np.arange(600.0)  # The probability of a larger count is negligible.
    for name, solutions in {
        "birth-death": solve_master_equation(100, {1: 0.1 * x, -1: 0.11 * x}),
        "immigration-death": solve_master_equation(0, {1: np.ones_like(x), -1: 0.1 * x}),
        "batch immigration": solve_master_equation(0, {5: np.ones_like(x), -1: 0.2 * x}),
        "dimerisation": solve_master_equation(
            100, {-2: 0.001 * x * (x - 1) / 2, 2: 0.01 * np.maximum(100 - x, 0) / 2}),
    }.items():
        print(name, "{time, mean, variance}")
        for time, probabilities in zip(TIMES, solutions):
            mean = probabilities @ x
            print(f"{{{time}, {mean:.11g}, {probabilities @ (x - mean) ** 2:.11g}}},")


if __name__ == "__main__":
    main()
