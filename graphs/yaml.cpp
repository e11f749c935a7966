#include "graphs/yaml.hpp"

#include <fmt/core.h>
#include <yaml-cpp/eventhandler.h>
#include <yaml-cpp/exceptions.h>
#include <yaml-cpp/parser.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <fstream>
#include <map>
#include <sstream>
#include <unordered_set>
#include <utility>

#include "graphs/limits.hpp"
#include "graphs/text.hpp"

namespace weir {
namespace {

using enum Yaml::Kind;

GraphError too_deep(const Location& at) {
  return {at, fmt::format("lists and maps are nested more than {} deep", limits::yaml_depth)};
}

/// yaml-cpp scans to a bracket's end before it reports its start, which is slow where brackets never end.
void refuse_runaway_brackets(const std::string& text, const std::shared_ptr<const SourceFile>& file) {
  constexpr int more_than_comments_hold = 4096;
  int line = 1;
  int open = 0;
  for (const char letter : text) {
    if (letter == '\n') ++line;
    else if (letter == ']' || letter == '}') open = std::max(open - 1, 0);
    else if ((letter == '[' || letter == '{') && ++open > more_than_comments_hold) throw too_deep({file, line});
  }
}

class TreeBuilder final : public YAML::EventHandler {
 public:
  TreeBuilder(std::deque<Yaml>& values, const std::string& text, std::shared_ptr<const SourceFile> file)
      : values_(values), text_(text), file_(std::move(file)) {}

  const Yaml& build() {
    refuse_runaway_brackets(text_, file_);
    std::istringstream stream(text_);
    YAML::Parser parser(stream);
    while (parser.HandleNextDocument(*this)) {
    }
    return root_ != nullptr ? *root_ : make(null, YAML::Mark());
  }

  Location place(const YAML::Mark& mark) const { return {file_, std::max(mark.line, 0) + 1, mark.column + 1}; }

  /// The innermost list or map that is not finished.
  const Yaml* unfinished() const { return open_.empty() ? nullptr : open_.back().value; }

 private:
  /// A value, and how much it holds with its aliases spelt out.
  struct Measured {
    Yaml* value = nullptr;
    std::size_t size = 1;
    YAML::anchor_t anchor = 0;
  };

  /// At a stray comma, yaml-cpp would give empty documents for ever.
  void OnDocumentStart(const YAML::Mark& mark) override {
    if (std::exchange(document_start_, mark.pos) == mark.pos)
      throw YAML::ParserException(mark, "nothing can start here");
  }
  void OnDocumentEnd() override {}
  void OnNull(const YAML::Mark& mark, YAML::anchor_t anchor) override {
    Yaml& value = make(null, mark);
    const std::size_t start = std::max(mark.pos, 0) + (text_.starts_with(byte_order_mark) ? byte_order_mark.size() : 0);
    const std::string word = text_.substr(std::min(start, text_.size()), 4);
    if (lower_case(word) == "null") spelt_nulls_[&value] = word;
    // The parser places a missing value at whatever follows, often a later line.
    if (const Yaml* parent = unfinished(); parent != nullptr && parent->is(map) && parent->items.size() % 2 == 1)
      value.at = parent->items.back()->at;
    add({&value, 1, anchor});
  }
  void OnScalar(const YAML::Mark& mark, const std::string& /*tag*/, YAML::anchor_t anchor,
                const std::string& text) override {
    Yaml& value = make(scalar, mark);
    value.text = text;
    if (text.find('\0') != std::string::npos) throw GraphError(value.at, "text cannot hold a zero byte");
    add({&value, 1, anchor});
  }
  void OnAlias(const YAML::Mark& mark, YAML::anchor_t anchor) override {
    if (anchor >= anchors_.size() || anchors_[anchor].value == nullptr)
      throw GraphError(place(mark), "this alias stands inside its own anchor");
    aliased_ += anchors_[anchor].size;
    if (aliased_ > limits::aliased_values)
      throw GraphError(place(mark), fmt::format("aliases expand to more than {} values", limits::aliased_values));
    add({anchors_[anchor].value, anchors_[anchor].size});
  }
  void OnSequenceStart(const YAML::Mark& mark, const std::string& /*tag*/, YAML::anchor_t anchor,
                       YAML::EmitterStyle::value /*style*/) override {
    open(list, mark, anchor);
  }
  void OnMapStart(const YAML::Mark& mark, const std::string& /*tag*/, YAML::anchor_t anchor,
                  YAML::EmitterStyle::value /*style*/) override {
    open(map, mark, anchor);
  }
  void OnSequenceEnd() override { close(); }
  void OnMapEnd() override {
    pair_up(*open_.back().value);
    close();
  }

  Yaml& make(Yaml::Kind kind, const YAML::Mark& mark) {
    return values_.emplace_back(Yaml{.kind = kind, .at = place(mark)});
  }
  void open(Yaml::Kind kind, const YAML::Mark& mark, YAML::anchor_t anchor) {
    if (open_.size() == limits::yaml_depth) throw too_deep(place(mark));
    open_.push_back({&make(kind, mark), 1, anchor});
  }
  void close() {
    const Measured done = open_.back();
    open_.pop_back();
    add(done);
  }
  void add(const Measured& done) {
    if (done.anchor != 0) {
      anchors_.resize(std::max(anchors_.size(), done.anchor + 1));
      anchors_[done.anchor] = done;
    }
    if (!open_.empty()) {
      open_.back().value->items.push_back(done.value);
      open_.back().size += done.size;
    } else if (root_ == nullptr) {
      root_ = done.value;
    } else if (!done.value->is(null)) {
      throw GraphError(done.value->at, "a second YAML document starts here", "a file holds one; remove the ---");
    }
  }

  /// YAML reads the key `null` as no key, but it is a fair name for a box.
  const Yaml* key_as_text(const Yaml* key) {
    if (key->is(scalar)) return key;
    if (key->is(null) && spelt_nulls_.contains(key))
      return &values_.emplace_back(Yaml{.kind = scalar, .text = spelt_nulls_[key], .at = key->at});
    throw GraphError(key->at, fmt::format("a key must be a name, not {}", key->describe()));
  }

  /// Turns a map's keys and values, gathered in turn, into entries, and takes in the maps that `<<` names.
  void pair_up(Yaml& value) {
    std::unordered_set<std::string_view> seen(value.items.size());
    std::vector<const Yaml*> merged;
    for (std::size_t i = 0; i + 1 < value.items.size(); i += 2) {
      const Yaml* key = key_as_text(value.items[i]);
      if (key->text == "<<") {
        std::ranges::copy(value.items[i + 1]->as_list(), std::back_inserter(merged));
      } else if (seen.insert(key->text).second) {
        value.entries.push_back({key, value.items[i + 1]});
      } else {
        const auto first = std::ranges::find(value.entries, key->text, [](auto& entry) { return entry.key->text; });
        throw GraphError(key->at, fmt::format("{} is given twice", quote(key->text)),
                         fmt::format("it is first given on line {}; rename or remove one", first->key->at.line));
      }
    }
    for (const Yaml* other : merged)
      for (const Yaml::Entry& entry : other->as_map("what << merges", "*anchor"))
        if (seen.insert(entry.key->text).second) value.entries.push_back(entry);
    value.items = {};
  }

  std::deque<Yaml>& values_;
  const std::string& text_;
  std::shared_ptr<const SourceFile> file_;
  std::vector<Measured> open_;
  std::vector<Measured> anchors_;
  std::map<const Yaml*, std::string> spelt_nulls_;
  std::size_t aliased_ = 0;
  int document_start_ = -1;
  const Yaml* root_ = nullptr;
};

GraphError explain(const YAML::Exception& error, const TreeBuilder& builder) {
  const Location at = builder.place(error.mark);
  const std::string_view line = source_line(at);
  const std::string message = "this is not valid YAML: " + error.msg;
  if (line.substr(0, line.find_first_not_of(" \t-")).find('\t') != std::string_view::npos)
    return {at, "this line is indented with a tab", "YAML is indented with spaces only"};
  if (source_line({at.file}).starts_with("```"))
    return {{at.file}, "the file starts with a Markdown fence", "remove the lines of backquotes"};
  if (line.find('\r') != std::string_view::npos)
    return {at, "lines end in a carriage return alone", "save the file with LF or CRLF line ends"};
  if (error.msg == YAML::ErrorMsg::END_OF_MAP_FLOW || error.msg == YAML::ErrorMsg::END_OF_SEQ_FLOW)
    if (const Yaml* open = builder.unfinished())
      return {open->at, fmt::format("this bracket is still open on line {}, column {}", at.line, at.column),
              "close it, or look there for a missing comma or for text that needs quotes"};
  return {at, message, "check the indentation and the brackets; text with any of : , { } [ ] # needs quotes"};
}

}  // namespace

const Yaml* Yaml::find(std::string_view key) const {
  for (const Entry& entry : entries)
    if (entry.key->text == key) return entry.value;
  return nullptr;
}

std::string Yaml::describe() const {
  if (is(scalar)) return quote(text);
  if (is(null)) return "nothing";
  return is(list) ? "a list" : "a map";
}

const std::vector<Yaml::Entry>& Yaml::as_map(std::string_view subject, std::string_view example) const {
  if (is(map) || is(null)) return entries;
  throw GraphError(at, fmt::format("{} must be a map, not {}", subject, describe()),
                   fmt::format("write it like {}, with a space after each colon", example));
}

std::vector<const Yaml*> Yaml::as_list() const { return is(list) || is(null) ? items : std::vector{this}; }

const std::string& Yaml::as_text(std::string_view subject) const {
  if (is(scalar)) return text;
  throw GraphError(at, fmt::format("{} must be text, not {}", subject, describe()));
}

void Yaml::allow_keys(const std::vector<std::string>& keys, std::string_view subject) const {
  for (const auto& [key, value] : entries)
    if (std::ranges::find(keys, key->text) == keys.end())
      throw GraphError(key->at, fmt::format("{} has no key {}", subject, quote(key->text)),
                       advise_name(key->text, keys, "keys"));
}

const Yaml& YamlStore::parse(const std::shared_ptr<const SourceFile>& file) {
  TreeBuilder builder(values_, file->text, file);
  try {
    return builder.build();
  } catch (const YAML::Exception& error) {
    throw explain(error, builder);
  }
}

const Yaml& YamlStore::parse_argument(const std::string& text, const Location& used_at) {
  try {
    return TreeBuilder(values_, text, nullptr).build();
  } catch (const YAML::Exception& error) {
    throw GraphError(used_at, fmt::format("the argument {} is not valid YAML: {}", quote(text), error.msg),
                     "write a list as '[1, 2, 3]' and a map as '{file: taps.csv}'");
  }
}

const Yaml& YamlStore::verbatim(std::string text, const Location& at) {
  return values_.emplace_back(Yaml{.kind = scalar, .verbatim = true, .text = std::move(text), .at = at});
}

std::shared_ptr<const SourceFile> make_source(const std::string& path, std::string text, const Location& named_at) {
  if (text.size() > limits::file_bytes)
    throw GraphError(named_at, fmt::format("{} is larger than the limit of {} MiB", path, limits::file_bytes >> 20),
                     "keep long tables in files of their own: {file: PATH}");
  return std::make_shared<SourceFile>(SourceFile{path, std::move(text)});
}

std::shared_ptr<const SourceFile> read_source(const std::string& path, const Location& named_at) {
  std::ifstream file(path, std::ios::binary);
  std::string text;
  char block[1 << 14];
  while (file && text.size() <= limits::file_bytes) text.append(block, file.read(block, sizeof block).gcount());
  if (!file && !file.eof()) throw GraphError(named_at, fmt::format("cannot read {}: {}", path, std::strerror(errno)));
  return make_source(path, std::move(text), named_at);
}

}  // namespace weir
