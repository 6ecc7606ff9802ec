/* Written by `wriggle export`, format 1. Another export replaces this file. */
#ifndef POLICY_1_H
#define POLICY_1_H

#ifdef __cplusplus
extern "C" {
#endif

#define POLICY_1_SENSOR_COUNT 0
#define POLICY_1_ACTUATOR_COUNT 3
#define POLICY_1_STATE_COUNT 8
#define POLICY_1_COMMAND_COUNT 0
#define POLICY_1_TEST_STEPS 16

extern const int policy_1_sensor_count, policy_1_actuator_count, policy_1_state_count;
extern const char *const policy_1_sensor_names[], *const policy_1_sensor_units[];
extern const char *const policy_1_actuator_names[], *const policy_1_actuator_units[];
extern const float policy_1_actuator_starts[]; /* Bring the robot to these before the first step. */
extern const float policy_1_rate;              /* Hz */

/* `state` is POLICY_1_STATE_COUNT numbers. After a reset, the first POLICY_1_COMMAND_COUNT of them
   are the nets' commands, which may be changed at any time. */
void policy_1_reset(float* state);

/* Call this policy_1_rate times a second. The actuators are kept within their ranges. */
void policy_1_step(float* state, const float* sensors, float* actuators);

/* The simulation's first POLICY_1_TEST_STEPS steps, a row for each. */
extern const float policy_1_test_sensors[], policy_1_test_actuators[];

/* Replays them, and returns the largest error in an actuator, as a part of its size or of 1.
   Expect less than 0.001. */
float policy_1_self_test(void);

#ifdef __cplusplus
}
#endif

#endif
