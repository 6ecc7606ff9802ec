"""Tunes a snake's wave with SciPy's differential evolution, a generation in each call."""

from scipy.optimize import differential_evolution

import wriggle

wave = "models.snake.controller"
batch = wriggle.Batch({
    "include": [wriggle.shipped("snake/wave.yaml")],
    "evolve": {"genes": {f"{wave}.amplitude": [0.1, 1.2], f"{wave}.lag": [0.2, 2]},
               "fitness": "snake.advance - 0.01 * snake.work"},
})
found = differential_evolution(lambda genomes: -batch.score(genomes.T), batch.bounds, popsize=16,
                               maxiter=20, vectorized=True, updating="deferred", polish=False,
                               seed=1)

# Lanes are fast; Bullet has the last word.
print(f"amplitude {found.x[0]:.3f}, lag {found.x[1]:.3f}")
print(f"fitness {wriggle.run(batch.scene(found.x))['fitness']:.3f}")
