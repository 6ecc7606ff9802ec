// Policies on a MuJoCo model. Training takes Euler's method, and a replay the file's own:
//
//     mujoco_policy MODEL.xml < TASK              trains a linear one by ARS, and prints the CPU
//                                                 seconds and the simulated ones that it took
//     mujoco_policy MODEL.xml POLICY.so < TASK    prints the mean return of an exported one
//
// A task is the fields of `Task` in order, and for training then those of `Search`.
#include <dlfcn.h>
#include <mujoco/mujoco.h>
#include <wriggle/random.h>

#include <algorithm>
#include <array>
#include <cstdio>
#include <ctime>
#include <functional>
#include <iostream>
#include <numeric>
#include <stdexcept>
#include <string>
#include <vector>

namespace {

using Numbers = std::vector<double>;
using Reading = std::function<double()>;
using wriggle::Random;

template <class T>
T next() {
  T value{};
  if (!(std::cin >> value)) throw std::runtime_error("the task is cut short");
  return value;
}

struct Task {
  int steps_per_action = next<int>();
  int actions = next<int>();
  double forward_weight = next<double>();
  double control_cost = next<double>();
  double bonus = next<double>();        ///< For each action taken.
  double reset_noise = next<double>();  ///< In the driven joints.
  int settling_steps = next<int>();     ///< At the policy's starting values, before it runs.
  int bounds = next<int>();             ///< Each is then a channel, its least and its most.
};

struct Search {
  int seed = next<int>();
  int pairs = next<int>();
  int top = next<int>();
  double spread = next<double>();
  double step = next<double>();
  bool normalise = next<bool>();
  double goal = next<double>();
  double patience = next<double>();  ///< CPU seconds
  int sensors = next<int>();         ///< Their names follow.
};

class Robot {
 public:
  explicit Robot(const char* file) {
    std::array<char, 1000> error{};
    model = mj_loadXML(file, nullptr, error.data(), error.size());
    if (model == nullptr) throw std::runtime_error(error.data());
    data = mj_makeData(model);
    for (int i = 0; i < task.bounds; ++i)
      bounds_.push_back({channel(next<std::string>()), next<double>(), next<double>()});
  }

  /// By Wriggle's name for it. Whatever is not a joint's is of the free root.
  [[nodiscard]] Reading channel(const std::string& name) const {
    const std::string quantity = name.substr(0, name.find('.'));
    const auto at = [](const mjtNum* value) { return [value] { return *value; }; };
    if (quantity == "angle" || quantity == "rate") {
      const int joint = mj_name2id(model, mjOBJ_JOINT, name.substr(quantity.size() + 1).c_str());
      if (joint < 0) throw std::runtime_error("there is no " + name);
      return at(quantity == "angle" ? data->qpos + model->jnt_qposadr[joint]
                                    : data->qvel + model->jnt_dofadr[joint]);
    }
    if (quantity == "z") return at(data->qpos + 2);
    if (quantity.starts_with("spin_")) return at(data->qvel + 3 + (quantity.back() - 'x'));
    return [qpos = data->qpos, v = data->qvel, quantity] {
      std::array<mjtNum, 9> r{};
      mju_quat2Mat(r.data(), qpos + 3);
      if (quantity == "roll") return std::atan2(r[7], r[8]);
      if (quantity == "pitch") return std::atan2(-r[6], std::hypot(r[7], r[8]));
      if (quantity == "yaw") return std::atan2(r[3], r[0]);
      if (!quantity.starts_with("velocity_")) throw std::runtime_error("there is no " + quantity);
      const int axis = quantity.back() - 'x';
      return r[axis] * v[0] + r[3 + axis] * v[1] + r[6 + axis] * v[2];
    };
  }

  /// Of `target.NAME`, where that is an actuator's name or its joint's; or else `otherwise`.
  [[nodiscard]] int actuator(const std::string& name, int otherwise) const {
    const char* own = name.c_str() + name.find('.') + 1;
    for (int a = 0; a < model->nu; ++a) {
      if (mj_name2id(model, mjOBJ_ACTUATOR, own) == a ||
          mj_name2id(model, mjOBJ_JOINT, own) == joint_of(a))
        return a;
    }
    return otherwise;
  }

  void reset(Random random) const {
    mj_resetDataKeyframe(model, data, 0);
    for (int a = 0; a < model->nu; ++a)
      data->qpos[model->jnt_qposadr[joint_of(a)]] += task.reset_noise * random.uniform(-1, 1);
  }

  /// `act` sets the controls.
  double episode(const std::function<void()>& act, double bonus) const {
    const double period = task.steps_per_action * model->opt.timestep;
    const auto healthy = [](const Bound& b) { return b.read() > b.least && b.read() < b.most; };
    double total = 0;
    for (int action = 0; action < task.actions; ++action) {
      const double before = data->qpos[0];
      act();
      for (int i = 0; i < task.steps_per_action; ++i) mj_step(model, data);
      total += task.forward_weight * (data->qpos[0] - before) / period + bonus -
               task.control_cost * mju_dot(data->ctrl, data->ctrl, static_cast<int>(model->nu));
      if (!std::ranges::all_of(bounds_, healthy)) break;
    }
    return total;
  }

  Task task;
  mjModel* model;
  mjData* data;

 private:
  struct Bound {
    Reading read;
    double least, most;
  };

  [[nodiscard]] int joint_of(std::ptrdiff_t actuator) const {
    return model->actuator_trnid[2 * actuator];
  }

  std::vector<Bound> bounds_;
};

/// Wriggle's linear `mlp`.
class LinearPolicy {
 public:
  LinearPolicy(const Robot& robot, int sensors)
      : robot_(robot),
        means_(sensors),
        gains_(sensors, 1),
        sums_(sensors),
        squares_(sensors),
        inputs_(sensors + 1, 1) {
    for (int i = 0; i < sensors; ++i) sensors_.push_back(robot.channel(next<std::string>()));
  }

  [[nodiscard]] std::size_t size() const { return inputs_.size() * robot_.model->nu; }

  void act(const Numbers& weights, bool learns) {
    ticks_ += learns ? 1 : 0;
    for (std::size_t i = 0; i < sensors_.size(); ++i) {
      const double value = sensors_[i]();
      inputs_[i] = std::clamp((value - means_[i]) * gains_[i], -10.0, 10.0);
      sums_[i] += learns ? value : 0;
      squares_[i] += learns ? value * value : 0;
    }
    for (std::ptrdiff_t a = 0; a < robot_.model->nu; ++a) {
      const double y =
          mju_dot(&weights[a * inputs_.size()], inputs_.data(), static_cast<int>(inputs_.size()));
      robot_.data->ctrl[a] = robot_.model->actuator_ctrlrange[2 * a + 1] * std::clamp(y, -1.0, 1.0);
    }
  }

  void normalise() {
    for (std::size_t i = 0; i < sensors_.size(); ++i) {
      means_[i] = sums_[i] / ticks_;
      const double variance = squares_[i] / ticks_ - means_[i] * means_[i];
      gains_[i] = variance > 1e-10 ? 1 / std::sqrt(variance) : 1;
    }
  }

 private:
  const Robot& robot_;
  std::vector<Reading> sensors_;
  Numbers means_, gains_, sums_, squares_, inputs_;
  double ticks_ = 0;
};

struct Pair {
  Numbers direction;
  std::array<double, 2> scores;
};

void take_step(std::vector<Pair>& pairs, const Search& search, Numbers& centre) {
  std::ranges::sort(pairs, std::greater(),
                    [](const Pair& p) { return std::ranges::max(p.scores); });
  pairs.resize(search.top);
  double mean = 0;
  double variance = 0;
  for (const Pair& pair : pairs) mean += (pair.scores[0] + pair.scores[1]) / (2 * search.top);
  for (const Pair& pair : pairs) {
    for (const double score : pair.scores) variance += std::pow(score - mean, 2) / (2 * search.top);
  }
  for (const Pair& pair : pairs) {
    const double weight = (pair.scores[0] - pair.scores[1]) / (search.top * std::sqrt(variance));
    for (std::size_t i = 0; i < centre.size() && variance > 0; ++i)
      centre[i] += search.step * weight * pair.direction[i];
  }
}

// Every fifth generation the centre is tried on four draws, off the clock.
void train(const Robot& robot) {
  const Search search;
  robot.model->opt.integrator = mjINT_EULER;
  LinearPolicy policy(robot, search.sensors);
  Random random{static_cast<std::uint64_t>(search.seed)};
  Numbers centre(policy.size());
  double spent = 0;
  double simulated = 0;
  double reached = 0;
  for (int generation = 1; reached < search.goal && spent < search.patience; ++generation) {
    const std::clock_t began = std::clock();
    const Random draw{random.bits()};
    std::vector<Pair> pairs(search.pairs, {Numbers(centre.size()), {}});
    for (Pair& pair : pairs) {
      for (double& part : pair.direction) part = random.normal();
      for (const int side : {0, 1}) {
        Numbers weights = centre;
        for (std::size_t i = 0; i < weights.size(); ++i)
          weights[i] += (1 - 2 * side) * search.spread * pair.direction[i];
        robot.reset(draw);
        pair.scores[side] = robot.episode([&] { policy.act(weights, true); }, 0);
        simulated += robot.data->time;
      }
    }
    take_step(pairs, search, centre);
    if (search.normalise) policy.normalise();
    spent += static_cast<double>(std::clock() - began) / CLOCKS_PER_SEC;
    if (generation % 5 != 0) continue;
    reached = 0;
    for (std::uint64_t trial = 0; trial < 4; ++trial) {
      robot.reset({trial});
      reached += robot.episode([&] { policy.act(centre, false); }, robot.task.bonus) / 4;
    }
  }
  std::printf("%g %g\n", spent, simulated);
}

void replay(const Robot& robot, const char* file) {
  void* library = dlopen(file, RTLD_NOW);
  if (library == nullptr) throw std::runtime_error(std::string("cannot load ") + file);
  const auto symbol = [&](const std::string& name) {
    return dlsym(library, ("policy_" + name).c_str());
  };
  const auto count = [&](const std::string& kind) {
    return *static_cast<int*>(symbol(kind + "_count"));
  };
  const auto name = [&](const std::string& kind, int i) {
    return static_cast<char**>(symbol(kind + "_names"))[i];
  };
  std::vector<Reading> readings(count("sensor"));
  for (int i = 0; Reading & reading : readings) reading = robot.channel(name("sensor", i++));
  std::vector<float> state(count("state"));
  std::vector<float> sensors(readings.size());
  std::vector<float> actuators(count("actuator"));
  const auto control = [&](const float* values) {
    for (int i = 0; i < std::ssize(actuators); ++i)
      robot.data->ctrl[robot.actuator(name("actuator", i), i)] = values[i];
  };
  const auto act = [&] {
    for (std::size_t i = 0; i < sensors.size(); ++i) sensors[i] = static_cast<float>(readings[i]());
    reinterpret_cast<void (*)(float*, const float*, float*)>(symbol("step"))(
        state.data(), sensors.data(), actuators.data());
    control(actuators.data());
  };

  robot.model->opt.timestep =
      1.0 / *static_cast<float*>(symbol("rate")) / robot.task.steps_per_action;
  constexpr std::uint64_t episodes = 10;
  double total = 0;
  for (std::uint64_t trial = 0; trial < episodes; ++trial) {
    robot.reset({trial});
    control(static_cast<float*>(symbol("actuator_starts")));
    for (int i = 0; i < robot.task.settling_steps; ++i) mj_step(robot.model, robot.data);
    reinterpret_cast<void (*)(float*)>(symbol("reset"))(state.data());
    total += robot.episode(act, robot.task.bonus);
  }
  std::printf("%g\n", total / episodes);
}

}  // namespace

int main(int count, char** words) {
  try {
    if (count < 2) throw std::runtime_error("usage: mujoco_policy MODEL.xml [POLICY.so] < TASK");
    mju_user_warning = [](const char* /*message*/) {};
    const Robot robot(words[1]);
    count == 2 ? train(robot) : replay(robot, words[2]);
  } catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 2;
  }
}
