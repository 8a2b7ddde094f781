"""Dataclasses to and from a zip of JSON, NumPy arrays and Parquet. Never a pickle.

A value called `name` is the member `name.json`, in which each array or table is the name of the
member that holds it. Reading follows the annotations of the type asked for, not the file's say-so.
"""

import io
import json
import zipfile
from collections.abc import Mapping
from itertools import count
from typing import Any, get_origin

import msgspec
import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
from scipy import sparse

from engine.base.arrays import Flags, Floats, Ints

_DTYPE_KINDS: dict[Any, str] = {Floats: "f", Ints: "iu", Flags: "b"}


def pack(archive: zipfile.ZipFile, name: str, value: object, omit: tuple[str, ...] = ()) -> None:
    """Write `value`, less the fields in `omit`, which `unpack` must then be given."""
    numbers = count()

    def write_part(part: object) -> object:
        if isinstance(part, np.generic):
            return part.item()
        if isinstance(part, sparse.csr_array):
            return [part.data, part.indices, part.indptr, part.shape]
        member = f"{name}/{next(numbers)}.{'parquet' if isinstance(part, pa.Table) else 'npy'}"
        if isinstance(part, pa.Table):
            # A ZipInfo is stored as it is: Parquet is compressed already.
            with archive.open(zipfile.ZipInfo(member), "w", force_zip64=True) as stream:
                pq.write_table(part, stream, compression="zstd", compression_level=1)
        else:
            with archive.open(member, "w", force_zip64=True) as stream:
                np.lib.format.write_array(stream, np.asarray(part), allow_pickle=False)
        return member

    if omit:
        kept = (field for field in value.__dataclass_fields__ if field not in omit)  # type: ignore[attr-defined]
        value = {field: getattr(value, field) for field in kept}
    # The standard encoder, because msgspec's would turn NaN into null.
    archive.writestr(f"{name}.json", json.dumps(msgspec.to_builtins(value, enc_hook=write_part)))


def unpack[T](
    archive: zipfile.ZipFile, name: str, kind: type[T], given: Mapping[str, object] | None = None
) -> T:
    def read_array(member: str, dtype_kinds: str) -> Any:
        with archive.open(member) as stream:
            array = np.lib.format.read_array(stream, allow_pickle=False)
        is_odd_float = array.dtype.kind == "f" and array.dtype not in (np.float32, np.float64)
        if array.dtype.kind not in dtype_kinds or is_odd_float or not array.dtype.isnative:
            raise ValueError(f"{member} holds {array.dtype}")
        return array

    def read_part(part_kind: Any, stored: Any) -> object:
        if part_kind is pa.Table and str(stored).endswith(".parquet"):
            table = pq.ParquetFile(io.BytesIO(archive.read(stored))).read()
            table.validate(full=True)
            return table
        if part_kind is sparse.csr_array:
            *members, shape = stored
            arrays = tuple(map(read_array, members, ("fiub", "i", "i"), strict=True))
            matrix = sparse.csr_array(arrays, shape=tuple(shape))
            matrix.check_format(full_check=True)
            return matrix
        if np.ndarray in (part_kind, get_origin(part_kind)):
            return read_array(stored, _DTYPE_KINDS.get(part_kind, "fiubM"))
        raise NotImplementedError(part_kind)

    fields = whole_json(archive.read(f"{name}.json"))
    fields = {**fields, **given} if given else fields
    return msgspec.convert(fields, kind, dec_hook=read_part, str_keys=True)


def whole_json(content: bytes) -> Any:
    """JSON can spell half a character, which nothing can store or show: that is a ValueError."""
    value = json.loads(content)
    json.dumps(value, ensure_ascii=False).encode()
    return value


def bytes_held(value: object) -> int:
    """Roughly the memory that a value's arrays and tables take."""
    if isinstance(value, sparse.csr_array):
        return bytes_held((value.data, value.indices, value.indptr))
    if isinstance(value, dict):
        return bytes_held(tuple(value.values()))
    if isinstance(value, tuple):
        return 64 * len(value) + sum(bytes_held(v) for v in value if not isinstance(v, str))
    if hasattr(value, "__dataclass_fields__"):
        return bytes_held(tuple(getattr(value, field) for field in value.__dataclass_fields__))
    return int(getattr(value, "nbytes", 0))
