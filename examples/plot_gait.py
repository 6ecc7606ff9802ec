"""Plots the joint angles of a snake's gait, into gait.png."""

import matplotlib.pyplot as plt
import numpy as np

import wriggle

simulation = wriggle.Simulation(wriggle.shipped("snake/wave.yaml"), set={"duration": 4})
joints = [name.startswith("angle.") for name in simulation.sensor_names("snake")]
angles = []
while not simulation.finished:
    simulation.step(4)
    angles.append(simulation.sensors("snake")[joints])

plt.imshow(np.transpose(angles), aspect="auto", cmap="coolwarm", interpolation="nearest",
           extent=(0, simulation.time, sum(joints) - 0.5, -0.5))
plt.colorbar(label="angle (rad)")
plt.xlabel("time (s)")
plt.ylabel("joint, from the head")
plt.savefig("gait.png")
print(f"It went {simulation.read('snake.distance'):.2f} m.")
