"""Environments, with and without Gymnasium."""

import copy
import importlib.util
import multiprocessing
import pickle
import unittest
import warnings

import numpy as np
from support import GYMNASIUM, WAVE, Case, draws

import wriggle

FAMILIES = ["snake/wave.yaml", "snake/undulation.yaml", "assembly/salamander.yaml",
            "robot/quadruped.yaml", "hydrostat/paper.yaml", "rover/corridor.yaml",
            "muscle/walk_spring.yaml"]
MEASURED = WAVE | {"measures": {"far": {"of": "snake.distance"}},
                   "draw": {"models.snake.heading": {"uniform": [-1, 1]}}}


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

    def test_any_body_of_links_has_lanes_and_is_cut_off_in_them(self):
        scene = {"duration": 5, "measures": {"height": {"of": "s.z", "cutoff": {"min": 0.5}}},
                 "models": {"s": {"type": "snake", "links": 3, "position": [0, 0, 1]}}}
        for lanes in False, True:
            copies = wriggle.Environments(scene, 3, observe="z", rate=20, lanes=lanes)
            self.assertEqual(copies.in_lanes, lanes)
            copies.reset(1)
            actions = np.zeros((3, 2))
            ended = [copies.step(actions)[2].all() for _ in range(7)]
            self.assertEqual(ended, [False] * 6 + [True])  # It falls 0.5 m in 0.32 s.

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

    def test_a_copy_goes_on_as_the_original_does(self):
        noisy = MEASURED | {"channels": {"snake.*": {"noise": 0.01, "delay": 0.02}}}
        cases = (MEASURED, 1, 0), (MEASURED, 19, 0), (noisy, 1, 0), (noisy, 3, 0.02)
        for scene, count, error in cases:
            lags = np.linspace(0.5, 1.2, count)
            first = wriggle.Environments(scene, count, observe="angle.*")
            for step in range(100):
                first.step(wave(step, lags))
            twins = copy.deepcopy(first), pickle.loads(pickle.dumps(first))
            for step in range(100, 130):
                wanted = first.step(wave(step, lags))
                for twin in twins:
                    for got, right in zip(twin.step(wave(step, lags)), wanted):
                        np.testing.assert_allclose(got, right, rtol=0, atol=error)

    def test_a_mask_starts_only_some_copies_again(self):
        lags, mask = np.full(19, 0.8), np.arange(19) % 3 == 1
        for lanes in False, True:
            masked, whole = (wriggle.Environments(MEASURED, 19, observe=["time", "distance"],
                                                  lanes=lanes) for _ in range(2))
            for step in range(60):
                if step == 40:
                    np.testing.assert_allclose(masked.reset(1, mask)[:, 0], ~mask * 40 / 60, 1e-6)
                seen, wanted = (copies.step(wave(step, lags))[0] for copies in (masked, whole))
            np.testing.assert_allclose(seen[mask, 0], 20 / 60, 1e-6)
            np.testing.assert_allclose(seen[~mask], wanted[~mask], atol=0.01)
        self.assertRaises(wriggle.BadInput, masked.reset, 1, [True])

    def test_the_scene_s_noise_and_delay_apply(self):
        scene = WAVE | {"channels": {"time": {"delay": 0.05}, "snake.target.0": {"delay": 0.1},
                                     "snake.angle.6": {"noise": 0.2}}}
        copies = wriggle.Environments(scene, 200, observe=["time", "target.0", "angle.6"])
        self.assertAlmostEqual(copies.reset()[:, 2].std(), 0.2, delta=0.04)
        seen = np.array([copies.step(np.ones((200, 7)))[0][0] for _ in range(8)])
        self.assertAlmostEqual(seen[-1, 0], 8 / 60 - 0.05, places=6)
        self.assertEqual(list(seen[:, 1] > 0), [False] * 6 + [True] * 2)

    def test_actions_can_be_about_the_starting_posture(self):
        copies = wriggle.Environments(wriggle.shipped("robot/trot.yaml"), observe="target.*",
                                      around=0.25, threads=2)
        start = copies.reset()
        self.assertAlmostEqual(start.min(), -1.6)
        np.testing.assert_allclose(copies.step(np.full((1, 12), -0.4))[0], start - 0.1, atol=1e-6)

    @unittest.skipUnless(draws(), "built without the viewer")
    def test_a_forked_child_draws_what_its_parent_does(self):
        copies = [wriggle.Environments(WAVE)]
        wanted = copies[0].frame(32, 32)
        child = multiprocessing.get_context("fork").Process(
            target=lambda: np.testing.assert_array_equal(copies.pop().frame(32, 32), wanted))
        child.start()
        self.addCleanup(child.kill)
        child.join(120)
        self.assertEqual(child.exitcode, 0)

    def test_a_rate_that_is_rounded_says_so(self):
        with self.assertWarnsRegex(UserWarning, "acts 48 times"):
            wriggle.Environments(WAVE, rate=50)
        with warnings.catch_warnings(action="error"):
            wriggle.Environments(WAVE, rate=50, set={"world.rate": 250})


@unittest.skipUnless(importlib.util.find_spec("gymnasium") or GYMNASIUM,
                     "Gymnasium is not installed")
class Gymnasium(Case):
    def setUp(self):
        super().setUp()
        self.gymnasium = importlib.import_module("gymnasium")
        importlib.import_module("wriggle.gym")

    def test_its_own_checks_pass_for_each_family(self):
        check_env = importlib.import_module("gymnasium.utils.env_checker").check_env
        for name in FAMILIES:
            with self.subTest(name), warnings.catch_warnings():
                warnings.filterwarnings("ignore", ".*infinity")
                env = self.gymnasium.make("wriggle/Scene-v0", scene=wriggle.shipped(name))
                check_env(env.unwrapped, skip_render_check=not draws())

    def test_one_environment_has_measures_and_can_be_copied(self):
        env = self.gymnasium.make("wriggle/Scene-v0", scene=MEASURED)
        self.assertEqual(env.reset(seed=3)[1], {"far": 0})
        env.step(np.ones(7))
        twin = pickle.loads(pickle.dumps(env))
        info = env.step(np.ones(7))[4]
        self.assertGreater(info["far"], 0)
        self.assertEqual(twin.step(np.ones(7))[4], info)

    def test_a_vector_takes_the_usual_arguments(self):
        envs = self.gymnasium.make_vec("wriggle/Scene-v0", 3, scene=MEASURED, max_episode_steps=5)
        envs.reset(seed=1)
        envs.step(np.ones((3, 7)))
        info = envs.reset(options={"reset_mask": np.array([True, False, False])})[1]
        self.assertEqual(list(info["far"] > 0), [False, True, True])
        self.assertTrue(info["_far"].all())
        ends = np.array([envs.step(np.ones((3, 7)))[3] for _ in range(5)])
        self.assertEqual(list(ends.argmax(axis=0)), [4, 3, 3])

    @unittest.skipUnless(draws(), "built without the viewer")
    def test_each_copy_is_drawn_also_in_forked_children(self):
        for mode in "vector_entry_point", "async":
            envs = self.gymnasium.make_vec("wriggle/Scene-v0", 2, mode, scene=MEASURED,
                                           render_mode="rgb_array")
            envs.reset(seed=1)
            first, second = envs.render()
            envs.close()
            self.assertEqual(first.shape, (360, 640, 3))
            self.assertTrue((first != second).any())
