// Writing and reading walk a recording by the same `transfer` functions, so they cannot disagree.
// Lengths are single precision, rotations 16 bits a part and colours 8. Scenery is stored once, and
// a skin's triangles only when they change.
#include "runner/output/recording.h"

#include <algorithm>
#include <cmath>

#include "runner/error.h"

namespace wriggle {
namespace {

constexpr StoredKind sketch_kind{"sketch", 1};
constexpr double farthest = 1e30;  // m
constexpr double longest = 2e7;    // s, which is more than any scene lasts

struct Out {
  StoredWriter& file;

  template <class Stored, class T>
  void as(T& value, double scale = 1) {
    const double scaled = static_cast<double>(value) * scale;
    file.put(static_cast<Stored>(
        std::is_integral_v<Stored> ? std::round(std::isnan(scaled) ? 0 : scaled) : scaled));
  }
  /// A scene that is about to diverge still leaves a recording that opens.
  void length(double value) {
    file.put(std::isnan(value) ? 0.F : static_cast<float>(std::clamp(value, -farthest, farthest)));
  }
  void text(std::string& text) { file.put(text); }
  template <class T>
  void size(std::vector<T>& list) {
    file.put_count(list.size());
  }
  static void require(bool /*sound*/) {}
};

struct In {
  StoredReader& file;

  template <class Stored, class T>
  void as(T& value, double scale = 1) {
    value = static_cast<T>(file.get<Stored>() / scale);
  }
  template <class T>
  void length(T& value) {
    value = file.get<float>();
    require(std::isfinite(value));
  }
  void text(std::string& text) { text = file.get_text(); }
  template <class T>
  void size(std::vector<T>& list) {
    list.resize(file.get_count(4));
  }
  void require(bool sound) const {
    if (!sound) file.damaged();
  }
};

template <class Io>
void transfer(Io& io, Vec3& v) {
  for (int axis = 0; axis < 3; ++axis) io.length(v[axis]);
}

template <class Io>
void transfer(Io& io, Pose& pose) {
  transfer(io, pose.position);
  Quat& q = pose.orientation;
  for (double* part : {&q.x, &q.y, &q.z, &q.w}) io.template as<std::int16_t>(*part, 32767);
  q = q.x == 0 && q.y == 0 && q.z == 0 && q.w == 0 ? Quat{} : normalized(q);
}

template <class Io>
void transfer(Io& io, Colour& colour) {
  for (float* part : {&colour.red, &colour.green, &colour.blue, &colour.alpha}) {
    *part = std::clamp(*part, 0.F, 1.F);
    io.template as<std::uint8_t>(*part, 255);
  }
}

template <class Io>
void transfer(Io& io, Mesh& mesh, const Mesh* before) {
  io.size(mesh.vertices);
  for (Vec3& vertex : mesh.vertices) transfer(io, vertex);
  bool same = before != nullptr && before->triangles == mesh.triangles;
  io.template as<std::uint8_t>(same);
  if (same && before != nullptr) mesh.triangles = before->triangles;
  if (!same) io.size(mesh.triangles);
  for (std::array<int, 3>& triangle : mesh.triangles) {
    for (int& corner : triangle) {
      if (!same) io.template as<std::int32_t>(corner);
      io.require(corner >= 0 && static_cast<std::size_t>(corner) < mesh.vertices.size());
    }
  }
}

template <class Io>
void transfer(Io& io, HeightField& field) {
  for (int* count : {&field.columns, &field.rows}) io.template as<std::int32_t>(*count);
  for (double* cell : {&field.cell_x, &field.cell_y}) io.template as<double>(*cell);
  io.size(field.heights);
  io.require(field.columns >= 2 && field.rows >= 2 && field.cell_x > 0 && field.cell_y > 0 &&
             field.cell_x + field.cell_y < farthest &&
             field.heights.size() == field.index(0, field.rows));
  for (float& height : field.heights) io.length(height);
  field.lowest = std::ranges::min(field.heights);
  field.highest = std::ranges::max(field.heights);
}

template <class Io>
void transfer(Io& io, Part& part) {
  Shape& shape = part.shape;
  int kind = static_cast<int>(shape.kind);
  io.template as<std::uint8_t>(kind);
  io.require(kind <= static_cast<int>(Shape::Kind::height_field));
  shape.kind = static_cast<Shape::Kind>(kind);
  transfer(io, shape.size);
  io.length(shape.radius);
  io.length(shape.length);
  if (shape.kind == Shape::Kind::mesh) {
    Mesh mesh = shape.mesh ? *shape.mesh : Mesh{};
    transfer(io, mesh, nullptr);
    shape.mesh = std::make_shared<const Mesh>(std::move(mesh));
  }
  if (shape.kind == Shape::Kind::height_field) {
    HeightField field = shape.field ? *shape.field : HeightField{};
    transfer(io, field);
    shape.field = std::make_shared<const HeightField>(std::move(field));
  }
  transfer(io, part.body_from_part);
  transfer(io, part.colour);
}

template <class Io>
void transfer(Io& io, Drawing& drawing, const Drawing& before) {
  io.size(drawing.lines);
  for (Drawing::Line& line : drawing.lines) {
    transfer(io, line.from);
    transfer(io, line.to);
    transfer(io, line.colour);
  }
  io.size(drawing.balls);
  for (Drawing::Ball& ball : drawing.balls) {
    transfer(io, ball.centre);
    io.length(ball.radius);
    transfer(io, ball.colour);
  }
  io.size(drawing.skins);
  for (std::size_t i = 0; Drawing::Skin & skin : drawing.skins) {
    transfer(io, skin.mesh, i < before.skins.size() ? &before.skins[i].mesh : nullptr);
    skin.colours.resize(skin.mesh.vertices.size());
    for (Colour& colour : skin.colours) transfer(io, colour);
    ++i;
  }
}

template <class Io>
void transfer(Io& io, Stage& stage) {
  io.size(stage.bodies);
  for (BodyInfo& body : stage.bodies) {
    io.text(body.model);
    io.text(body.name);
    io.text(body.parent);
    io.template as<double>(body.mass);
    io.template as<std::uint8_t>(body.moves);
    io.size(body.parts);
    for (Part& part : body.parts) transfer(io, part);
  }
  io.size(stage.actors);
  for (std::string& actor : stage.actors) io.text(actor);
  io.size(stage.metrics);
  for (Channel& metric : stage.metrics) {
    for (std::string* text : {&metric.name, &metric.unit, &metric.help}) io.text(*text);
  }
  transfer(io, stage.sketch, {});
}

/// `before` is the previous frame, or an empty one.
template <class Io>
void transfer(Io& io, const Stage& stage, Frame& frame, const Frame& before) {
  io.template as<double>(frame.time);
  frame.poses.resize(stage.bodies.size());
  for (std::size_t i = 0; i < frame.poses.size(); ++i) {
    if (stage.bodies[i].moves || before.poses.empty()) {
      transfer(io, frame.poses[i]);
    } else {
      frame.poses[i] = before.poses[i];
    }
  }
  frame.centres.resize(stage.actors.size());
  for (Vec3& centre : frame.centres) transfer(io, centre);
  frame.metrics.resize(stage.metrics.size());
  for (double& metric : frame.metrics) io.template as<float>(metric);
  transfer(io, frame.drawing, before.drawing);
}

class Recording final : public Motion {
 public:
  explicit Recording(const std::filesystem::path& file)
      : title_(file.filename().string()),
        file_(file, recording_kind),
        period_(file_.get<double>()) {
    In in{file_};
    transfer(in, stage_);

    first_frame_ = file_.position;
    // Read it all once, to learn its length and to meet any damage now. Time counts from its start.
    read_frame();
    start_ = frame_.time;
    while (!file_.at_end()) read_frame();
    duration_ = frame_.time - start_;
    in.require(period_ > 0 && std::isfinite(period_) && duration_ < longest &&
               duration_ / period_ < static_cast<double>(file_.position));
    reset();
  }

  [[nodiscard]] std::string title() const override { return title_; }
  [[nodiscard]] const Stage& stage() const override { return stage_; }
  [[nodiscard]] Frame frame() const override {
    Frame shown = frame_;
    shown.time = time();
    return shown;
  }
  [[nodiscard]] double time() const override { return frame_.time - start_; }
  [[nodiscard]] double duration() const override { return duration_; }
  [[nodiscard]] double period() const override { return period_; }
  [[nodiscard]] bool finished() const override { return file_.at_end(); }

  void step() override {
    if (!finished()) read_frame();
  }
  void reset() override {
    file_.position = first_frame_;
    frame_ = {};
    read_frame();
  }

  [[nodiscard]] std::string state_hash() const override { return {}; }

 private:
  void read_frame() {
    In in{file_};
    Frame next;
    transfer(in, stage_, next, frame_);
    in.require(next.time >= frame_.time);
    frame_ = std::move(next);
  }

  std::string title_;
  StoredReader file_;
  double period_;
  Stage stage_;
  std::size_t first_frame_ = 0;
  double start_ = 0;
  double duration_ = 0;
  Frame frame_;
};

}  // namespace

Recorder::Recorder(const std::filesystem::path& file, Stage stage, double period)
    : out_(file, recording_kind), stage_(std::move(stage)) {
  out_.put(period);
  Out out{out_};
  transfer(out, stage_);
}

void Recorder::add(Frame frame) {
  Out out{out_};
  transfer(out, stage_, frame, last_);
  last_ = std::move(frame);
}

void write_sketch(const std::filesystem::path& file, Drawing sketch) {
  StoredWriter writer(file, sketch_kind);
  Out out{writer};
  transfer(out, sketch, {});
  writer.commit();
}

Drawing read_sketch(const std::filesystem::path& file) {
  StoredReader reader(file, sketch_kind);
  In in{reader};
  Drawing sketch;
  transfer(in, sketch, {});
  return sketch;
}

std::unique_ptr<Motion> open_recording(const std::filesystem::path& file) {
  return std::make_unique<Recording>(file);
}

}  // namespace wriggle
