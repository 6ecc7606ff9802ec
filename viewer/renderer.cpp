#include "viewer/renderer.h"

#include <algorithm>
#include <optional>

#include "viewer/gl.h"
#include "viewer/props.h"
#include "viewer/shaders.h"
#include "viewer/sun.h"

namespace wriggle::viewer {
namespace {

constexpr Colour sky{0.925F, 0.94F, 0.955F};
constexpr int samples = 4;  // Every OpenGL 3.3 driver has this many.

// In multiples of the camera's distance.
constexpr double near_plane = 0.02;
constexpr double far_plane = 100;
constexpr double ground_reach = 20;
constexpr double ground_haze = 1.5;
constexpr double solid_haze = 8;

/// A rectangle of pixels.
struct Patch {
  int left = 0;
  int bottom = 0;
  int right = 0;
  int top = 0;

  bool operator==(const Patch&) const = default;
};

}  // namespace

double grid_cell(const Camera& camera) {
  const double wanted = camera.distance / 6;
  const double decade = std::pow(10.0, std::floor(std::log10(wanted)));
  return decade * (wanted >= 5 * decade ? 5 : wanted >= 2 * decade ? 2 : 1);
}

class Renderer::Passes {
 public:
  Passes() {
    Triangles square{{}, {0, 1, 2, 2, 1, 3}};
    for (const float y : {-1.0F, 1.0F}) {
      for (const float x : {-1.0F, 1.0F}) square.vertices.push_back({{x, y, 0}, {}, {}});
    }
    square_.upload(square);
  }

  void load(const Stage& stage, const Frame& first) { props_.load(stage, first); }

  void draw(const Frame& frame, const Drawing& more, const Shot& shot) {
    prepare(shot);
    props_.arrange(frame, more, shot.camera.target,
                   shot.smooth_edges ? 0 : shot.camera.distance / 50);
    glEnable(GL_DEPTH_TEST);
    sun_.cast(props_.solids(), shot.camera);

    glViewport(0, 0, shot.width, shot.height);
    glEnable(GL_FRAMEBUFFER_SRGB);
    // Multisampling triples the cost in software, and grounds and lines smooth themselves. So only
    // the patch that holds solids is multisampled, over a plain picture.
    const Patch patch = shot.smooth_edges ? patch_with_edges() : Patch{};
    if (patch != whole()) draw_into(*picture_);
    if (patch != Patch{}) {
      glEnable(GL_SCISSOR_TEST);
      glScissor(patch.left, patch.bottom, patch.right - patch.left, patch.top - patch.bottom);
      draw_into(*multisampled_);
      glBindFramebuffer(GL_DRAW_FRAMEBUFFER, picture_->framebuffer());
      glBlitFramebuffer(patch.left, patch.bottom, patch.right, patch.top, patch.left, patch.bottom,
                        patch.right, patch.top, GL_COLOR_BUFFER_BIT, GL_NEAREST);
      glDisable(GL_SCISSOR_TEST);
    }
    glDisable(GL_FRAMEBUFFER_SRGB);
  }

  /// Makes the last picture the one that OpenGL reads from, and tells how it was drawn.
  [[nodiscard]] const Shot& bind_picture() const {
    glBindFramebuffer(GL_READ_FRAMEBUFFER, picture_.value().framebuffer());
    return shot_;
  }

 private:
  void prepare(const Shot& shot) {
    if (!picture_ || shot.width != shot_.width || shot.height != shot_.height) {
      multisampled_.reset();
      picture_.emplace(shot.width, shot.height, 0);
    }
    if (shot.smooth_edges && !multisampled_)
      multisampled_.emplace(shot.width, shot.height, samples);
    shot_ = shot;
    Camera centred = shot.camera;
    centred.target = {};
    world_from_eye_ = centred.world_from_eye();
  }

  [[nodiscard]] Patch whole() const { return {0, 0, shot_.width, shot_.height}; }

  [[nodiscard]] Patch patch_with_edges() const {
    if (props_.grounds().size() > 1) return whole();  // They meet in an edge.
    Bounds seen;
    for (const Solid& solid : props_.solids()) {
      for (const Vec3& corner : solid.bounds.corners()) {
        const Vec3 point = shot_.camera.project(
            shot_.camera.target + solid.world_from_body * corner, 1.0 * shot_.width / shot_.height);
        if (point.z <= 0) return whole();
        seen.add(point);
      }
    }
    const auto pixel = [](double across, int pixels, int margin) {
      return static_cast<int>(std::clamp((across + 1) / 2 * pixels + margin, 0.0, 1.0 * pixels));
    };
    const Patch patch{pixel(seen.low.x, shot_.width, -1), pixel(seen.low.y, shot_.height, -1),
                      pixel(seen.high.x, shot_.width, 2), pixel(seen.high.y, shot_.height, 2)};
    if (patch.left >= patch.right || patch.bottom >= patch.top) return {};
    const int area = (patch.right - patch.left) * (patch.top - patch.bottom);
    return area > shot_.width * shot_.height / 2 ? whole() : patch;
  }

  void draw_into(const gl::Target& target) const {
    glBindFramebuffer(GL_FRAMEBUFFER, target.framebuffer());
    const Floats4 clear = linear(sky);
    glClearColor(clear[0], clear[1], clear[2], 1);
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
    draw_grounds(true);
    draw_opaque();

    glEnable(GL_BLEND);
    glBlendFuncSeparate(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA, GL_ZERO, GL_ONE);
    glDepthMask(GL_FALSE);
    draw_lines();
    draw_grounds(false);
    draw_translucent();
    glDepthMask(GL_TRUE);
    glDisable(GL_BLEND);
  }

  void use(const gl::Program& program, double haze) const {
    const double distance = shot_.camera.distance;
    const double zoom = 1 / Camera::half_height;
    const double depth = far_plane - near_plane;
    program.use();
    program.set("eye_from_world", inverse(world_from_eye_));
    program.set(
        "lens",
        Floats4{static_cast<float>(zoom * shot_.height / shot_.width), static_cast<float>(zoom),
                static_cast<float>(-(far_plane + near_plane) / depth),
                static_cast<float>(-2 * far_plane * near_plane / depth * distance)});
    program.set("eye", world_from_eye_.position);
    program.set("sky", linear(sky));
    program.set("haze", haze * distance);
    sun_.shine_on(program);
  }

  void draw_grounds(bool opaque_ones) const {
    const double cell = grid_cell(shot_.camera);
    use(ground_, ground_haze);
    ground_.set("reach", ground_reach * shot_.camera.distance);
    ground_.set("cell", cell);
    for (const Ground& ground : props_.grounds()) {
      if (opaque(ground.colour) != opaque_ones) continue;
      // An endless plane is a square under the target, with the grid slid to match.
      const Pose plane_from_world = inverse(ground.world_from_plane);
      const Vec3 under{plane_from_world.position.x, plane_from_world.position.y, 0};
      ground_.set("world_from_body", ground.world_from_plane * Pose{under});
      ground_.set("grid_origin",
                  Vec3{std::remainder(under.x / cell, 2), std::remainder(under.y / cell, 2), 0});
      ground_.set("colour", linear(ground.colour));

      // Seen from below, a ground would hide everything, so there it is only a backdrop.
      const bool hides = ground.real && (plane_from_world * world_from_eye_.position).z > 0;
      if (!hides) glDisable(GL_DEPTH_TEST);
      square_.draw();
      glEnable(GL_DEPTH_TEST);
    }
  }

  void draw_solid(const Solid& solid) const {
    solid_.set("world_from_body", solid.world_from_body);
    solid.batch->draw(solid.first_index, solid.indices);
  }

  void draw_opaque() const {
    use(solid_, solid_haze);
    for (const Solid& solid : props_.solids()) {
      if (solid.opaque) draw_solid(solid);
    }
  }

  /// From far to near, and the far side of each before its near side.
  void draw_translucent() const {
    std::vector<std::pair<double, const Solid*>> order;
    for (const Solid& solid : props_.solids()) {
      const Vec3 centre = solid.world_from_body * solid.bounds.centre();
      const double distance = norm(centre - world_from_eye_.position);
      if (!solid.opaque && std::isfinite(distance)) order.emplace_back(-distance, &solid);
    }
    std::sort(order.begin(), order.end());
    use(solid_, solid_haze);
    glEnable(GL_CULL_FACE);
    for (const auto& [nearness, solid] : order) {
      for (const GLenum hidden : {GL_FRONT, GL_BACK}) {
        glCullFace(hidden);
        draw_solid(*solid);
      }
    }
    glDisable(GL_CULL_FACE);
  }

  void draw_lines() const {
    use(line_, solid_haze);
    line_.set("viewport", Vec3{1.0 * shot_.width, 1.0 * shot_.height, 0});
    line_.set("line_width", 1 + 1.7 * shot_.height / 720);
    props_.lines().draw();
  }

  gl::Program solid_{{shaders::lens, shaders::solid_vertex},
                     {shaders::shadow_space, shaders::daylight, shaders::solid_fragment}};
  gl::Program ground_{{shaders::lens, shaders::shadow_space, shaders::ground_vertex},
                      {shaders::daylight, shaders::ground_fragment}};
  gl::Program line_{{shaders::lens, shaders::line_vertex}, {shaders::line_fragment}};
  gl::Batch square_;
  Props props_;
  Sun sun_;

  Shot shot_;
  Pose world_from_eye_;
  std::optional<gl::Target> multisampled_;
  std::optional<gl::Target> picture_;
};

Renderer::Renderer() : passes_(std::make_unique<Passes>()) {}
Renderer::~Renderer() = default;

void Renderer::load(const Stage& stage, const Frame& first) { passes_->load(stage, first); }

void Renderer::draw(const Frame& frame, const Drawing& more, const Shot& shot) {
  passes_->draw(frame, more, shot);
}

void Renderer::wait() { glFinish(); }

Image Renderer::read() const {
  const Shot& shot = passes_->bind_picture();
  const std::size_t width = shot.width;
  const std::size_t height = shot.height;
  // RGBA is the layout that drivers copy without converting.
  std::vector<std::uint8_t> rgba(4 * width * height);
  glReadPixels(0, 0, shot.width, shot.height, GL_RGBA, GL_UNSIGNED_BYTE, rgba.data());
  Image image{shot.width, shot.height, std::vector<std::uint8_t>(3 * width * height)};
  for (std::size_t row = 0; row < height; ++row) {
    const std::uint8_t* from = &rgba[4 * width * (height - 1 - row)];
    std::uint8_t* to = &image.rgb[3 * width * row];
    for (std::size_t x = 0; x < width; ++x, from += 4) to = std::copy_n(from, 3, to);
  }
  return image;
}

void Renderer::show(int x, int y, int width, int height) const {
  const Shot& shot = passes_->bind_picture();
  glBindFramebuffer(GL_DRAW_FRAMEBUFFER, 0);
  glBlitFramebuffer(0, 0, shot.width, shot.height, x, y, x + width, y + height, GL_COLOR_BUFFER_BIT,
                    width == shot.width && height == shot.height ? GL_NEAREST : GL_LINEAR);
}

}  // namespace wriggle::viewer
