#include "formats/xml.h"

#include <fmt/format.h>

#include <algorithm>
#include <sstream>
#include <utility>

#include "formats/bytes.h"
#include "formats/plain_text.h"

namespace wriggle {
namespace {

constexpr std::size_t size_limit = 64U << 20U;
constexpr std::ptrdiff_t most_tags = 1'000'000;

std::string_view explain(tinyxml2::XMLError error) {
  switch (error) {
    case tinyxml2::XML_ERROR_EMPTY_DOCUMENT:
      return "the file is empty";
    case tinyxml2::XML_ERROR_MISMATCHED_ELEMENT:
      return "this element is closed by another's end tag, or never";
    case tinyxml2::XML_ERROR_PARSING_ATTRIBUTE:
      return "an attribute is repeated, or its value is not between straight quotes";
    case tinyxml2::XML_ERROR_PARSING_COMMENT:
      return "this comment never ends";
    case tinyxml2::XML_ERROR_PARSING_DECLARATION:
      return "<?xml ...?> must be complete and come first in the file";
    case tinyxml2::XML_ELEMENT_DEPTH_EXCEEDED:
      return "elements are nested too deeply";
    default:
      return "this is not well-formed XML; the file may be cut off";
  }
}

}  // namespace

XmlFile::XmlFile(std::filesystem::path path, std::string_view root)
    : path_(std::move(path)), text_(decode_text(read_bytes(path_, size_limit))) {
  const auto refuse = [&](int line, std::string_view cause) {
    throw FormatError(fmt::format("{}:{}:1: {}", path_.string(), std::max(line, 1), cause));
  };
  // Parsing stops at a NUL. Some exporters leave one at the end, where it does no harm.
  const std::string_view parsed = text_.c_str();
  if (text_.find('<', parsed.size()) != std::string::npos) {
    refuse(1 + static_cast<int>(std::ranges::count(parsed, '\n')), "a NUL byte breaks the text");
  }
  if (std::ranges::count(parsed, '<') > most_tags)
    refuse(1, "a file may have a million tags at most");
  if (document_.Parse(text_.c_str()) != tinyxml2::XML_SUCCESS) {
    refuse(document_.ErrorLineNum(), explain(document_.ErrorID()));
  }
  for (std::size_t at = 0; (at = text_.find('\n', at)) != std::string::npos;)
    line_starts_.push_back(++at);
  const Element* top = document_.RootElement();
  if (top == nullptr)
    refuse(1, root.empty() ? "there is no element" : fmt::format("there is no <{}>", root));
  if (!root.empty() && top->Name() != root)
    fail(*top, fmt::format("expected <{}>, found <{}>", root, top->Name()));
  if (const Element* second = top->NextSiblingElement()) {
    fail(*second, fmt::format("<{}> comes after the end of <{}>", second->Name(), top->Name()));
  }
}

std::string XmlFile::message(const Element& element, std::string_view cause) const {
  // tinyxml2 keeps lines but no columns, so look for the tag in its line.
  const std::string_view line =
      std::string_view(text_).substr(line_starts_[element.GetLineNum() - 1], 1000);
  const std::size_t tag = line.find(fmt::format("<{}", element.Name()));
  const std::size_t column = tag < line.find('\n') ? tag + 1 : 1;

  std::string owner;
  for (const Element* at = &element; at != nullptr; at = at->Parent()->ToElement()) {
    const std::string_view kind = at->Name();
    if ((kind == "link" || kind == "joint") && at->Attribute("name") != nullptr) {
      owner = fmt::format("{} '{:.200}': ", kind, at->Attribute("name"));
    }
  }
  return fmt::format("{}:{}:{}: {}{}", path_.string(), element.GetLineNum(), column, owner, cause);
}

void XmlFile::fail(const Element& element, std::string_view cause) const {
  throw FormatError(message(element, cause));
}

std::vector<XmlFile::Element*> XmlFile::children(Element& parent, const char* name) {
  std::vector<Element*> found;
  for (Element* at = parent.FirstChildElement(name); at != nullptr;
       at = at->NextSiblingElement(name)) {
    found.push_back(at);
  }
  return found;
}

XmlFile::Element& XmlFile::child(Element& parent, const char* name) const {
  Element* found = parent.FirstChildElement(name);
  if (found == nullptr) fail(parent, fmt::format("<{}> needs a <{}>", parent.Name(), name));
  return *found;
}

std::string XmlFile::text(const Element& element, const char* attribute) const {
  const char* value = element.Attribute(attribute);
  if (value == nullptr || *value == '\0') {
    fail(element, fmt::format("<{}> needs the attribute '{}'", element.Name(), attribute));
  }
  return value;
}

std::vector<double> XmlFile::numbers(const Element& element, const char* attribute,
                                     std::size_t count) const {
  const std::string all = text(element, attribute);
  std::vector<double> values;
  std::istringstream words(all);
  for (std::string word; words >> word;) {
    if (word.size() > 1 && word.ends_with(',') && !words.eof()) word.pop_back();
    const std::optional<double> value = parse_number(word);
    if (!value) {
      const bool comma = word.find(',') != std::string::npos;
      fail(element,
           fmt::format("{}=\"{}\": '{}' is not a number{}", attribute, all, word,
                       comma ? "; decimals need a point, and numbers a space between them" : ""));
    }
    values.push_back(*value);
  }
  if (count != 0 && values.size() != count) {
    fail(element, fmt::format("{}=\"{}\": expected {} number{}, found {}", attribute, all, count,
                              count == 1 ? "" : "s", values.size()));
  }
  return values;
}

double XmlFile::number(const Element& element, const char* attribute) const {
  return numbers(element, attribute, 1)[0];
}

double XmlFile::number(const Element* element, const char* attribute, double otherwise) const {
  const bool given = element != nullptr && element->Attribute(attribute) != nullptr;
  return given ? number(*element, attribute) : otherwise;
}

}  // namespace wriggle
