// Steps a MuJoCo model through given controls, again and again, and prints how fast it went:
//
//     mujoco_peer MODEL.xml CPU_SECONDS < CONTROLS
//
// The input has one number for each actuator in each step. The output is simulated seconds for each
// CPU second, how far the first body's tree travelled, and MuJoCo's version. This is a program of
// its own because MuJoCo's build may need a newer C++ library than Wriggle's does.
#include <mujoco/mujoco.h>

#include <array>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <ctime>
#include <iostream>
#include <vector>

int main(int count, char** words) {
  std::array<char, 1000> error{"usage: mujoco_peer MODEL.xml CPU_SECONDS < CONTROLS"};
  mjModel* model = count == 3 ? mj_loadXML(words[1], nullptr, error.data(), error.size()) : nullptr;
  if (model == nullptr) {
    std::fprintf(stderr, "%s\n", error.data());
    return 2;
  }
  // RK4 takes four times as long, and Wriggle has nothing to set against it.
  if (model->opt.integrator == mjINT_RK4) model->opt.integrator = mjINT_EULER;
  std::vector<double> controls;
  for (double value = 0; std::cin >> value;) controls.push_back(value);
  const auto actuators = static_cast<std::size_t>(model->nu);
  if (controls.empty() || actuators == 0 || controls.size() % actuators != 0) {
    std::fprintf(stderr, "expected %zu controls for each step\n", actuators);
    return 2;
  }

  mjData* data = mj_makeData(model);
  mj_forward(model, data);
  const std::array start{data->subtree_com[3], data->subtree_com[4]};
  const std::clock_t began = std::clock();
  double simulated = 0;
  double spent = 0;
  mju_user_warning = [](const char* /*message*/) {};  // Divergence is reported once, below.
  while (spent < std::atof(words[2]) && data->warning[mjWARN_BADQACC].number == 0) {
    mj_resetDataKeyframe(model, data, 0);  // The model's own posture, if it has no keyframe.
    for (std::size_t next = 0; next < controls.size(); next += actuators) {
      mju_copy(data->ctrl, &controls[next], static_cast<int>(actuators));
      mj_step(model, data);
    }
    simulated += data->time;
    spent = static_cast<double>(std::clock() - began) / CLOCKS_PER_SEC;
  }
  if (data->warning[mjWARN_BADQACC].number > 0) {
    std::fputs("MuJoCo diverged\n", stderr);
    return 3;
  }
  std::printf("%g %g %s\n", simulated / spent,
              std::hypot(data->subtree_com[3] - start[0], data->subtree_com[4] - start[1]),
              mj_versionString());
  mj_deleteData(data);
  mj_deleteModel(model);
}
