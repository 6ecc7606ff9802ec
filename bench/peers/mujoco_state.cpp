// Steps a MuJoCo model from its first keyframe, and prints how it ends, as JSON:
//
//     mujoco_state MODEL.xml SECONDS
//
// The place and speed are those of the last body, and the energy is that of all.
#include <mujoco/mujoco.h>

#include <array>
#include <cstdio>
#include <cstdlib>

int main(int count, char** words) {
  std::array<char, 1000> error{"usage: mujoco_state MODEL.xml SECONDS"};
  mjModel* model = count == 3 ? mj_loadXML(words[1], nullptr, error.data(), error.size()) : nullptr;
  if (model == nullptr) {
    std::fprintf(stderr, "%s\n", error.data());
    return 2;
  }
  model->opt.enableflags |= mjENBL_ENERGY;
  mjData* data = mj_makeData(model);
  mj_resetDataKeyframe(model, data, 0);
  mju_user_warning = [](const char* /*message*/) {};
  while (data->time < std::atof(words[2]) - 1e-9 && data->warning[mjWARN_BADQACC].number == 0)
    mj_step(model, data);
  mj_forward(model, data);
  const auto last = static_cast<std::size_t>(model->nbody - 1);
  std::printf(R"({"x": %.9g, "z": %.9g, "speed": %.9g, "energy": %.9g})", data->xipos[3 * last],
              data->xipos[3 * last + 2], mju_norm3(&data->cvel[6 * last + 3]),
              data->energy[0] + data->energy[1]);
  const bool diverged = data->warning[mjWARN_BADQACC].number > 0;
  mj_deleteData(data);
  mj_deleteModel(model);
  return diverged ? 3 : 0;
}
