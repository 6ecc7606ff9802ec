"""Environments, with and without Gymnasium."""

import importlib.util
import unittest
import warnings

import numpy as np
from support import WAVE, Case

import wriggle

FAMILIES = ["snake/wave.yaml", "snake/undulation.yaml", "assembly/salamander.yaml",
            "robot/quadruped.yaml", "hydrostat/paper.yaml", "rover/corridor.yaml",
            "muscle/walk_spring.yaml"]


def wave(step, lags):
    return 0.33 * np.sin(np.pi * step / 60 - np.outer(lags, np.arange(7)))


class Environments(Case):
    def test_rewards_add_up_to_the_fitness_in_lanes_and_in_bullet(self):
        lags = np.linspace(0.5, 1.2, 19)
        held = {"models.snake.controller": {"type": "serpenoid", "rate": 60, "lag": 1.2,
                                            "amplitude": 0.33 * np.pi / 2}}
        advance = wriggle.run(WAVE, set=held)["metrics"]["snake.advance"]
        for lanes, error in (False, 1e-5), (True, 0.02):
            copies = wriggle.Environments(WAVE, 19, lanes=lanes)
            self.assertEqual(copies.in_lanes, lanes)
            start = copies.reset()
            steps = [copies.step(wave(step, lags)) for step in range(121)]
            self.assertAlmostEqual(sum(step[1][-1] for step in steps), advance, delta=error)
            self.assertEqual([i for i, step in enumerate(steps) if step[3].all()], [119])
            np.testing.assert_array_equal(steps[-1][0], start)

    def test_each_copy_ends_and_starts_again_by_itself(self):
        scene = WAVE | {"measures": {"bend": {"of": "snake.angle.0", "cutoff": {"max": 0.5}}}}
        copies = wriggle.Environments(scene, 2, observe=["time", "angle.0"])
        ends = np.sum([copies.step([[1] * 7, [0] * 7])[2] for _ in range(60)], axis=0)
        self.assertGreater(ends[0], 3)
        self.assertEqual(ends[1], 0)

    def test_a_seed_decides_the_draws_of_each_copy_and_episode(self):
        scene = WAVE | {"draw": {"models.snake.position.0": {"uniform": [0, 1]}}}
        for lanes in False, True:
            copies = wriggle.Environments(scene, 20, observe="x", rate=0.5, lanes=lanes)
            self.assertEqual(copies.in_lanes, lanes)
            first = copies.reset(5)
            again = [copies.step(np.zeros((20, 7)))[0] for _ in range(2)][1]
            self.assertEqual(len(np.unique([first, again])), 40)
            np.testing.assert_array_equal(copies.reset(5), first)

    def test_bad_input_is_refused(self):
        copies = wriggle.Environments(WAVE, 2)
        for actions in np.zeros(7), np.zeros((7, 2)), np.full((2, 7), np.nan):
            self.assertRaises(wriggle.BadInput, copies.step, actions)
        for options in {"model": "snak"}, {"observe": "angel.*"}, {"count": 0}, {"rate": 0}:
            self.assertRaises(wriggle.BadInput, wriggle.Environments, WAVE, **options)

    def test_each_family_can_be_driven(self):
        for name in FAMILIES:
            with self.subTest(name):
                copies = wriggle.Environments(wriggle.shipped(name), 2)
                start = copies.reset()
                for _ in range(5):
                    seen = copies.step(np.full((2, len(copies.driven)), 0.3))[0]
                self.assertTrue(np.isfinite(seen).all() and (seen != start).any())

    @unittest.skipUnless(importlib.util.find_spec("gymnasium"), "Gymnasium is not installed")
    def test_gymnasium_s_own_checks_pass_for_each_family(self):
        import gymnasium
        from gymnasium.utils.env_checker import check_env

        import wriggle.gym

        for name in FAMILIES:
            with self.subTest(name), warnings.catch_warnings():
                warnings.filterwarnings("ignore", ".*infinity")
                check_env(gymnasium.make("wriggle/Scene-v0", scene=wriggle.shipped(name)).unwrapped)
