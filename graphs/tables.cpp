#include "graphs/tables.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "graphs/graph_file.hpp"
#include "graphs/text.hpp"

namespace weir {
namespace {

class ListedTable {
 public:
  ListedTable(ValueReader& reader, Element element) : reader_(reader), element_(element) {}

  TableData read(Value list) {
    add(list, 0);
    for (std::size_t axis = lengths_.size() - 1; axis > 0; --axis)
      table_.row = table_.row.stacked(static_cast<int>(lengths_[axis]));
    return std::move(table_);
  }

 private:
  void add(Value list, std::size_t depth) {
    constexpr std::size_t most_axes = Shape::max_rank + 1;
    if (depth == most_axes) reader_.reject(list, fmt::format("has lists nested more than {} deep", most_axes));
    const std::vector<Value> items = reader_.items(list);
    if (depth == lengths_.size() && !table_.bytes.empty()) reader_.reject(list, "mixes numbers and rows");
    if (depth == lengths_.size()) lengths_.push_back(items.size());
    if (items.size() != lengths_[depth])
      reader_.reject(list, fmt::format("has a row of {} entries after one of {}", items.size(), lengths_[depth]));
    const std::size_t size = TokenType{element_}.bytes();
    for (const Value written : items) {
      const Value item = reader_.structure(written);
      if (item.yaml->is(Yaml::Kind::list)) {
        add(item, depth + 1);
      } else {
        if (depth + 1 != lengths_.size()) reader_.reject(item, "mixes numbers and rows");
        table_.bytes.resize(table_.bytes.size() + size);
        reader_.store(item, element_, &table_.bytes[table_.bytes.size() - size]);
      }
    }
  }

  ValueReader& reader_;
  Element element_;
  std::vector<std::size_t> lengths_;  ///< Of the lists at each depth.
  TableData table_;
};

class Request final : public DesignRequest {
 public:
  Request(ValueReader& table, Value map, const TableSources& sources) : table_(table), map_(map), sources_(sources) {}

  bool has(const std::string& key) override {
    if (std::ranges::find(asked_, key) == asked_.end()) asked_.push_back(key);
    return map_.yaml->find(key) != nullptr;
  }
  double number(const std::string& key) override { return reader(key).real(value(key)); }
  int whole_number(const std::string& key) override {
    int result = 0;
    reader(key).store(value(key), Element::i32, &result);
    return result;
  }
  std::vector<double> numbers(const std::string& key) override {
    std::vector<double> result;
    ValueReader own = reader(key);
    for (const Value item : own.items(value(key))) result.push_back(own.real(item));
    return result;
  }
  std::string text(const std::string& key) override { return reader(key).text(value(key)); }
  double sample_rate() override { return sources_.sample_rate() * sources_.up; }
  int up() override { return sources_.up; }
  [[noreturn]] void reject(const std::string& key, const std::string& message) override {
    refuse_misspelt(key);
    const Yaml* given = map_.yaml->find(key);
    reader(key).reject(given != nullptr ? Value{given, map_.scope} : map_, message);
  }

  void refuse_unasked_keys() const { map_.yaml->allow_keys(asked_, "the design of " + table_.subject()); }

 private:
  ValueReader reader(const std::string& key) const {
    return {table_.evaluation(), fmt::format("{}: {}", table_.subject(), key), table_.place(map_)};
  }
  Value value(const std::string& key) {
    if (!has(key)) reject(key, "is needed for this design");
    return {map_.yaml->find(key), map_.scope};
  }
  /// A missing key is more often misspelt than forgotten.
  void refuse_misspelt(const std::string& missing) const {
    if (map_.yaml->find(missing) != nullptr) return;
    for (const auto& [key, given] : map_.yaml->entries)
      if (std::ranges::find(asked_, key->text) == asked_.end() && !nearest_name(key->text, asked_).empty())
        table_.reject({key, map_.scope}, fmt::format("has no key {}", quote(key->text)),
                      advise_name(key->text, asked_, "keys"));
  }

  ValueReader& table_;
  Value map_;
  const TableSources& sources_;
  std::vector<std::string> asked_;
};

TableValues from_file(ValueReader& reader, Value map, Element element, const TableSources& sources) {
  map.yaml->allow_keys({"file"}, reader.subject());
  const Value written = reader.follow({map.yaml->find("file"), map.scope});
  const std::string name = reader.text(written);
  if (name.empty()) reader.reject(written, "names no file");
  if (!sources.catalogue.read_table) reader.reject(map, "names a file, and this program reads no tables");
  const std::string path = path_beside(written.yaml->at, name);
  sources.files.reads(path, reader.subject(), reader.place(written));
  return sources.catalogue.read_table(path, element);
}

TableValues from_design(ValueReader& reader, Value map, const TableSources& sources) {
  const auto& designs = sources.catalogue.designs;
  for (const auto& [key, value] : map.yaml->entries) {
    const auto design = designs.find(key->text);
    if (design == designs.end()) continue;
    Request request(reader, map, sources);
    request.has(key->text);
    TableValues values = design->second.make(request);
    request.refuse_unasked_keys();
    return values;
  }
  std::vector<std::string> names = {"file"};
  for (const auto& [name, design] : designs) names.push_back(name);
  std::string closest;
  for (const auto& [key, value] : map.yaml->entries)
    if (closest.empty() && !nearest_name(key->text, names).empty()) closest = key->text;
  reader.reject(map,
                "must be a list, {file: PATH} or a design" + (closest.empty() ? "" : ", and none is " + quote(closest)),
                advise_name(closest, names, "keys that start one"));
}

}  // namespace

TableData read_table(ValueReader& reader, Value value, Element element, const TableSources& sources) {
  value = reader.structure(value);
  const std::string& written = value.yaml->text;
  const std::string_view extension = split(written, ".").back();
  if (extension.size() < written.size() && is_identifier(extension))
    reader.reject(value, fmt::format("must be a list, a design or a file, not {}", quote(written)),
                  fmt::format("write {{file: {}}}", written));
  if (!value.yaml->is(Yaml::Kind::map)) return ListedTable(reader, element).read(value);

  TableValues values;
  try {
    values = value.yaml->find("file") != nullptr ? from_file(reader, value, element, sources)
                                                 : from_design(reader, value, sources);
  } catch (const GraphError&) {
    throw;
  } catch (const std::bad_alloc&) {
    reader.reject(value, "needs more memory than there is");
  } catch (const std::exception& error) {
    throw GraphError(reader.place(value), fmt::format("{}: {}", reader.subject(), error.what()));
  }
  const std::size_t size = TokenType{element}.bytes();
  TableData table{std::vector<byte>(values.real.size() * size), values.columns > 0 ? Shape{values.columns} : Shape()};
  for (std::size_t i = 0; i < values.real.size(); ++i) {
    const Number number = Number::of(values.real[i], values.imaginary.empty() ? 0 : values.imaginary[i]);
    if (const auto problem = store_number(number, element, &table.bytes[i * size]))
      reader.reject(value, fmt::format("(entry {}) {}", i + 1, *problem));
  }
  return table;
}

}  // namespace weir
