"""Controllers written in Python."""

import numpy as np
from support import SEARCH, WAVE, Case

import wriggle


@wriggle.register("python_wave")
class Wave(wriggle.Controller):
    """A wave with a tremor."""

    amplitude = wriggle.Parameter(0.52, "Of the wave.", unit="rad", limits=(0, 1.5))
    lag = wriggle.Parameter(0.785, usual=(0, 2))
    tremor = wriggle.Parameter([0, 0])
    phase = wriggle.State(0)
    memory = wriggle.State(np.zeros((2, 7)))

    def start(self, wiring):
        self.angles = wiring.sense("angle.*")

    def control(self, tick):
        self.memory = np.array([tick.sensors[self.angles], self.memory[0]])
        tremor = self.tremor[0] * tick.random.normal() + self.tremor[1] * self.memory[1]
        tick.actuators[:] = self.amplitude * np.sin(self.phase - self.lag * np.arange(7)) + tremor
        self.phase += np.pi * tick.dt


OURS = {"models.snake.controller": {"type": "python_wave"}}


class Controllers(Case):
    def test_it_does_what_the_built_in_wave_does(self):
        self.assertAlmostEqual(wriggle.run(WAVE, set=OURS)["metrics"]["snake.x"],
                               wriggle.run(WAVE)["metrics"]["snake.x"], places=6)

    def test_its_state_events_and_random_numbers_restore_exactly(self):
        scene = WAVE | {"events": [{"at": 1, "set": {"models.snake.controller.amplitude": 0.1}}]}
        shaky = OURS | {"models.snake.controller.tremor": [0.1, 0.2]}
        first, second = (wriggle.Simulation(scene, set=shaky) for _ in range(2))
        first.step(300)
        second.restore(first.save())
        first.run()
        second.run()
        self.assertEqual(first.state_hash, second.state_hash)
        self.assertLess(abs(first.sensors("snake")[::3]).max(), 0.3)

    def test_it_is_described_checked_and_evolved_beside_lanes(self):
        self.assertEqual(wriggle.plugins("python_wave")["plugins"][0]["help"], Wave.__doc__)
        with self.assertRaisesRegex(wriggle.BadInput, "from 0 to 1.5 rad"):
            wriggle.run(WAVE, set=OURS | {"models.snake.controller.amplitude": 2})
        slow = OURS | {"models.snake.controller.rate": 30}
        results = [wriggle.evolve(SEARCH, set=slow, threads=count, quiet=True) for count in (1, 2)]
        self.assertTrue(results[0]["lanes"])
        self.assertGreater(results[0]["best"]["fitness"], 0.3)
        self.assertEqual(results[0]["best"]["genes"], results[1]["best"]["genes"])

    def test_a_failure_names_the_controller_the_time_and_the_line(self):
        for _ in range(2):
            @wriggle.register("broken")
            class Broken(wriggle.Controller):
                def control(self, tick):
                    tick.actuators[0] = 1 / (tick.time < 0.5)

        with self.assertRaisesRegex(wriggle.Diverged, r"(?s)broken failed at 0.5 s: ZeroDivision"
                                                      r".*test_controllers.py"):
            wriggle.run(WAVE, set={"models.snake.controller": {"type": "broken"}})
        with self.assertRaisesRegex(wriggle.BadInput, "taken"):
            wriggle.register("serpenoid")(Broken)
