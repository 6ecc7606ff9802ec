// A window on the desktop, with OpenGL and Dear ImGui set up in it.
#pragma once

#include <string>
#include <vector>

struct GLFWwindow;

namespace wriggle::viewer {

/// There is one at a time, on the main thread. Its context is current for as long as it lives.
class Window {
 public:
  /// Keys are the characters that they type, or these.
  static constexpr char32_t escape = 27;
  static constexpr char32_t enter = '\n';

  /// What has come since the last frame.
  struct Input {
    std::vector<char32_t> keys;
    std::string dropped;  ///< A file, or nothing.
  };

  /// Throws `Error` where there is no display, or no OpenGL 3.3 on it.
  Window(int width, int height);
  Window(const Window&) = delete;
  Window& operator=(const Window&) = delete;
  ~Window();

  /// Starts an ImGui frame. With `idle` it first waits a moment for something to happen.
  Input begin_frame(bool idle);

  /// Draws the ImGui frame over what has been drawn, and shows it.
  void end_frame(const std::string& title);

  [[nodiscard]] bool closed() const;

 private:
  struct Library {
    Library();
    ~Library();
  };

  Library library_;
  GLFWwindow* window_ = nullptr;
  Input input_;
  std::string title_;
};

}  // namespace wriggle::viewer
