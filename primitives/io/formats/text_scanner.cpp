#include "primitives/io/formats/text_scanner.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <utility>

namespace weir::io {
namespace {

constexpr std::size_t longest_number = 400;

/// Returns the end of the number, or null.
template <class Number> const char* parse_real(const char* at, const char* end, Number& number) {
  if (end - at > 1 && at[0] == '+' && at[1] != '-') ++at;
  const auto exact = std::from_chars(at, end, number);
  if (exact.ec == std::errc() && (std::is_floating_point_v<Number> || exact.ptr == end)) return exact.ptr;
  double wide = 0;  // Too small for a float, or an integer such as 1e3.
  const auto loose = std::from_chars(at, end, wide);
  const bool fits =
      std::is_integral_v<Number> ? wide == std::trunc(wide) && std::abs(wide) < 0x1p63 : std::abs(wide) < 1;
  if (loose.ec != std::errc() || !fits) return nullptr;
  number = static_cast<Number>(wide);
  return loose.ptr;
}

}  // namespace

TextScanner::TextScanner(std::string name, Dialect dialect, int lines_before, int64 columns)
    : name_(std::move(name)), dialect_(dialect), line_(lines_before + 1), columns_(columns) {}

template <class Number> std::size_t TextScanner::scan(std::string_view& text, std::span<Number> numbers) {
  const std::size_t parts = dialect_.complex ? 2 : 1;
  const bool plain = !dialect_.complex && !dialect_.decimal_comma;
  const char* at = text.begin();
  std::size_t count = 0;
  while (at != text.end() && count + parts <= numbers.size()) {
    const char letter = *at;
    const bool after_return = std::exchange(after_return_, letter == '\r');
    if (in_comment_ || ends_word(letter)) {
      if (letter == '#' && !in_comment_ && is_error_cell({at, text.end()}))
        reject(take_word(++at, text.end()), "is a spreadsheet's error");
      ++at;
      if (is_line_end(letter) && (letter == '\r' || !after_return)) end_line();
      in_comment_ |= letter == '#';
      if (letter == dialect_.separator && !in_comment_) ++gap_, ++separators_;
      continue;
    }
    const auto quick = plain ? std::from_chars(at, text.end(), numbers[count]) : std::from_chars_result{at};
    if (quick.ptr != at && quick.ec == std::errc() && (quick.ptr == text.end() || ends_word(*quick.ptr))) {
      at = quick.ptr;
    } else {
      const std::string_view word = take_word(at, text.end());
      // A row of one empty cell is written so, to tell it from a blank line.
      if (word.empty() && numbers_ + separators_ == 0 && (at == text.end() || is_line_end(*at)))
        refuse("{}:{}: a cell is empty", name_, line_);
      if (word.empty()) continue;
      parse(word, &numbers[count]);
    }
    count_number();
    count += parts;
  }
  text = {at, text.end()};
  return count;
}

std::string_view TextScanner::take_word(const char*& at, const char* end) const {
  const bool quoted = *at == '"';
  const char* start = at + (quoted ? 1 : 0);
  at = std::find_if(start, end,
                    [&](char letter) { return quoted ? letter == '"' || is_line_end(letter) : ends_word(letter); });
  std::string_view word(start, at);
  if (!quoted) return word;
  if (at == end || *at != '"') reject(word, "has no closing quote");
  ++at;
  while (!word.empty() && is_blank(word.front())) word.remove_prefix(1);
  while (!word.empty() && is_blank(word.back())) word.remove_suffix(1);
  return word;
}

template <class Number> void TextScanner::parse(std::string_view word, Number* parts) const {
  if (word.size() > longest_number) reject(word, "is too long for a number");
  if (dialect_.decimal_comma && word.find('.') != std::string_view::npos)
    reject(word, "has a point, in a file of decimal commas; save it without thousands marks");
  char spelling[longest_number];
  char* end = spelling;
  std::string_view rest =
      word.starts_with('(') && word.ends_with(')') && dialect_.complex ? word.substr(1, word.size() - 2) : word;
  for (constexpr std::string_view minus = "\u2212"; !rest.empty(); ++end) {
    *end = rest.starts_with(minus) ? '-' : (rest[0] == ',' && dialect_.decimal_comma ? '.' : rest[0]);
    rest.remove_prefix(rest.starts_with(minus) ? minus.size() : 1);
  }
  const auto is_unit = [end](const char* at) { return at != nullptr && at + 1 == end && (*at == 'j' || *at == 'i'); };

  const char* at = parse_real(spelling, end, parts[0]);
  if (dialect_.complex) parts[1] = 0;
  if (at == end) return;
  if (dialect_.complex && is_unit(at)) return std::swap(parts[0], parts[1]);
  if (dialect_.complex && at != nullptr && (*at == '+' || *at == '-') && is_unit(parse_real(at, end, parts[1]))) return;
  if (word.find('\0') != std::string_view::npos) reject(word, "is not text; if the file is UTF-16, save it as UTF-8");
  if (word.find(',') != std::string_view::npos) reject(word, "is not a number; save it without thousands marks");
  if (std::any_of(spelling, end, [](unsigned char letter) { return letter > '~'; }))
    reject(word, "is not a number: it has characters outside ASCII");
  if (rows_.count == 0 && numbers_ == 0 && line_ > 1)
    reject(word, "is not a number, and only one heading line is skipped; start other lines with #");
  if (std::is_integral_v<Number>) reject(word, "is not a whole number");
  double wide = 0;
  reject(word, std::from_chars(spelling, end, wide).ptr == end ? "is not a number that this type can hold"
                                                               : "is not a number");
}

void TextScanner::reject(std::string_view word, std::string_view why) const {
  std::string shown(word.substr(0, 40));
  std::ranges::replace_if(shown, [](unsigned char letter) { return letter < ' ' || letter > '~'; }, '?');
  refuse("{}:{}: '{}' {}", name_, line_, shown, why);
}

void TextScanner::count_number() {
  // A table may stand some columns in from the left of its sheet.
  if (numbers_ == 0 && rows_.count == 0) first_row_margin_ = gap_;
  if (numbers_ == 0 ? gap_ != first_row_margin_ : gap_ > 1) refuse("{}:{}: a cell is empty", name_, line_);
  if (numbers_ > 0 && gap_ == 0 && !dialect_.spaces_separate)
    refuse("{}:{}: a cell holds two numbers; save it without spaces as thousands marks", name_, line_);
  ++numbers_;
  gap_ = 0;
}

void TextScanner::end_line() {
  if (numbers_ > 0) {
    if (columns_ > 0 && numbers_ != columns_)
      refuse("{}:{}: the line's count of numbers is {}, not {}; set channels if lines do not matter", name_, line_,
             numbers_, columns_);
    if (rows_.count++ == 0) std::tie(rows_.columns, first_row_separators_) = std::pair(numbers_, separators_);
    rows_.ragged |= numbers_ != rows_.columns;
    rows_.same_separators &= separators_ > 0 && separators_ == first_row_separators_;
  }
  ++line_;
  numbers_ = separators_ = gap_ = 0;
  in_comment_ = false;
}

template std::size_t TextScanner::scan(std::string_view&, std::span<float>);
template std::size_t TextScanner::scan(std::string_view&, std::span<double>);
template std::size_t TextScanner::scan(std::string_view&, std::span<int64>);

}  // namespace weir::io
