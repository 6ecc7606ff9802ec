#include "viewer/ffmpeg.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <csignal>
#include <system_error>

#include "runner/error.h"
#include "runner/files.h"

extern char** environ;

namespace wriggle::viewer {
namespace {

[[noreturn]] void cannot_start(int cause) {
  if (cause == ENOENT) {
    throw Error(
        "a video needs the program ffmpeg, which is not on PATH: install it, or write a .png");
  }
  throw Error("cannot start ffmpeg: " + std::generic_category().message(cause));
}

}  // namespace

Ffmpeg::Descriptor::~Descriptor() {
  if (number >= 0) close(number);
}

Ffmpeg::Ffmpeg(std::vector<std::string> arguments) {
  arguments.insert(arguments.begin(),
                   {"ffmpeg", "-nostdin", "-xerror", "-loglevel", "error", "-y"});
  std::vector<char*> argv(arguments.size() + 1);
  std::ranges::transform(arguments, argv.begin(), [](std::string& text) { return text.data(); });

  // Unlike a pipe, a socket can be written to without SIGPIPE ending this process if ffmpeg dies.
  std::array<int, 2> ends{};
  if (socketpair(AF_UNIX, SOCK_STREAM, 0, ends.data()) != 0) cannot_start(errno);
  input_.number = ends[0];
  Descriptor far_end;
  far_end.number = ends[1];
  // Its messages go to a file, which cannot stall it as a pipe would.
  const ScratchFolder scratch;
  messages_.number = open((scratch.path / "messages").c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0600);
  if (messages_.number < 0) cannot_start(errno);
  for (const int end : ends) fcntl(end, F_SETFD, FD_CLOEXEC);

  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, far_end.number, STDIN_FILENO);
  posix_spawn_file_actions_adddup2(&actions, messages_.number, STDOUT_FILENO);
  posix_spawn_file_actions_adddup2(&actions, messages_.number, STDERR_FILENO);
  const int cause = posix_spawnp(&process_, argv[0], &actions, nullptr, argv.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  if (cause != 0) cannot_start(cause);
}

Ffmpeg::~Ffmpeg() {
  if (process_ == 0) return;
  kill(process_, SIGKILL);
  wait();
}

int Ffmpeg::wait() {
  int status = 0;
  while (waitpid(process_, &status, 0) < 0 && errno == EINTR) {
  }
  process_ = 0;
  return status;
}

void Ffmpeg::send(std::span<const std::uint8_t> bytes) {
  while (!bytes.empty()) {
    const ssize_t sent = ::send(input_.number, bytes.data(), bytes.size(), MSG_NOSIGNAL);
    if (sent >= 0) {
      bytes = bytes.subspan(sent);
    } else if (errno != EINTR) {
      finish();
      throw Error("ffmpeg stopped before the end of the video");
    }
  }
}

void Ffmpeg::finish() {
  shutdown(input_.number, SHUT_WR);
  const int status = wait();
  std::string said(2000, '\0');
  said.resize(std::max<ssize_t>(0, pread(messages_.number, said.data(), said.size(), 0)));
  said.erase(said.find_last_not_of('\n') + 1);
  if (WIFEXITED(status) && WEXITSTATUS(status) == 0) {
    // It may run out of room as it ends a file, and say so only in words.
    if (!said.empty()) throw Error("ffmpeg failed: " + said);
    return;
  }
  throw Error(fmt::format("ffmpeg failed with {} {}{}{}", WIFEXITED(status) ? "status" : "signal",
                          WIFEXITED(status) ? WEXITSTATUS(status) : WTERMSIG(status),
                          said.empty() ? "" : ": ", said));
}

}  // namespace wriggle::viewer
