/* Written by `wriggle export`, format 1. Another export replaces this file. */
#include "policy-1.h"

#include <math.h>

const int policy_1_sensor_count = POLICY_1_SENSOR_COUNT;
const int policy_1_actuator_count = POLICY_1_ACTUATOR_COUNT;
const int policy_1_state_count = POLICY_1_STATE_COUNT;
const float policy_1_rate = 240.0f;
const char *const policy_1_sensor_names[] = {0};
const char *const policy_1_sensor_units[] = {0};
const char *const policy_1_actuator_names[] = {"target.0", "target.1", "target.2"};
const char *const policy_1_actuator_units[] = {"rad", "rad", "rad"};
const float policy_1_actuator_starts[] = {0.0f, 0.0f, 0.0f};

// "serpenoid"
static void policy_1_tick_0(float *state, const float *sensors, float *actuators) {
  enum { count = 3 };
  const float amplitude = 0.52f;
  const float lag = 0.785f;
  const float offset = 0.0f;
  const float turns_per_tick = 0.0020833334f;
  (void)state, (void)sensors;
  for (int i = 0; i < count; ++i) {
    actuators[i] = offset + amplitude * sinf(6.2831853f * state[0] - (float)i * lag);
  }
  state[0] += turns_per_tick;
  state[0] -= roundf(state[0]);
}

void policy_1_reset(float *state) {
  static const float initial[] = {0.0f, 0.0f, 0.0f, 0.0f, 0.0f, 0.0f, 0.0f, 0.0f};
  for (int i = 0; i < POLICY_1_STATE_COUNT; ++i) state[i] = initial[i];
}

void policy_1_step(float *state, const float *sensors, float *actuators) {
  float *const set = state + POLICY_1_COMMAND_COUNT;
  (void)sensors;
  if (--state[3] < 0) {
    float seen[1] = {0};
    policy_1_tick_0(state + 7, seen, state + 4);
    set[0] = fminf(fmaxf(state[4], -1.5707964f), 1.5707964f);
    set[1] = fminf(fmaxf(state[5], -1.5707964f), 1.5707964f);
    set[2] = fminf(fmaxf(state[6], -1.5707964f), 1.5707964f);
    state[3] = 0;
  }
  for (int i = 0; i < POLICY_1_ACTUATOR_COUNT; ++i) actuators[i] = set[i];
}

const float policy_1_test_sensors[] = {0};
const float policy_1_test_actuators[] = {0.0f, -0.3675491f, -0.51999986f, 0.0068065897f, -0.3627027f,
    -0.51994985f, 0.013612013f, -0.35779417f, -0.5198108f, 0.020415105f, -0.35282433f,
    -0.5195827f, 0.027214697f, -0.34779403f, -0.51926553f, 0.034009628f, -0.34270412f,
    -0.5188594f, 0.04079873f, -0.33755553f, -0.51836437f, 0.047580842f, -0.33234906f, -0.5177805f,
    0.0543548f, -0.32708567f, -0.51710796f, 0.06111945f, -0.32176623f, -0.51634675f, 0.06787362f,
    -0.31639165f, -0.5154971f, 0.074616164f, -0.3109629f, -0.51455915f, 0.08134592f, -0.3054808f,
    -0.513533f, 0.08806174f, -0.2999464f, -0.51241887f, 0.094762474f, -0.29436058f, -0.51121694f,
    0.101446964f, -0.28872433f, -0.5099274f};

float policy_1_self_test(void) {
  float state[POLICY_1_STATE_COUNT], actuators[POLICY_1_ACTUATOR_COUNT], worst = 0;
  policy_1_reset(state);
  for (int step = 0; step < POLICY_1_TEST_STEPS; ++step) {
    policy_1_step(state, policy_1_test_sensors + step * POLICY_1_SENSOR_COUNT, actuators);
    for (int i = 0; i < POLICY_1_ACTUATOR_COUNT; ++i) {
      const float wanted = policy_1_test_actuators[step * POLICY_1_ACTUATOR_COUNT + i];
      const float error = fabsf(actuators[i] - wanted) / fmaxf(1, fabsf(wanted));
      if (isnan(error)) return INFINITY;
      worst = fmaxf(worst, error);
    }
  }
  return worst;
}
