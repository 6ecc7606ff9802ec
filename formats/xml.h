// What the URDF, SRDF and MJCF readers share: an XML file that can point at its own lines.
#pragma once

#include <tinyxml2.h>

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace wriggle {

class XmlFile {
 public:
  using Element = tinyxml2::XMLElement;

  /// Throws FormatError unless the file is well formed and its root element is called `root`,
  /// if that is not empty.
  XmlFile(std::filesystem::path path, std::string_view root);

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }
  [[nodiscard]] Element& root() { return *document_.RootElement(); }

  /// `FILE:LINE:COLUMN: `, then the link or joint that `element` lies in, then `cause`.
  [[nodiscard]] std::string message(const Element& element, std::string_view cause) const;
  [[noreturn]] void fail(const Element& element, std::string_view cause) const;

  /// The children of that name, or all of them.
  static std::vector<Element*> children(Element& parent, const char* name = nullptr);

  /// A child or an attribute that must be there.
  Element& child(Element& parent, const char* name) const;
  [[nodiscard]] std::string text(const Element& element, const char* attribute) const;

  /// Finite numbers between blanks, each of which may follow a comma, in any locale: `count` of
  /// them, or any number if it is 0.
  [[nodiscard]] std::vector<double> numbers(const Element& element, const char* attribute,
                                            std::size_t count) const;
  [[nodiscard]] double number(const Element& element, const char* attribute) const;

  /// `otherwise` if the element or the attribute is absent.
  [[nodiscard]] double number(const Element* element, const char* attribute,
                              double otherwise) const;

 private:
  std::filesystem::path path_;
  std::string text_;
  std::vector<std::uint32_t> line_starts_{0};
  tinyxml2::XMLDocument document_;
};

}  // namespace wriggle
