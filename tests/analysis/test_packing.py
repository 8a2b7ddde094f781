"""An array is read back only if it holds the kind of number that its field declares."""

import io
import zipfile
from dataclasses import make_dataclass

import numpy as np
import pytest

from engine.analysis.storage.packing import pack, unpack
from engine.base.arrays import Flags, Floats, Ints

KINDS = {np.float32: Floats, np.int64: Ints, np.bool_: Flags}


@pytest.mark.parametrize("optional", [False, True])
@pytest.mark.parametrize("declared", KINDS)
@pytest.mark.parametrize("stored", KINDS)
def test_an_array_must_be_of_its_declared_kind(stored, declared, optional):
    kind = KINDS[declared] | None if optional else KINDS[declared]
    holder = make_dataclass("Holder", [("values", kind)])
    with zipfile.ZipFile(io.BytesIO(), "w") as archive:
        pack(archive, "one", holder(np.ones(3, stored)))
        if stored is declared:
            assert unpack(archive, "one", holder).values.dtype == stored
        else:
            with pytest.raises(ValueError, match="holds"):
                unpack(archive, "one", holder)
