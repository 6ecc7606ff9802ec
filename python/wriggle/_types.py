import os
from collections.abc import Mapping
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Path: TypeAlias = str | os.PathLike[str]
Scene: TypeAlias = Path | Mapping[str, Any]
Settings: TypeAlias = Mapping[str, Any] | None
Doubles: TypeAlias = NDArray[np.float64]
Floats: TypeAlias = NDArray[np.float32]
Flags: TypeAlias = NDArray[np.bool_]
Image: TypeAlias = NDArray[np.uint8]


def settings_of(settings: Settings, seed: int | None = None) -> dict[str, Any]:
    return {**(settings or {}), **({} if seed is None else {"seed": seed})}


def asks_for_gpu(device: str) -> bool:
    if device not in ("auto", "cpu", "cuda"):
        raise ValueError(f"device must be 'auto', 'cpu' or 'cuda', not {device!r}")
    return device == "cuda"
