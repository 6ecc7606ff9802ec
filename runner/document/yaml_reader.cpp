// Builds values from yaml-cpp's events. Its own nodes would accept a key given twice, an unclosed
// quote, a second document and aliases that refer to themselves, and would read numbers by locale.
#include <fmt/format.h>
#include <yaml-cpp/eventhandler.h>
#include <yaml-cpp/exceptions.h>
#include <yaml-cpp/parser.h>

#include <algorithm>
#include <map>
#include <optional>
#include <sstream>
#include <unordered_map>

#include "formats/plain_text.h"
#include "runner/document/yaml.h"
#include "runner/error.h"
#include "runner/files.h"

namespace wriggle {
namespace {

constexpr std::size_t largest_file = 16U << 20U;
constexpr std::size_t deepest = 64;
constexpr std::size_t most_values = 2'000'000;
constexpr std::size_t most_keys = 20'000;

class Builder final : public YAML::EventHandler {
 public:
  Builder(const std::string& text, const std::string* origin, bool lines)
      : text_(text), origin_(origin), lines_(lines) {}

  [[nodiscard]] Place place(const YAML::Mark& mark) const {
    return {origin_, lines_ ? std::max(1, mark.line + 1) : 0, std::max(1, mark.column + 1)};
  }
  [[noreturn]] void fail(const YAML::Mark& mark, std::string_view cause) const {
    throw Error(place(mark).prefix() + std::string(cause));
  }

  void OnDocumentStart(const YAML::Mark& /*mark*/) override {}
  void OnDocumentEnd() override {}

  void OnNull(const YAML::Mark& mark, YAML::anchor_t anchor) override { add({}, mark, anchor); }

  void OnAlias(const YAML::Mark& mark, YAML::anchor_t anchor) override {
    const auto found = anchors_.find(anchor);
    if (found == anchors_.end()) fail(mark, "an alias refers to something that holds it");
    add(found->second, mark, 0);
  }

  void OnScalar(const YAML::Mark& mark, const std::string& tag, YAML::anchor_t anchor,
                const std::string& text) override {
    check_closed(mark);
    const bool quoted = tag == "!" || tag.ends_with(":str");
    add({quoted ? Value(text) : Value::plain(text)}, mark, anchor);
  }

  void OnSequenceStart(const YAML::Mark& mark, const std::string& /*tag*/, YAML::anchor_t anchor,
                       YAML::EmitterStyle::value /*style*/) override {
    open(mark, anchor, false);
  }
  void OnMapStart(const YAML::Mark& mark, const std::string& /*tag*/, YAML::anchor_t anchor,
                  YAML::EmitterStyle::value /*style*/) override {
    open(mark, anchor, true);
  }
  void OnSequenceEnd() override { close(); }
  void OnMapEnd() override { close(); }

  Value root;

 private:
  /// A value, with its size and depth as if every alias in it were written out.
  struct Sized {
    Value value;
    std::size_t size = 1;
    std::size_t depth = 0;
  };
  struct Open {
    YAML::Mark mark;
    YAML::anchor_t anchor;
    bool map;
    Sized whole{};
    Value::List items{};
    Value::Map entries{};
    std::unordered_map<std::string, int> lines{};
    std::optional<Value> key{};
  };

  void check_closed(const YAML::Mark& mark) const {
    const auto start = static_cast<std::size_t>(mark.pos);
    if (start >= text_.size() || (text_[start] != '"' && text_[start] != '\'')) return;
    const char quote = text_[start];
    for (std::size_t i = start + 1; i < text_.size(); ++i) {
      const bool escape = quote == '"' ? text_[i] == '\\' : text_.compare(i, 2, "''") == 0;
      if (escape) {
        ++i;
      } else if (text_[i] == quote) {
        return;
      }
    }
    fail(mark, "this quote is never closed");
  }

  void open(const YAML::Mark& mark, YAML::anchor_t anchor, bool map) {
    if (open_.size() == deepest) fail(mark, fmt::format("nested more than {} deep", deepest));
    open_.push_back({mark, anchor, map});
  }

  void close() {
    Open done = std::move(open_.back());
    open_.pop_back();
    for (const Value& merged : done.map ? done.items : Value::List{}) {
      if (!merged.is(Value::Type::map)) fail(done.mark, "'<<' takes a map or a list of maps");
      for (const Value::Entry& entry : merged.entries()) {
        if (done.lines.emplace(entry.key, 0).second) done.entries.push_back(entry);
      }
    }
    done.whole.value = done.map ? Value(std::move(done.entries)) : Value(std::move(done.items));
    add(done.whole, done.mark, done.anchor);
  }

  void add(Sized sized, const YAML::Mark& mark, YAML::anchor_t anchor) {
    sized.value = sized.value.placed(place(mark));
    if (anchor != 0) anchors_[anchor] = sized;
    if (open_.empty()) {
      if (root && sized.value) fail(mark, "a second document; a file holds only one");
      if (!root) root = sized.value;
      return;
    }
    Open& parent = open_.back();
    parent.whole.size += sized.size + sized.value.text().size() / 16;
    parent.whole.depth = std::max(parent.whole.depth, sized.depth + 1);
    if (parent.whole.size > most_values || parent.whole.depth > deepest) {
      fail(mark,
           fmt::format("with its aliases written out, this has more than {} values or {} levels",
                       most_values, deepest));
    }
    if (!parent.map) {
      parent.items.push_back(sized.value);
    } else if (!parent.key) {
      if (sized.value.text().empty()) fail(mark, "a key must be a name");
      const auto [first, fresh] = parent.lines.emplace(sized.value.text(), mark.line + 1);
      if (!fresh) {
        fail(mark, fmt::format("'{}' is given twice; it is also on line {}", first->first,
                               first->second));
      }
      if (parent.lines.size() > most_keys)
        fail(mark, fmt::format("a map may have {} keys at most", most_keys));
      parent.key = sized.value;
    } else {
      add_entry(parent, *std::exchange(parent.key, {}), sized.value);
    }
  }

  static void add_entry(Open& map, const Value& key, const Value& value) {
    if (key.text() == "<<") {
      map.items = value.is(Value::Type::list) ? value.items() : Value::List{value};
    } else {
      map.entries.push_back({key.text(), value, key.place()});
    }
  }

  const std::string& text_;
  const std::string* origin_;
  bool lines_;
  std::vector<Open> open_;
  std::map<YAML::anchor_t, Sized> anchors_;
};

/// The first line that is indented with a tab or a no-break space, which yaml-cpp misreports.
std::optional<YAML::Mark> bad_indent(const std::string& text) {
  YAML::Mark mark;
  std::istringstream lines(text);
  for (std::string line; std::getline(lines, line); ++mark.line) {
    const std::size_t start = line.find_first_not_of(' ');
    const std::size_t word = line.find_first_not_of(" \t");
    if (word == std::string::npos || line[word] == '#') continue;
    mark.column = static_cast<int>(start);
    if (line[start] == '\t' || line.compare(start, 2, "\u00A0") == 0) return mark;
  }
  return {};
}

/// The first line that begins as a comment of C or JavaScript does, or as a fence of Markdown.
std::optional<YAML::Mark> foreign_line(const std::string& text) {
  YAML::Mark mark;
  std::istringstream lines(text);
  for (std::string line; std::getline(lines, line); ++mark.line) {
    mark.column = static_cast<int>(std::min(line.find_first_not_of(" \t"), line.size()));
    line.erase(0, mark.column);
    if (line.starts_with("//") || line.starts_with("/*") || line.starts_with("```")) return mark;
  }
  return {};
}

/// yaml-cpp scans all that is between two brackets, at some hundred bytes for each value, before it
/// reports any of it. So what is far past the limits has to be refused before it sees the text.
void check_size(const std::string& text, const Builder& builder) {
  constexpr std::size_t most_open = 10'000;  // A comment or a text may hold one that never closes.
  YAML::Mark mark;
  std::size_t open = 0;
  std::size_t opened = 0;
  std::size_t commas = 0;
  for (const char letter : text) {
    const std::size_t opens = letter == '[' || letter == '{' ? 1 : 0;
    open += opens;
    opened += opens;
    open -= open > 0 && (letter == ']' || letter == '}') ? 1 : 0;
    commas += letter == ',' ? 1 : 0;
    if (open > most_open) builder.fail(mark, fmt::format("nested more than {} deep", deepest));
    if (std::max(commas, opened) > most_values)
      builder.fail(mark, fmt::format("this has more than {} values", most_values));
    mark.line += letter == '\n' ? 1 : 0;
    mark.column = letter == '\n' ? 0 : mark.column + 1;
  }
}

}  // namespace

Value parse_yaml(const std::string& text, const std::string& origin, bool lines) {
  Builder builder(text, Place::intern(origin), lines);
  if (text.find('\0') != std::string::npos) builder.fail({}, "this is not a text file");
  check_size(text, builder);
  // JSON may be indented with tabs.
  const std::size_t first = text.find_first_not_of(" \t\n");
  if (const auto mark = bad_indent(text); mark && text[first] != '{') {
    builder.fail(*mark, "indented with a tab or a no-break space; YAML needs plain spaces");
  }
  try {
    std::istringstream stream(text);
    YAML::Parser parser(stream);
    // At a stray comma, yaml-cpp reports empty documents for ever.
    for (int documents = 0; parser.HandleNextDocument(builder); ++documents) {
      if (documents == 8)
        builder.fail({}, "this is not YAML: is there a comma outside any brackets?");
    }
  } catch (const YAML::Exception& error) {
    const bool pattern = error.msg.find("alias") != std::string::npos ||
                         error.msg.find("anchor") != std::string::npos;
    if (error.msg == YAML::ErrorMsg::EOF_IN_SCALAR)
      builder.fail(error.mark, "a quote is never closed");
    if (const std::size_t at = text.find(":\u00A0"); at != std::string::npos) {
      YAML::Mark mark;
      mark.line = static_cast<int>(std::ranges::count(text.substr(0, at), '\n'));
      mark.column = static_cast<int>(at - text.rfind('\n', at));
      builder.fail(mark, "a no-break space follows this colon; YAML needs a plain space");
    }
    if (const auto mark = foreign_line(text))
      builder.fail(*mark, "this line is not YAML; a comment begins with '#'");
    builder.fail(error.mark,
                 fmt::format("this is not YAML: {}{}", error.msg,
                             pattern ? ". Text that begins with '*' needs quotes." : ""));
  }
  return builder.root ? builder.root : Value().placed(builder.place({}));
}

Value read_yaml(const std::filesystem::path& file) {
  return parse_yaml(decode_text(read_file(file, largest_file)), file.string());
}

}  // namespace wriggle
