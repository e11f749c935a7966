// Whatever is printed is followed by a separator, and the last on a line is then turned into its end.
#include "primitives/io/formats/printer.hpp"

#include <algorithm>
#include <bit>
#include <cfenv>
#include <charconv>
#include <cmath>
#include <sstream>

namespace weir::io {
namespace {

constexpr int max_number_bytes = 40;  // Two floats and their punctuation, or a double.
constexpr char hex_digits[] = "0123456789abcdef";

char* put(std::string_view word, char* text) { return std::ranges::copy(word, text).out; }

/// A signal's sign and size cannot be predicted, so up to eight digits are written with no branch. It may write past
/// the end that it returns.
char* put_integer(int64 value, char* text) {
  if (value <= -100'000'000 || value >= 100'000'000) return std::to_chars(text, text + max_number_bytes, value).ptr;
  *text = '-';
  text += static_cast<int>(value < 0);
  const std::uint64_t size = std::abs(value);
  // Each step halves the fields of a word: four digits, then two, then one.
  const std::uint64_t fours = size / 10000 | size % 10000 << 32;
  const std::uint64_t hundreds = fours * 10486 >> 20 & 0x0000007F'0000007F;
  const std::uint64_t twos = hundreds | (fours - 100 * hundreds) << 16;
  const std::uint64_t tens = twos * 103 >> 10 & 0x000F'000F'000F'000F;
  const std::uint64_t digits = tens | (twos - 10 * tens) << 8;
  const int zeros = std::countr_zero(digits | 1ULL << 56) / 8;
  const std::uint64_t letters = (digits | 0x30303030'30303030) >> 8 * zeros;
  std::memcpy(text, &letters, sizeof letters);
  return text + 8 - zeros;
}

/// Workers take denormals for zero, and so would the library.
template <class T> char* put_denormal(T value, char* text) {
  std::fenv_t working;
  std::fegetenv(&working);
  std::fesetenv(FE_DFL_ENV);
  text = std::to_chars(text, text + max_number_bytes, value).ptr;
  std::fesetenv(&working);
  return text;
}

template <class T> bool is_denormal(T value) {
  using Bits = std::conditional_t<sizeof(T) == 4, std::uint32_t, std::uint64_t>;
  const Bits size = std::bit_cast<Bits>(value) << 1 >> 1;
  return size != 0 && size < std::bit_cast<Bits>(std::numeric_limits<T>::min());
}

template <Style S, class T> char* put_number(T value, char* text) {
  if constexpr (requires { value.im; }) {
    constexpr Style part = S == Style::hex ? Style::text : S;
    if (S == Style::json) *text++ = '[';
    text = put_number<part>(value.re, text);
    if (S == Style::json) *text++ = ',';
    else if (!std::signbit(value.im) || std::isnan(value.im)) *text++ = '+';
    text = put_number<part>(value.im, text);
    *text++ = S == Style::json ? ']' : 'j';
    return text;
  } else if constexpr (std::is_floating_point_v<T>) {
    if (S == Style::json && !std::isfinite(value)) return put("null", text);
    if (std::isnan(value)) return put("nan", text);
    if (is_denormal(value)) return put_denormal(value, text);
    // 100000 reads better than the shorter 1e+05.
    if (std::abs(value) >= 1 && std::abs(value) <= (1 << 24) && value == std::trunc(value))
      return put_number<Style::text>(static_cast<int>(value), text);
    return std::to_chars(text, text + max_number_bytes, value).ptr;
  } else if constexpr (S == Style::hex) {
    for (int shift = 8 * sizeof(T) - 4; shift >= 0; shift -= 4) *text++ = hex_digits[(value >> shift) & 15];
    return text;
  } else {
    return put_integer(value, text);
  }
}

template <Style S, class T> char* put_numbers(const byte* numbers, int64 count, char separator, char* text) {
  for (int64 i = 0; i < count; ++i) {
    T value;
    std::memcpy(&value, numbers + i * sizeof(T), sizeof(T));
    text = put_number<S>(value, text);
    *text++ = separator;
  }
  return text;
}

/// What would break the line, or upset a terminal, is escaped.
char* put_character(byte value, char* text) {
  if (value == '\n') return put("\\n", text);
  if (value == '\r') return put("\\r", text);
  if (value < ' ' || value > '~') return put_number<Style::hex>(value, put("\\x", text));
  *text = static_cast<char>(value);
  return text + 1;
}

template <Style S> char* put_word(const byte* bytes, int64 count, char separator, char* text) {
  for (int64 i = 0; i < count; ++i)
    text = S == Style::hex ? put_number<S>(bytes[i], text) : put_character(bytes[i], text);
  *text = separator;
  return text + 1;
}

template <Style S> auto number_printer(Element element) {
  switch (element) {
    case Element::f32: return put_numbers<S, float>;
    case Element::f64: return put_numbers<S, double>;
    case Element::complex: return put_numbers<S, complex>;
    case Element::i32: return put_numbers<S, int>;
    case Element::i64: return put_numbers<S, int64>;
    case Element::i16: return put_numbers<S, int16>;
    case Element::complex16: return put_numbers<S, complex16>;
    default: return put_numbers<S, byte>;
  }
}

/// Ends with `last` in place of the separator, if anything was written since `start`.
char* end_with(char last, const char* start, char* text) {
  if (text == start) ++text;
  text[-1] = last;
  return text;
}

}  // namespace

std::optional<Style> style_named(std::string_view name) {
  if (name == "text" || name == "txt") return Style::text;
  if (name == "csv") return Style::csv;
  if (name == "json" || name == "jsonl") return Style::json;
  if (name == "hex") return Style::hex;
  if (name == "chars") return Style::chars;
  return {};
}

Printer::Printer(const TokenType& type, Style style)
    : style_(style), root_(describe(type, style == Style::csv || style == Style::json ? ',' : ' ', false)) {}

Printer::Part Printer::describe(const TokenType& type, char separator, bool is_field) const {
  // In CSV, a field that is a list keeps to one column.
  Part part{.type = type, .separator = style_ == Style::csv && is_field && type.list_bound > 0 ? ' ' : separator};
  std::size_t element_bytes = max_number_bytes;
  if (type.element == Element::record) {
    std::istringstream names(type.record->field_names);
    for (int index = 0; index < type.record->field_count; ++index) {
      const Field field = type.record->field(index);
      Part& added = part.fields.emplace_back(describe(field.type, part.separator, true));
      added.offset = field.offset;
      std::getline(names >> std::ws, added.name, ',');
      element_bytes += added.max_bytes + added.name.size() + 4;
    }
  } else if (style_ == Style::json) {
    part.print_numbers = number_printer<Style::json>(type.element);
  } else {
    const bool is_word = type.element == Element::u8 && (type.list_bound > 0 || type.shape.rank > 0);
    if (style_ == Style::hex)
      part.print_numbers = is_word ? put_word<Style::hex> : number_printer<Style::hex>(type.element);
    else if (style_ == Style::chars && (is_word || (type.element == Element::u8 && !is_field)))
      part.print_numbers = put_word<Style::chars>;
    else part.print_numbers = number_printer<Style::text>(type.element);
  }
  part.max_bytes = (element_bytes + 2 * type.shape.rank) * type.shape.elements() * max(type.list_bound, 1) + 4;
  return part;
}

std::string Printer::heading() const {
  if (style_ != Style::csv || root_.fields.empty()) return {};
  std::string line;
  for (const Part& field : root_.fields) name_columns(field, field.name, line);
  line.back() = '\n';
  return line;
}

void Printer::name_columns(const Part& part, const std::string& name, std::string& line) {
  const bool is_list = part.type.list_bound > 0;
  for (int64 index = 0; index < (is_list ? 1 : part.type.shape.elements()); ++index) {
    const std::string column = is_list || part.type.shape.rank == 0 ? name : name + std::to_string(index);
    if (is_list || part.fields.empty()) line += column + ',';
    else
      for (const Part& field : part.fields) name_columns(field, column + '.' + field.name, line);
  }
}

char* Printer::print(const byte* tokens, int count, char* text) const {
  const TokenType& type = root_.type;
  const bool is_list = type.list_bound > 0;
  const bool plain = root_.fields.empty() && !is_list;
  if (plain && type.shape.rank == 0 && style_ != Style::chars) return root_.print_numbers(tokens, count, '\n', text);
  const int64 elements = type.shape.elements();
  const int64 token_bytes = type.bytes();
  for (const byte* token = tokens; count > 0; --count, token += token_bytes) {
    if (plain && style_ != Style::json) {
      text = end_with('\n', text, root_.print_numbers(token, elements, root_.separator, text));
      continue;
    }
    if (root_.fields.empty()) {
      text = end_with('\n', text, print_part(root_, token, text));
      continue;
    }
    const int64 records = (is_list ? list_length(type, token) : 1) * elements;
    const byte* record = is_list ? token + type.list_offset() : token;
    for (int64 i = 0; i < records; ++i, record += type.element_bytes())
      text = end_with('\n', text, print_record(root_, record, text));
  }
  return text;
}

char* Printer::print_part(const Part& part, const byte* data, char* text) const {
  const bool is_list = part.type.list_bound > 0;
  const int items = is_list ? list_length(part.type, data) : 1;
  if (is_list) data += part.type.list_offset();
  if (style_ != Style::json) return print_elements(part, data, items * part.type.shape.elements(), text);
  if (!is_list) return print_nested(part, data, part.type.shape, text);
  char* const start = text = put("[", text);
  for (int i = 0; i < items; ++i) text = print_nested(part, data + i * part.type.item_bytes(), part.type.shape, text);
  return put(",", end_with(']', start, text));
}

char* Printer::print_nested(const Part& part, const byte* data, const Shape& shape, char* text) const {
  if (shape.rank == 0) return print_elements(part, data, 1, text);
  char* const start = text = put("[", text);
  const Shape row = shape.row();
  for (int i = 0; i < shape[0]; ++i)
    text = print_nested(part, data + i * row.elements() * part.type.element_bytes(), row, text);
  return put(",", end_with(']', start, text));
}

char* Printer::print_elements(const Part& part, const byte* data, int64 count, char* text) const {
  if (part.fields.empty()) return part.print_numbers(data, count, part.separator, text);
  for (int64 i = 0; i < count; ++i) text = print_record(part, data + i * part.type.element_bytes(), text);
  return text;
}

char* Printer::print_record(const Part& part, const byte* record, char* text) const {
  const bool json = style_ == Style::json;
  if (json) text = put("{", text);
  for (const Part& field : part.fields) {
    if (json) text = put("\":", put(field.name, put("\"", text)));
    text = end_with(part.separator, text, print_part(field, record + field.offset, text));
  }
  return json ? put("},", text - 1) : text;
}

}  // namespace weir::io
