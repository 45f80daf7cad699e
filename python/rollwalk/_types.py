"""Type aliases that the package shares."""

from collections.abc import Sequence
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Vector: TypeAlias = Sequence[float] | NDArray[np.floating[Any]] | NDArray[np.integer[Any]]
Floats: TypeAlias = NDArray[np.float64]

# A shape as the core reads it: kind, size or radius, height, position, rotation.
ShapeFields: TypeAlias = tuple[int, Vector | float, float, Vector, Vector]
# A shape, its colour, its flags, its asset, its finish, its texture's asset, their size, its form.
PieceFields: TypeAlias = tuple[ShapeFields, Vector, int, object, int, object, float, int]
# The centre of mass (3,), the principal axes as a rotation (4,), and the moments (3,) about them.
Inertial: TypeAlias = tuple[Vector, Vector, Vector]

ORIGIN = (0.0, 0.0, 0.0)
IDENTITY = (0.0, 0.0, 0.0, 1.0)
