"""A scene's genes and fitness, for an optimizer of your own."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from . import _core
from ._types import Doubles, Scene, Settings, asks_for_gpu, settings_of


class Batch:
    """Scores genomes as `evolve` does: in lanes where the scene allows it, over all threads."""

    def __init__(self, scene: Scene, *, set: Settings = None, seed: int | None = None,
                 device: str = "auto") -> None:
        self._own = _core.Batch(scene, settings_of(set, seed), asks_for_gpu(device))
        self.device = "cuda" if self._own.on_gpu() else "cpu"
        """Where its lanes run."""
        self.bounds: Doubles = np.array(self._own.bounds())
        """A row of low and high for each gene."""
        self.start: Doubles = np.array(self._own.start())
        """The scene's own values."""
        self.objection: str | None = self._own.objection()
        """Why it cannot use lanes, if it cannot."""

    def score(self, genomes: ArrayLike, *, lanes: bool = True, refine: int = 1,
              threads: int | None = None) -> Doubles:
        """The fitness of each row, which is first kept within `bounds`; -inf where it failed.

        Lanes work in blocks of 16. Confirm a winner with `lanes=False`, and with `refine=4`.
        """
        return self._own.score(np.atleast_2d(genomes), lanes, refine, threads or 0)

    def scene(self, genome: ArrayLike) -> dict[str, Any]:
        """The scene with one genome's values."""
        return self._own.scene(np.atleast_2d(genome))
