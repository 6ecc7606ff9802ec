// Only the leader writes results. Another rank fills a temporary folder and ships it.
#pragma once

#include <filesystem>
#include <string>

#include "plugins/catalogue.h"
#include "runner/cluster/packet.h"
#include "runner/document/value.h"

namespace wriggle {

/// `result` with the paths that lead into the folder `from` leading into `home` instead.
Value rehomed(const Value& result, const std::filesystem::path& from,
              const std::filesystem::path& home);

/// Packs the files under `from`, if it exists, as they have to read in `home`.
void pack_folder(const std::filesystem::path& from, const std::filesystem::path& home,
                 const Catalogue& catalogue, Packet& packet);

/// Replaces `home` with what was packed.
void unpack_folder(Packet& packet, const std::filesystem::path& home);

}  // namespace wriggle
