#pragma once

#include <stdexcept>
#include <string>

namespace wriggle {

/// The program's exit status.
enum class Status { done = 0, failed = 1, bad_input = 2, diverged = 3 };

/// A failure whose message is complete and meant for the user.
class Error : public std::runtime_error {
 public:
  explicit Error(const std::string& message, Status status = Status::bad_input)
      : std::runtime_error(message), status_(status) {}

  [[nodiscard]] Status status() const { return status_; }

 private:
  Status status_;
};

}  // namespace wriggle
