// Paths into a value, such as `models.snake.links` or `events.0.at`. A key may itself hold dots
// (`expect.snake.distance.min`): at each map, the longest key that is there wins.
#pragma once

#include <string>
#include <string_view>

#include "runner/document/value.h"
#include "runner/error.h"

namespace wriggle {

/// Null if there is nothing at `path`.
Value lookup(const Value& root, std::string_view path);

/// `root` with `value` at `path`, making maps on the way. Throws `Error` if a scalar is in the way.
/// Null removes the key. Messages about any new keys will point to `origin`, or else to the value.
Value patched(const Value& root, std::string_view path, const Value& value,
              const Place& origin = {});

/// Where the key at `path` was written or, failing that, the nearest one above it.
Place place_of(const Value& root, std::string_view path);

/// "FILE:LINE:COLUMN: PATH: CAUSE"
Error error_at(const Value& root, std::string_view path, std::string_view cause,
               Status status = Status::bad_input);

/// Joins two paths, either of which may be empty.
std::string operator/(const std::string& path, std::string_view key);

}  // namespace wriggle
