// OpenGL with no display.
#pragma once

namespace wriggle::viewer {

/// An OpenGL 3.3 context that is current on this thread for as long as it lives. It draws on a
/// graphics card if there is one, and otherwise in software. Throws `Error` if it can do neither.
class Offscreen {
 public:
  Offscreen();
  Offscreen(const Offscreen&) = delete;
  Offscreen& operator=(const Offscreen&) = delete;
  ~Offscreen();

  /// To use it beside another, or from another thread.
  void set_current(bool current);

 private:
  [[maybe_unused]] void* display_ = nullptr;  // The platform's handles, without its header.
  void* context_ = nullptr;
};

}  // namespace wriggle::viewer
