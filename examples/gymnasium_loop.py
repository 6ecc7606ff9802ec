"""Tries 256 waves at once in a vector environment, then replays the best in a plain one."""

import gymnasium
import numpy as np

import wriggle.gym

scene = wriggle.shipped("snake/wave.yaml")
lags = np.linspace(0.2, 2, 256)[:, None] * np.arange(7)

many = gymnasium.make_vec("wriggle/Scene-v0", len(lags), scene=scene)
many.reset(seed=1)
returns = np.zeros(len(lags))
for step in range(600):
    returns += many.step(0.33 * np.sin(np.pi * step / 60 - lags))[1]

one = gymnasium.make("wriggle/Scene-v0", scene=scene)
one.reset(seed=1)
total, step, ended = 0.0, 0, False
while not ended:
    action = 0.33 * np.sin(np.pi * step / 60 - lags[returns.argmax()])
    observation, reward, terminated, truncated, info = one.step(action)
    total, step, ended = total + float(reward), step + 1, terminated or truncated
print(f"return {returns.max():.2f} in lanes, and {total:.2f} in a single run")
