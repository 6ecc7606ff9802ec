// An MJCF file with its includes spliced in, and its elements' attributes over their defaults.
#pragma once

#include <wriggle/geometry.h>

#include <deque>
#include <initializer_list>
#include <map>
#include <optional>
#include <set>
#include <span>

#include "formats/xml.h"

namespace wriggle::mjcf {

struct Node {
  const XmlFile* file;
  const XmlFile::Element* element;
  std::vector<Node> children{};

  [[nodiscard]] std::string_view tag() const { return element->Name(); }
  [[noreturn]] void fail(std::string_view cause) const { file->fail(*element, cause); }
};

/// An element's own attributes, after those of the defaults of its class, outermost first. A later
/// list of numbers replaces as many of an earlier one as it has. Failures throw FormatError.
class Attributes {
 public:
  Attributes(const Node& node) : layers_{&node} {}
  Attributes(const Node& node, std::vector<const Node*> defaults) : layers_(std::move(defaults)) {
    layers_.push_back(&node);
  }

  [[nodiscard]] std::span<const Node* const> layers() const { return layers_; }
  [[noreturn]] void fail(std::string_view cause) const { layers_.back()->fail(cause); }

  /// The last layer that has it, or null.
  [[nodiscard]] const Node* source(const char* name) const;
  [[nodiscard]] bool has(const char* name) const { return source(name) != nullptr; }
  [[nodiscard]] std::string text(const char* name, std::string_view otherwise = {}) const;

  /// The index of one of `words`.
  [[nodiscard]] int choice(const char* name, std::initializer_list<std::string_view> words,
                           int otherwise) const;
  [[nodiscard]] bool flag(const char* name, bool otherwise) const {
    return choice(name, {"false", "true"}, otherwise ? 1 : 0) == 1;
  }

  /// Each layer must give from `least` up to all of them. Returns how many the last one gave.
  std::size_t read(const char* name, std::span<double> values, std::size_t least) const;
  [[nodiscard]] std::vector<double> list(const char* name) const;
  [[nodiscard]] double number(const char* name, double otherwise) const;
  [[nodiscard]] double amount(const char* name, double otherwise) const;  ///< Not negative.
  [[nodiscard]] int whole(const char* name, int otherwise) const;
  [[nodiscard]] Vec3 vector(const char* name, const Vec3& otherwise = {}) const;
  [[nodiscard]] Vec3 direction(const char* name, const Vec3& otherwise) const;
  [[nodiscard]] Quat quaternion(const char* name) const;

 private:
  std::vector<const Node*> layers_;
};

class Document {
 public:
  /// Refuses every element and attribute that is not supported. Throws FormatError.
  explicit Document(const std::filesystem::path& path);

  [[nodiscard]] const Node& root() const { return root_; }
  [[nodiscard]] std::filesystem::path folder() const { return files_[0].path().parent_path(); }

  /// The top-level elements of that name; and what they all hold, or what of it has that `tag`.
  [[nodiscard]] std::vector<const Node*> sections(std::string_view name) const;
  [[nodiscard]] std::vector<const Node*> items(std::string_view section,
                                               std::string_view tag = {}) const;

  /// Repeated sections of settings, as one.
  [[nodiscard]] Attributes merged(std::vector<const Node*> nodes) const;

  /// With the defaults for `kind` of its own class, or else of `inherited`. All actuators are of
  /// the kind "general".
  [[nodiscard]] Attributes attributes(const Node& node, std::string_view kind,
                                      const std::string& inherited = "main") const;

 private:
  using Defaults = std::map<std::string, std::vector<const Node*>, std::less<>>;

  void splice(XmlFile& file, XmlFile::Element& parent, std::vector<Node>& into, int depth);
  void add_class(const Node& node, const Defaults* outer);

  std::deque<XmlFile> files_;
  std::set<std::filesystem::path> included_;
  std::uintmax_t bytes_ = 0;
  std::size_t elements_ = 0;
  Node root_{};
  Node nothing_{};
  std::map<std::string, Defaults> classes_{{"main", {}}};
};

/// Throws FormatError at the first element or attribute that the reader would not use, unless it
/// has no bearing on the motion.
void check_supported(const Node& root);

}  // namespace wriggle::mjcf
