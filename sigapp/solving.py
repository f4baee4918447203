"""Small linear systems inside kernels: numba's own solver would import scipy into every run."""

import numpy as np

from sigapp.arrays import Floats, kernel


@kernel
def solve(systems: Floats) -> Floats:
    """By Gauss and Jordan's method, which spoils the systems. The last column is the right side.

    They lie side by side along the last axis, so that the loops over them compile to vector code.
    """
    count = len(systems)
    factors = np.empty(systems.shape[2], systems.dtype)
    for pivot in range(count):
        for row in range(count):
            if row == pivot:
                continue
            for index in range(len(factors)):
                factors[index] = systems[row, pivot, index] / systems[pivot, pivot, index]
            for column in range(pivot + 1, count + 1):
                target, source = systems[row, column], systems[pivot, column]
                for index in range(len(factors)):
                    target[index] -= factors[index] * source[index]
    solutions = np.empty((len(factors), count), systems.dtype)
    for row in range(count):
        for index in range(len(factors)):
            solutions[index, row] = systems[row, count, index] / systems[row, row, index]
    return solutions
