#include "bench/planning/problems.h"

#include <fstream>
#include <nlohmann/json.hpp>

namespace wriggle::bench {
namespace {

using nlohmann::json;

Vec3 vector_of(const json& list) { return {list.at(0), list.at(1), list.at(2)}; }

Part obstacle_of(const json& given) {
  const json& turn = given.at("quaternion_xyzw");
  Part part{.body_from_part = {vector_of(given.at("position")),
                               normalized(Quat{turn.at(0), turn.at(1), turn.at(2), turn.at(3)})}};
  const std::string type = given.at("type");
  if (type == "box") {
    part.shape = {.kind = Shape::Kind::box, .size = vector_of(given.at("size"))};
  } else if (type == "sphere") {
    part.shape = {.kind = Shape::Kind::sphere, .radius = given.at("radius")};
  } else if (type == "cylinder") {
    part.shape = {Shape::Kind::cylinder, {}, given.at("radius"), given.at("length")};
  } else {
    throw std::runtime_error("an obstacle must be a box, a sphere or a cylinder, not " + type);
  }
  return part;
}

void read_family(const std::filesystem::path& file, const robot::RobotFile& robot,
                 std::vector<Problem>& problems) {
  const json family = json::parse(std::ifstream(file));
  std::vector<double> posture = robot::rest_posture(robot.tree);
  const json others = family.value("other_joints", json::object());
  for (const auto& entry : others.items()) {
    const int variable = robot.tree.find_variable(entry.key());
    if (variable >= 0) posture[variable] = entry.value();
  }
  std::vector<int> moving;
  for (const std::string name : family.at("joint_names")) {
    moving.push_back(robot.tree.find_variable(name));
    if (moving.back() < 0) throw std::runtime_error("the robot has no joint " + name);
  }
  for (const json& given : family.at("problems")) {
    Problem problem{file.stem(), robot.tree.restricted(moving, posture), {}, {}};
    given.at("start").get_to(problem.query.start);
    given.at("goal").get_to(problem.query.goals.emplace_back());
    if (problem.query.start.size() != moving.size() ||
        problem.query.goals[0].size() != moving.size()) {
      throw std::runtime_error("a start or goal needs a value for each of joint_names");
    }
    for (const json& obstacle : given.at("obstacles")) {
      problem.obstacles.push_back(obstacle_of(obstacle));
    }
    problems.push_back(std::move(problem));
  }
}

}  // namespace

std::vector<Problem> read_problems(const std::filesystem::path& folder,
                                   const robot::RobotFile& robot) {
  std::set<std::filesystem::path> files;
  for (const auto& entry : std::filesystem::directory_iterator(folder)) {
    if (entry.path().extension() == ".json") files.insert(entry.path());
  }
  std::vector<Problem> problems;
  for (const std::filesystem::path& file : files) {
    try {
      read_family(file, robot, problems);
    } catch (const std::exception& error) {
      throw std::runtime_error(file.string() + ": " + error.what());
    }
  }
  if (problems.empty()) throw std::runtime_error(folder.string() + ": it holds no problems");
  return problems;
}

robot::JointSpace space_of(const robot::RobotFile& robot, const Problem& problem) {
  std::vector<collision::Object> objects = robot.links;
  objects.push_back({.parts = collision::prepare(problem.obstacles)});
  const auto may_touch = [&](int a, int b) { return robot.may_touch(a, b); };
  return {problem.tree, collision::Checker(problem.tree, std::move(objects), may_touch)};
}

}  // namespace wriggle::bench
