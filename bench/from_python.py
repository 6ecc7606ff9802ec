"""Prints the benchmarks of the Python module, as a Markdown table. Each is on one core."""

import os
import statistics
import tempfile
import time
from typing import Any

import numpy as np

try:  # The peer comes first, as it needs a newer C++ library than the one that Wriggle would load.
    import mujoco  # noqa: F401
except ImportError:
    pass

import wriggle

SCENE = wriggle.shipped("snake/evolve_net.yaml")
NATIVE = {"world.engine": "native"}
POPULATION, GENERATIONS = 200, 100


def batch_against_command() -> float:
    """Rollouts a second from Python, over those of a search without its finals."""
    batch = wriggle.Batch(SCENE)
    low, high = batch.bounds.T
    genomes = np.random.default_rng(1).uniform(low, high, (POPULATION, len(batch.start)))
    began = time.process_time()
    for _ in range(GENERATIONS):
        batch.score(genomes, threads=1)
    ours = time.process_time() - began

    ticks: list[float] = []
    with tempfile.TemporaryDirectory() as folder:
        wriggle.evolve(SCENE, out=folder, threads=1,
                       set={"evolve.optimizer.generations": GENERATIONS + 1, "evolve.finalists": 1},
                       progress=lambda *_: ticks.append(time.process_time()))
    return (ticks[GENERATIONS] - ticks[0]) / ours


def steps_a_second(environment: Any, copies: int) -> float:
    environment.reset(seed=1)
    actions = [environment.action_space.sample() for _ in range(50)]
    began, steps = time.process_time(), 0
    while (spent := time.process_time() - began) < 3:
        for action in actions:
            environment.step(action)
        steps += copies * len(actions)
    return steps / spent


def main() -> None:
    os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})
    ratio = statistics.median(batch_against_command() for _ in range(3))
    print("| what | measured |\n|---|---|")
    print(f"| `Batch.score` against the command's search | {ratio:.2f}× |")
    try:
        import gymnasium

        from wriggle.gym import Env, VectorEnv
        peer = steps_a_second(gymnasium.make_vec("Swimmer-v5", 16, vectorization_mode="sync"), 16)
    except Exception as error:
        print(f"| Environments | no peer: {error} |")
        return
    for name, environment, copies in [("One environment", Env(SCENE, set=NATIVE), 1),
                                      ("16 in a vector environment", VectorEnv(SCENE, 16), 16),
                                      ("256 in a vector environment", VectorEnv(SCENE, 256), 256)]:
        speed = steps_a_second(environment, copies)
        print(f"| {name}, against 16 of Gymnasium's Swimmer | **{speed / peer:.3g}×** "
              f"({speed:,.0f} against {peer:,.0f} steps/s) |")


if __name__ == "__main__":
    main()
