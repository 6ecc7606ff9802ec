#include "formats/mjcf/document.h"

#include <fmt/format.h>

#include <algorithm>

#include "formats/plain_text.h"

namespace wriggle::mjcf {
namespace fs = std::filesystem;
namespace {

constexpr std::size_t most_files = 256;
constexpr std::uintmax_t most_bytes = 64U << 20U;
constexpr std::size_t most_elements = 200'000;
constexpr std::size_t most_classes = 2000;
constexpr std::size_t most_layers = 100;
constexpr int deepest = 500;
constexpr double largest = 1e15;

std::vector<double> numbers_of(const Node& node, const char* name) {
  if (*node.element->Attribute(name) == '\0') return {};
  std::vector<double> values = node.file->numbers(*node.element, name, 0);
  if (std::ranges::any_of(values, [](double value) { return std::abs(value) > largest; }))
    node.fail(fmt::format("'{}' is too large", name));
  return values;
}

bool is_actuator(std::string_view tag) {
  static const std::set<std::string_view> tags{"motor",  "position", "velocity", "intvelocity",
                                               "damper", "cylinder", "muscle",   "adhesion"};
  return tags.contains(tag);
}

}  // namespace

const Node* Attributes::source(const char* name) const {
  const auto found = std::find_if(layers_.rbegin(), layers_.rend(), [name](const Node* node) {
    return node->element->Attribute(name) != nullptr;
  });
  return found == layers_.rend() ? nullptr : *found;
}

std::string Attributes::text(const char* name, std::string_view otherwise) const {
  const Node* node = source(name);
  return std::string(node != nullptr ? node->element->Attribute(name) : otherwise);
}

int Attributes::choice(const char* name, std::initializer_list<std::string_view> words,
                       int otherwise) const {
  if (!has(name)) return otherwise;
  const std::string given = text(name);
  const auto* found = std::ranges::find(words, given);
  if (found != words.end()) return static_cast<int>(found - words.begin());
  source(name)->fail(fmt::format("{}=\"{:.100}\" of <{}> is not supported; it can be {}", name,
                                 given, source(name)->tag(),
                                 listing({words.begin(), words.end()}, "or")));
}

std::size_t Attributes::read(const char* name, std::span<double> values, std::size_t least) const {
  std::size_t count = 0;
  for (const Node* node : layers_) {
    if (node->element->Attribute(name) == nullptr) continue;
    const std::vector<double> given = numbers_of(*node, name);
    if (given.empty()) continue;
    if (given.size() < least || given.size() > values.size()) {
      node->fail(fmt::format("'{}' takes {}{} number{}, not {}", name,
                             least < values.size() ? "up to " : "", values.size(),
                             values.size() == 1 ? "" : "s", given.size()));
    }
    std::ranges::copy(given, values.begin());
    count = given.size();
  }
  return count;
}

std::vector<double> Attributes::list(const char* name) const {
  return has(name) ? numbers_of(*source(name), name) : std::vector<double>{};
}

double Attributes::number(const char* name, double otherwise) const {
  read(name, {&otherwise, 1}, 1);
  return otherwise;
}

double Attributes::amount(const char* name, double otherwise) const {
  const double value = number(name, otherwise);
  if (value < 0) source(name)->fail(fmt::format("'{}' cannot be negative", name));
  return value;
}

int Attributes::whole(const char* name, int otherwise) const {
  const double value = number(name, otherwise);
  if (value != std::round(value) || std::abs(value) >= 0x1p31)
    source(name)->fail(fmt::format("'{}' must be a whole number below 2³¹", name));
  return static_cast<int>(value);
}

Vec3 Attributes::vector(const char* name, const Vec3& otherwise) const {
  std::array values{otherwise.x, otherwise.y, otherwise.z};
  read(name, values, 3);
  return {values[0], values[1], values[2]};
}

Vec3 Attributes::direction(const char* name, const Vec3& otherwise) const {
  const Vec3 given = vector(name, otherwise);
  if (norm(given) < 1e-14) source(name)->fail(fmt::format("'{}' has no direction", name));
  return normalized(given);
}

Quat Attributes::quaternion(const char* name) const {
  std::array<double, 4> q{1, 0, 0, 0};
  read(name, q, 4);
  if (std::hypot(q[0], norm(Vec3{q[1], q[2], q[3]})) < 1e-14)
    source(name)->fail(fmt::format("'{}' is no rotation", name));
  return normalized(Quat{q[1], q[2], q[3], q[0]});
}

Document::Document(const fs::path& path) {
  XmlFile& main = files_.emplace_back(path, "mujoco");
  included_.insert(fs::canonical(path));
  bytes_ = fs::file_size(path);
  nothing_ = root_ = {&main, &main.root()};
  splice(main, main.root(), root_.children, 0);
  check_supported(root_);
  for (const Node* section : sections("default")) add_class(*section, nullptr);
}

void Document::splice(XmlFile& file, XmlFile::Element& parent, std::vector<Node>& into, int depth) {
  for (XmlFile::Element* element : XmlFile::children(parent)) {
    Node node{&file, element};
    if (depth > deepest) node.fail("elements are nested too deeply");
    if (++elements_ > most_elements) node.fail("a model may have 200,000 elements at most");
    if (node.tag() != "include") {
      splice(file, *element, node.children, depth + 1);
      into.push_back(std::move(node));
      continue;
    }
    const std::string name = file.text(*element, "file");
    std::error_code ignored;
    fs::path other = folder() / name;
    if (!fs::is_regular_file(other, ignored)) other = file.path().parent_path() / name;
    if (!fs::is_regular_file(other, ignored))
      node.fail(fmt::format("there is no file '{}'", other.string()));
    if (!included_.insert(fs::canonical(other)).second)
      node.fail(fmt::format("'{}' is included twice", name));
    bytes_ += fs::file_size(other);
    if (included_.size() > most_files || bytes_ > most_bytes)
      node.fail("a model may have 256 files and 64 MB at most");
    XmlFile& part = files_.emplace_back(other, "");
    splice(part, part.root(), into, depth + 1);
  }
}

void Document::add_class(const Node& node, const Defaults* outer) {
  const std::string name = Attributes(node).text("class", outer == nullptr ? "main" : "");
  if (name.empty()) node.fail("a nested <default> needs a 'class'");
  if (outer == nullptr && name != "main") node.fail("the outermost class must be called 'main'");
  if (outer != nullptr && !classes_.try_emplace(name, *outer).second)
    node.fail(fmt::format("there are two classes called '{}'", name));
  if (classes_.size() > most_classes) node.fail("a model may have 2,000 classes at most");
  Defaults& own = classes_[name];
  for (const Node& child : node.children) {
    if (child.tag() == "default") continue;
    std::vector<const Node*>& layers =
        own[std::string(is_actuator(child.tag()) ? "general" : child.tag())];
    layers.push_back(&child);
    if (layers.size() > most_layers) child.fail("an element may have 100 defaults at most");
  }
  for (const Node& child : node.children) {
    if (child.tag() == "default") add_class(child, &own);
  }
}

std::vector<const Node*> Document::sections(std::string_view name) const {
  std::vector<const Node*> found;
  for (const Node& section : root_.children) {
    if (section.tag() == name) found.push_back(&section);
  }
  return found;
}

std::vector<const Node*> Document::items(std::string_view section, std::string_view tag) const {
  std::vector<const Node*> found;
  for (const Node* parent : sections(section)) {
    for (const Node& child : parent->children) {
      if (tag.empty() || child.tag() == tag) found.push_back(&child);
    }
  }
  return found;
}

Attributes Document::merged(std::vector<const Node*> nodes) const {
  if (nodes.empty()) return nothing_;
  const Node& last = *nodes.back();
  nodes.pop_back();
  return {last, std::move(nodes)};
}

Attributes Document::attributes(const Node& node, std::string_view kind,
                                const std::string& inherited) const {
  const std::string name = Attributes(node).text("class", inherited);
  const auto found = classes_.find(name);
  if (found == classes_.end()) {
    std::vector<std::string> known;
    known.reserve(classes_.size());
    for (const auto& [other, defaults] : classes_) known.push_back(other);
    node.fail(fmt::format("there is no class '{:.100}'. {}", name, suggestion(name, known)));
  }
  const auto layers = found->second.find(kind);
  return layers == found->second.end() ? Attributes(node) : Attributes(node, layers->second);
}

}  // namespace wriggle::mjcf
