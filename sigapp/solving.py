"""Small linear systems inside kernels: numba's own solver would import scipy into every run."""

from sigapp.arrays import Floats, kernel


@kernel
def eliminate(system: Floats) -> None:
    """Solve in place, by Gauss and Jordan's method. The last column becomes the solution."""
    count = len(system)
    for pivot in range(count):
        for row in range(count):
            if row != pivot:
                factor = system[row, pivot] / system[pivot, pivot]
                for column in range(pivot, count + 1):
                    system[row, column] -= factor * system[pivot, column]
    for row in range(count):
        system[row, count] /= system[row, row]
