"""Names for the kinds of array that pass between the parts of the engine."""

from typing import Any

import numpy as np

# Not NDArray, which msgspec expands: a stored array's field is recognised by these very values.
Floats = np.ndarray[tuple[Any, ...], np.dtype[np.floating[Any]]]
Ints = np.ndarray[tuple[Any, ...], np.dtype[np.integer[Any]]]
Flags = np.ndarray[tuple[Any, ...], np.dtype[np.bool_]]
