// The figure as a Bullet multibody. Its drives are so strong that it follows its targets exactly,
// and pushes aside whatever is loose.
#include <fmt/format.h>

#include <algorithm>

#include "formats/mesh.h"
#include "formats/plain_text.h"
#include "formats/words.h"
#include "kinematics/figure/character.h"
#include "kinematics/figure/fitting.h"
#include "kinematics/figure/limits.h"
#include "kinematics/figure/reach_space.h"
#include "kinematics/figure/walk.h"
#include "models/humanoid/hand.h"
#include "models/humanoid/pieces.h"
#include "models/humanoid/plugins.h"

namespace wriggle::humanoid {
namespace {

using namespace figure;

/// A fixed anchor, and then a link for each frame.
std::vector<LinkPlan> link_plans(const Figure& figure, const Posture& posture, bool skinned) {
  const std::vector<Pose> poses = figure.tree.poses(Posture(at::count));
  std::vector<LinkPlan> plans{{.name = "anchor"}};
  for (std::size_t i = 0; i < poses.size(); ++i) {
    const kinematics::Frame& frame = figure.tree.frames[i];
    const Figure::Segment& segment = figure.segments[i];
    using enum JointPlan::Kind;
    LinkPlan plan{.name = frame.name,
                  .tree_from_link = poses[i],
                  .parts = segment.digit ? std::vector<Part>{} : segment.parts,
                  .mass = std::max(segment.mass, 1e-3),
                  .parent = frame.parent + 1,
                  .joint = {std::array{fixed, hinge, slider, ball}[static_cast<int>(frame.joint)],
                            poses[i].position, frame.axis},
                  .looks = segment.parts};
    plan.looks.insert(plan.looks.end(), segment.looks.begin(), segment.looks.end());
    // Under a skin, only what the hands carry is to be seen.
    const bool tool = std::ranges::count(figure.arms, static_cast<int>(i), &Figure::Arm::tool) > 0;
    if (skinned && !tool && !plan.looks.empty()) plan.looks = {{{.radius = 1e-3}}};
    if (plan.parts.empty()) plan.inertia = {{segment.centre}, {1e-4, 1e-4, 1e-4}};
    if (frame.variable_count() == 1) plan.joint.angle = frame.gain * posture[frame.variable];
    if (frame.variable_count() == 3) plan.joint.turn = three(posture, frame.variable);
    plans.push_back(std::move(plan));
  }
  return plans;
}

class Humanoid final : public Model, public Aimed, public Movable, public Figured, public Rigged {
 public:
  void declare(Parameters& p) override {
    height_given_ =
        p.add("height", height_, "From soles to crown. A glTF `character` has its own by default.",
              {.unit = "m", .limits = {0.3, 5}, .usual = {1.5, 2}});
    p.file("character", character_file_,
           "A rigged glTF file for its proportions, skeleton and skin; or a BVH file for the first "
           "two.");
    bones_given_ =
        p.group("bones", "The character's names for bones that are not found by themselves.", [&] {
          for (const Side side : sides) {
            for (std::size_t i = 0; i < limb_words.size(); ++i)
              p.add(name_of(side) + "_" + limb_words.at(i), bone_names_[side][i], "Its bone.");
          }
        });
    p.add("mass", mass_, "Of all of it.", {.unit = "kg", .limits = {1, 1e4}, .usual = {45, 110}});
    p.numbers("joints", joints_, "Where joints start. Under a motion, they stay there.",
              {.unit = "rad"});
    p.file("motion", file_, "A BVH file, which it plays unless it has a controller.");
    walks_ = p.group("walk", "A generated walk straight ahead, in place of a `motion`.", [&] {
      p.add("distance", distance_, "From standing to standing.",
            {.unit = "m", .limits = {0.1, 1000}, .usual = {1, 10}});
      p.add("speed", speed_, "Once under way.", {.unit = "m/s", .limits = {0.2, 1.6}});
    });
    p.group("carries",
            "Shapes fixed in a hand. There x is along the fingers, and z to the thumb's side.",
            [&] {
              p.list("left", props_[left], "In the left hand.");
              p.list("right", props_[right], "In the right hand.");
            });
    p.named("style", style_,
            "The ranges that a reach samples, by the control layer's coordinates.");
    paint_.declare(p);
  }

  void build(Site& site) override {
    world_ = &site.world();
    name_ = site.name();
    read_character(site);
    figure_ =
        std::make_shared<Figure>(character_ ? character_->stature : height_, mass_, paint_.colour(),
                                 std::array{parts_of(props_[left], "carries.left"),
                                            parts_of(props_[right], "carries.right")},
                                 character_ ? character_->proportions : Proportions{});
    if (character_) character_->bind(*figure_);
    const Pose& placed = site.placement().world_from_model;
    if ((placed.orientation * Vec3{0, 0, 1}).z < 1 - 1e-9) {
      throw InvalidParameter("orientation", "a humanoid stands upright; give it a 'heading'");
    }
    Foot start{placed.position, heading_of(placed.orientation)};
    if (const auto ground = world_->ground(start.place.x, start.place.y);
        ground && site.placement().rests) {
      start.place.z = ground->point.z;
    }
    choose_motion(start);
    plays_ = clip_ && !site.controlled();
    links_ = world_->add(TreePlan{.root = TreePlan::Root::fixed,
                                  .links = link_plans(*figure_, targets_, skinned()),
                                  .meets_scenery = false});
    for (Link* link : links_) {
      for (Axis& axis : link->axes()) axis.drive.law = Axis::Drive::Law::exact;
    }
    for (const Side side : sides) hands_[side].attach(*world_, link(figure_->arms[side].tool));
    add_channels(site);
  }

  void act(double period) override {
    time_ += period;
    if (plays_) clip_->sample(time_, targets_);
    for (Hand& hand : hands_) hand.act();
    for (int i = 0; const kinematics::Frame& frame : figure_->tree.frames) {
      const std::span<Axis> axes = link(i++).axes();
      if (axes.size() == 1) {
        const double target = frame.gain * targets_[frame.variable] - lift(frame.variable);
        axes[0].drive.speed = (target - axes[0].angle) / period;
      } else if (axes.size() == 3) {
        using kinematics::from_rotation_vector;
        const Quat now = from_rotation_vector({axes[0].angle, axes[1].angle, axes[2].angle});
        const Vec3 turn =
            rotation_vector(inverse(now) * from_rotation_vector(three(targets_, frame.variable)));
        for (int k = 0; k < 3; ++k) axes[k].drive.speed = turn[k] / period;
      }
    }
  }

  void step(double dt) override {
    for (Hand& hand : hands_) hand.step(dt);
  }

  void state(State& state) override {
    state.add("time", time_);
    for (const Side side : sides) hands_[side].state(state, "grip." + name_of(side));
  }

  void draw(Drawing& drawing) const override {
    if (!skinned()) return;
    const Rig& own = character_->rig;
    const std::vector<Pose> motions = own.motions(character_->bone_poses(frame_poses()));
    Drawing::Skin& skin = drawing.skins.emplace_back(own.skin);
    for (std::size_t i = 0; Vec3 & vertex : skin.mesh.vertices)
      vertex = own.moved(i++, vertex, motions);
  }

  [[nodiscard]] Rig rig() const override {
    return rig_of(*figure_, character_ ? &*character_ : nullptr, name_);
  }
  [[nodiscard]] std::vector<Pose> bone_poses() const override {
    return bone_poses_of(*figure_, character_ ? &*character_ : nullptr, frame_poses());
  }

  [[nodiscard]] Pose effector(const Goal& goal) const override {
    if (goal.link == "feet") return middle_of(feet_of(*figure_, posture())).pose();
    return link(figure_->arms[hand_for(goal)].tool).pose();
  }

  [[nodiscard]] MotionProblem motion_problem(const Goal& goal, double clearance,
                                             Random random) const override {
    if (goal.link == "feet")
      throw InvalidParameter("goal.link", "the feet need the planner `primitive_sequence`");
    return reach_problem(planning_scene(), goal, hand_for(goal), clearance, random);
  }

  [[nodiscard]] PlanningScene planning_scene() const override {
    PlanningScene now{.figure = figure_, .posture = posture(), .clip = clip_};
    for (const Style& style : style_) now.style.emplace_back(style.name, style.range);
    for (const Body* body : world_->bodies()) {
      const BodyInfo& info = body->info();
      if (info.model == links_[0]->info().model || !body->surface().solid) continue;
      for (const Side side : sides) {
        const std::optional<Grip>& grip = hands_[side].grip();
        if (grip && &grip->object() == body)
          now.held[side] = {now.things.size(), grip->hand_from_object()};
      }
      std::vector<Part> parts = info.parts;
      for (Part& part : parts) part.shape = info.moves ? collision::shrunk(part.shape) : part.shape;
      now.things.push_back(
          {body,
           {body == world_->find(info.model) ? info.model : info.model + "." + info.name, -1,
            body->pose(), collision::prepare(parts)}});
    }
    return now;
  }

 private:
  struct Style {
    std::string name;
    Range range;

    void declare(Parameters& p) {
      p.add("range", range, "The least and the most.", {.limits = {-4, 4}});
    }
  };

  [[nodiscard]] Link& link(int frame) const { return *links_[frame + 1]; }

  [[nodiscard]] bool skinned() const { return character_ && !character_->rig.influences.empty(); }

  [[nodiscard]] std::vector<Pose> frame_poses() const {
    std::vector<Pose> poses;
    for (const Link* own : std::span(links_).subspan(1)) poses.push_back(own->pose());
    return poses;
  }

  void read_character(Site& site) {
    if (character_file_.empty()) {
      if (bones_given_) throw InvalidParameter("bones", "these need a 'character'");
      return;
    }
    const bool bare = lowered(character_file_).ends_with(".bvh");
    std::vector<std::string> warnings;
    Rig source =
        bare ? skeleton_of(bvh::read(character_file_)) : read_rig(character_file_, warnings);
    for (const std::string& warning : warnings) site.warn(warning);
    try {
      character_.emplace(std::move(source), bone_names_,
                         bare || height_given_ ? height_ : automatic);
    } catch (const std::invalid_argument& error) {
      throw InvalidParameter(
          "character",
          std::string(error.what()) + ". Bones can be named under 'bones', such as 'left_hand'");
    }
  }

  /// `rest_on` may have moved the anchor, while the root's variables stay in the world's frame.
  [[nodiscard]] double lift(int variable) const {
    return variable == at::root + 2 ? links_[0]->pose().position.z : 0;
  }

  [[nodiscard]] Posture posture() const {
    Posture now(at::count);
    for (int i = 0; i < at::count; ++i) now[i] = axes_[i]->angle + lift(i);
    return now;
  }

  static Side hand_for(const Goal& goal) {
    if (goal.link.empty() || goal.link == "right_hand") return right;
    if (goal.link == "left_hand") return left;
    throw InvalidParameter("goal.link", "expected 'right_hand', 'left_hand' or 'feet'");
  }

  void choose_motion(const Foot& start) {
    if (walks_ && !file_.empty())
      throw InvalidParameter("walk", "give either a 'walk' or a 'motion'");
    Clip clip{.frames = {standing(*figure_, feet_at(*figure_, start))}};
    if (walks_) clip = generated_walk(*figure_, start, distance_, speed_);
    try {
      if (!file_.empty()) clip = fitted(*figure_, bvh::read(file_), start);
    } catch (const std::invalid_argument& error) {
      throw InvalidParameter("motion", error.what());
    }
    std::vector<std::string> names(at::count);
    std::ranges::transform(figure_->tree.variables, names.begin(), &kinematics::Variable::name);
    for (const auto& [name, value] : joints_) {
      const int variable = figure_->tree.find_variable(name);
      if (variable < 0) {
        throw InvalidParameter("joints." + name,
                               "there is no joint '" + name + "'. " + suggestion(name, names));
      }
      for (Posture& frame : clip.frames) frame[variable] = value;
    }
    targets_ = clip.frames[0];
    if (const std::string_view joint = broken_limit(*figure_, targets_);
        !joint.empty() && !joints_.empty()) {
      throw InvalidParameter("joints", fmt::format("'{}' is beyond its limits", joint));
    }
    for (const Style& style : style_) {
      const std::vector<Coordinate> known = reach_coordinates(*figure_);
      names.resize(known.size());
      std::ranges::transform(known, names.begin(), &Coordinate::name);
      if (std::ranges::count(names, style.name) > 0 && style.range.bounded()) continue;
      throw InvalidParameter("style." + style.name, "expected a coordinate and its 'range'. " +
                                                        suggestion(style.name, names));
    }
    if (clip.frames.size() > 1) clip_ = std::make_shared<Clip>(std::move(clip));
  }

  void add_channels(Site& site) {
    for (int i = 0; const kinematics::Frame& frame : figure_->tree.frames) {
      for (const Axis& axis : link(i++).axes()) {
        if (frame.gain == 1) axes_.push_back(&axis);
      }
    }
    for (int i = 0; const auto& [name, limits, wraps] : figure_->tree.variables) {
      const char* unit = i < at::heading ? "m" : "rad";
      site.actuator({"target." + name, unit, "Where a joint is put.", limits}, targets_[i]);
      site.sensor({"angle." + name, unit, "Where it is."},
                  [this, i] { return axes_[i]->angle + lift(i); });
      ++i;
    }
    for (const Side side : sides) {
      site.actuator({"hold." + name_of(side),
                     "",
                     "From 0.5 up, the hand holds the loose body that is in it.",
                     {0, 1}},
                    hands_[side].hold);
      site.metric({"holding." + name_of(side), "", "1 while the hand holds a body."},
                  [&hand = hands_[side]] { return hand.grip() ? 1 : 0; });
    }
    for (int axis = 0; axis < 3; ++axis) {
      site.metric({fmt::format("tip_{}", "xyz"[axis]), "m", "Where the right hand holds."},
                  [this, axis] { return link(figure_->arms[right].tool).pose().position[axis]; });
    }
  }

  double height_ = 1.75;
  bool height_given_ = false;
  std::string character_file_;
  BoneNames bone_names_;
  bool bones_given_ = false;
  double mass_ = 70;
  std::vector<std::pair<std::string, double>> joints_;
  std::string file_;
  bool walks_ = false;
  double distance_ = 4;
  double speed_ = 1;
  std::array<std::vector<Piece>, 2> props_;
  std::vector<Style> style_;
  Paint paint_{{0.2, 0.52, 0.6}};

  World* world_ = nullptr;
  std::string name_;
  std::optional<Character> character_;
  std::shared_ptr<const Figure> figure_;
  std::shared_ptr<const Clip> clip_;
  bool plays_ = false;
  std::vector<Link*> links_;
  std::vector<const Axis*> axes_;  ///< By variable.
  Posture targets_;
  std::array<Hand, 2> hands_;
  double time_ = 0;
};

}  // namespace

void add_humanoid(Registry& registry) {
  registry.add<Humanoid>("humanoid",
                         "A person who reaches, steps and handles things. Its motions are played "
                         "exactly; it pushes loose bodies and passes through fixed ones.");
}

}  // namespace wriggle::humanoid
