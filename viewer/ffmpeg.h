// One run of the program ffmpeg.
#pragma once

#include <sys/types.h>

#include <cstdint>
#include <filesystem>
#include <span>
#include <string>
#include <vector>

namespace wriggle::viewer {

/// Started from PATH with no shell. Failures throw `Error` with what ffmpeg said. If it is
/// destroyed before `finish`, ffmpeg is stopped.
class Ffmpeg {
 public:
  explicit Ffmpeg(std::vector<std::string> arguments);
  Ffmpeg(const Ffmpeg&) = delete;
  Ffmpeg& operator=(const Ffmpeg&) = delete;
  ~Ffmpeg();

  /// A path as an argument that ffmpeg takes for neither an option nor an address.
  static std::string file(const std::filesystem::path& path) { return "file:" + path.string(); }

  /// To its standard input.
  void send(std::span<const std::uint8_t> bytes);

  /// Ends the input and waits for success.
  void finish();

 private:
  struct Descriptor {
    int number = -1;

    Descriptor() = default;
    Descriptor(const Descriptor&) = delete;
    Descriptor& operator=(const Descriptor&) = delete;
    ~Descriptor();
  };

  int wait();

  Descriptor input_;
  Descriptor messages_;
  pid_t process_ = 0;
};

}  // namespace wriggle::viewer
