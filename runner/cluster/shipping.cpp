#include "runner/cluster/shipping.h"

#include "runner/document/document.h"
#include "runner/document/path.h"
#include "runner/document/yaml.h"
#include "runner/files.h"
#include "runner/scene/scene.h"

namespace wriggle {
namespace fs = std::filesystem;
namespace {

constexpr std::size_t largest_file = std::size_t{1} << 30U;

bool within(const fs::path& file, const fs::path& folder) {
  return (file / "").string().starts_with((folder / "").string());
}

/// A scene names the files outside its folder anew; those inside travel with it.
Value moved_scene(const fs::path& file, const fs::path& from, const fs::path& destination,
                  const Catalogue& catalogue) {
  const Value document = load_document(file);
  const auto scene = read_scene(document, catalogue);
  Value moved = scene->relocated(document, destination.parent_path());
  for (const std::string& key : scene->files) {
    const Value name = lookup(document, key);
    if (name && within(fs::weakly_canonical(file_named_by(name)), from))
      moved = patched(moved, key, name);
  }
  return moved;
}

}  // namespace

Value rehomed(const Value& result, const fs::path& from, const fs::path& home) {
  if (result.is(Value::Type::text) && within(result.text(), from))
    return home.string() + result.text().substr(from.string().size());
  Value::List items = result.items();
  Value::Map entries = result.entries();
  for (Value& item : items) item = rehomed(item, from, home);
  for (Value::Entry& entry : entries) entry.value = rehomed(entry.value, from, home);
  return !items.empty() ? Value(items) : !entries.empty() ? Value(entries) : result;
}

void pack_folder(const fs::path& from, const fs::path& home, const Catalogue& catalogue,
                 Packet& packet) {
  std::error_code absent;
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(from, absent)) {
    if (!entry.is_regular_file()) continue;
    const fs::path name = entry.path().lexically_relative(from);
    packet.put(name.string());
    if (name.extension() == ".yaml") {
      packet.put(to_yaml(moved_scene(entry, from, home / name, catalogue)));
    } else if (name == "result.json") {
      packet.put(to_json(rehomed(read_yaml(entry), from, home)));
    } else {
      packet.put(read_file(entry, largest_file));
    }
  }
  packet.put("");
}

// The folder is filled under another name, so that a break leaves none that is half there.
void unpack_folder(Packet& packet, const fs::path& home) {
  const fs::path draft = home.string() + ".draft";
  fs::remove_all(draft);
  for (std::string name = packet.text(); !name.empty(); name = packet.text()) {
    fs::create_directories((draft / name).parent_path());
    write_file(draft / name, packet.text());
  }
  if (!fs::exists(draft)) return;
  fs::remove_all(home);
  fs::rename(draft, home);
}

}  // namespace wriggle
