#include "primitives/io/table.hpp"

#include "primitives/io/reader.hpp"

namespace weir::io {
namespace {

void limit_size(const Origin& origin, int64 numbers) {
  if (numbers > max_table_numbers) refuse("{}: a table holds at most {} numbers", origin.name, max_table_numbers);
}

template <class Number> std::vector<double> read_all(const Origin& origin) {
  const int64 expected = origin.bytes / origin.encoding.bytes;
  limit_size(origin, expected);
  Reader reader(origin, token_type_of<Number>());
  std::vector<double> numbers;
  numbers.reserve(expected);
  Number block[1024];
  while (!reader.ended()) {
    numbers.insert(numbers.end(), block, block + reader.read(reinterpret_cast<byte*>(block), std::size(block)));
    limit_size(origin, std::ssize(numbers));
  }
  if (reader.torn()) refuse("{}: the last number is torn", origin.name);
  Notes notes;
  reader.close(notes);
  if (!notes.empty()) refuse("{}", notes.front());
  return numbers;
}

}  // namespace

TableValues read_table(const std::string& path, Element element) {
  const Encoding wanted = encoding_of(element == Element::any ? Element::f32 : element);
  const Origin origin =
      find_origin({.path = path, .element = wanted.is_float() ? Element::f64 : Element::i64, .is_table = true});
  if (origin.live) refuse("{}: a table must be a regular file", origin.name);
  const bool whole = !wanted.is_float() && !origin.encoding.is_float();
  std::vector<double> numbers = whole ? read_all<int64>(origin) : read_all<double>(origin);
  if (numbers.empty()) refuse("{}: holds no numbers", origin.name);

  const Shape row = origin.shape.value_or(Shape{});
  const bool paired = !origin.encoding.complex && wanted.complex && row == Shape{2};
  TableValues table{.columns = row.rank == 0 || paired ? 0 : static_cast<int>(row.elements())};
  if (!origin.encoding.complex && !paired) {
    table.real = std::move(numbers);
    return table;
  }
  if (numbers.size() % 2 != 0) refuse("{}: the last number is torn", origin.name);
  for (std::size_t i = 0; i < numbers.size(); ++i) (i % 2 == 0 ? table.real : table.imaginary).push_back(numbers[i]);
  return table;
}

}  // namespace weir::io
