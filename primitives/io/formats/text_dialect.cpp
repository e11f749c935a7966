#include <algorithm>
#include <array>
#include <charconv>

#include "primitives/io/formats/text.hpp"

namespace weir::io {
namespace {

using std::string_view;
constexpr string_view digits = "0123456789";
constexpr auto none = string_view::npos;

bool holds(string_view text, string_view letters) { return text.find_first_of(letters) != none; }

string_view trimmed(string_view text, string_view letters = " \t\"") {
  text.remove_prefix(min(text.find_first_not_of(letters), text.size()));
  return text.substr(0, text.find_last_not_of(letters) + 1);
}

/// Takes the text up to one of `ends`, and drops that letter.
string_view take(string_view& text, string_view ends) {
  const string_view piece = text.substr(0, std::ranges::find_first_of(text, ends) - text.begin());
  text.remove_prefix(min(text.size(), piece.size() + (text.substr(piece.size()).starts_with("\r\n") ? 2 : 1)));
  return piece;
}

string_view take_line(string_view& text) {
  const string_view line = take(text, "\r\n");
  const std::size_t comment = line.find('#');
  return comment == none || is_error_cell(line.substr(comment)) ? line : line.substr(0, comment);
}

bool is_name(string_view cell) {
  if (cell.empty() || holds(cell.substr(0, 1), "0123456789+-.") || cell.starts_with("\u2212")) return false;
  if (cell.size() > 1 && cell[0] == '(' && holds(cell.substr(1, 1), "0123456789+-.")) return false;
  double number = 0;
  const char* end = std::from_chars(cell.begin(), cell.end(), number).ptr;
  if (end != cell.begin() && (end == cell.end() || holds({end, 1}, " +-j"))) return false;  // nan, inf
  // In UTF-8, signs such as those of currencies start with C2 or E2, and other bytes from C3 up start letters.
  const auto is_letter = [](unsigned char c) { return std::isalpha(c) || (c > 0xC2 && c != 0xE2); };
  return !holds(cell, digits) || std::ranges::any_of(cell, is_letter);
}

bool is_fraction(string_view text) {
  return holds(text, ".") && holds(text, digits) && text.find_first_not_of("0123456789+-.eE ") == none;
}

/// What stands for a number and is not one: a gap's mark, full-width digits, or a fraction after a word.
bool is_damaged_number(string_view cell) {
  const auto spells = [&](string_view word) {
    return std::ranges::equal(cell, word, {}, [](unsigned char letter) { return std::tolower(letter); });
  };
  if (cell.starts_with('#') || std::ranges::any_of(std::array{"na", "n/a", "null", "none"}, spells)) return true;
  if (cell >= "\uFF10" && cell < "\uFF1A") return true;
  take(cell, " ");
  return is_fraction(cell);
}

/// A damaged first row must not pass for a heading, so a heading has a name and no fractions.
bool is_heading(string_view line) {
  bool named = false;
  bool starts_with_number = false;
  while (!line.empty()) {
    const string_view cell = trimmed(take(line, ",;\t"));
    if (is_damaged_number(cell)) return false;
    if (is_name(cell)) named = true;
    else if (is_fraction(cell)) return false;
    else if (!named && !cell.empty()) starts_with_number = true;
  }
  return named && !starts_with_number;
}

/// As in 1,234 or -12.000.
bool could_be_thousands(string_view word, char mark) {
  word = trimmed(word, "+-");
  const std::size_t at = word.find(mark);
  return at >= 1 && at <= 3 && word.size() == at + 4 && word[0] != '0' && !holds(word, "eE");
}

/// Where semicolons separate cells, a point is as likely to mark thousands.
void judge_points(string_view body, const Preamble& preamble, const std::string& name) {
  std::string place;
  for (int line = preamble.lines + 1; !body.empty(); ++line) {
    for (string_view text = take_line(body); !text.empty();) {
      const string_view word = take(text, " \t;\"");
      if (!holds(word, ".")) continue;
      if (!could_be_thousands(word, '.')) return;
      if (place.empty()) place = fmt::format("{}:{}: '{}'", name, line, word);
    }
  }
  if (!place.empty())
    refuse("{} has a decimal point or a thousands mark; save the file without such marks, or set decimal: point",
           place);
}

/// What the commas of a file without semicolons show.
struct CommaEvidence {
  bool separators = false;  ///< Some comma cannot be a decimal one.
  bool decimal = false;     ///< Some comma cannot be a separator.
  bool quoted = false;
  bool odd = false;  ///< Columns would be ragged or strangely written.
  bool like_thousands = true;
  int pairs = 0;  ///< Words such as 12,5.
  int lone_numbers = 0;
  std::size_t first_width = 0;  ///< Of what follows a comma.
  bool widths_differ = false;
  bool last_zeros = false;  ///< As in 3,10.
  bool lopsided = false;    ///< As in 20,3 and 1,25, but not 3,4 or 1,20.
  int halves = 0;           ///< Pairs that end in 5,
  int below_one = 0;        ///< and those that start with 0.
  string_view example;
  int example_line = 0;

  void add_pair(string_view word, int line) {
    const string_view whole = trimmed(word.substr(0, word.find(',')), "+-");
    const string_view rest = word.substr(word.find(',') + 1);
    const string_view fraction = rest.substr(0, rest.find_first_of("eE"));
    if (whole.empty() || fraction.empty() || whole.find_first_not_of(digits) != none ||
        fraction.find_first_not_of(digits) != none) {
      separators = true;
      return;
    }
    if (pairs++ == 0) std::tie(example, example_line, first_width) = std::tuple(word, line, fraction.size());
    widths_differ |= fraction.size() != first_width;
    last_zeros |= fraction.size() > 1 && fraction.back() == '0';
    decimal |= word.starts_with("-0,") || (fraction.size() > 1 && fraction[0] == '0');
    lopsided |= fraction.size() != whole.size() && fraction.back() != '0';
    halves += static_cast<int>(fraction.back() == '5');
    below_one += static_cast<int>(whole == "0");
    odd |= fraction != rest;
    like_thousands &= could_be_thousands(word, ',');
  }

  void add_line(string_view text, int line) {
    const int pairs_before = pairs;
    const bool tabs = holds(trimmed(text), "\t");
    int words = 0;
    for (bool in_quotes = false; !text.empty(); in_quotes = !in_quotes) {
      for (string_view part = take(text, "\""); !part.empty();) {
        const string_view word = take(part, " \t");
        if (word.empty()) continue;
        ++words;
        if (!holds(word, ",")) continue;
        if (in_quotes && !quoted) *this = {.quoted = true};  // Then the other commas are separators.
        if (in_quotes == quoted) add_pair(word, line);
      }
    }
    if (pairs == pairs_before) lone_numbers += words;
    else if (words > 1) (tabs ? decimal : odd) = true;
  }
};

void judge_commas(string_view body, const Preamble& preamble, const TextHints& hints, Dialect& dialect) {
  CommaEvidence commas;
  bool points = false;
  for (int line = preamble.lines + 1; !body.empty() && !points; ++line) {
    const string_view text = take_line(body);
    points = holds(text, ".");
    commas.add_line(text, line);
  }
  const bool columns_named = holds(preamble.heading, ",") && !holds(preamble.heading, "\t");
  if (points || commas.pairs == 0 || (!commas.quoted && (commas.separators || columns_named))) return;
  const std::string place = fmt::format("{}:{}: '{}'", hints.name, commas.example_line, commas.example.substr(0, 40));
  const bool inside_numbers = commas.quoted || commas.decimal;
  if (inside_numbers && commas.like_thousands)
    refuse("{} has a decimal comma or a thousands mark; save the file with neither, or set decimal: comma", place);
  if (inside_numbers) {
    dialect.decimal_comma = true;
    dialect.separator = commas.quoted ? ',' : ';';
    return;
  }
  // Programs print fractions to one width, or else without their last zeros.
  const bool like_integers = commas.widths_differ && commas.last_zeros;
  constexpr int most_typed_lines = 16;
  const bool typed_table = commas.pairs <= most_typed_lines && !commas.lopsided && commas.halves < commas.pairs &&
                           commas.below_one <= 1 && !hints.is_pipe;
  const bool one_list = commas.pairs == 1 && !hints.is_pipe;
  const bool regular = !commas.odd && commas.lone_numbers == 0 && preamble.heading.empty();
  if (!regular || !(hints.expects_columns || like_integers || typed_table || one_list))
    refuse(
        "{} is two numbers, or one with a decimal comma; for two, put a space after each comma or a heading such as "
        "a,b above; for one, write decimal points; or give read decimal: point or comma",
        place);
}

}  // namespace

bool is_error_cell(string_view text) {
  const string_view cell = take(text, " \t,;\r\n");
  return cell == "#N/A" || cell == "#NV" ||
         (cell.size() > 3 && holds(cell.substr(cell.size() - 1), "!?") &&
          cell.find_first_not_of("ABCDEFGHIJKLMNOPQRSTUVWXYZ/0", 1) == cell.size() - 1);
}

Preamble find_preamble(string_view text) {
  Preamble preamble;
  string_view rest = text.substr(text.starts_with("\uFEFF") ? 3 : 0);
  for (;; ++preamble.lines) {
    preamble.bytes = text.size() - rest.size();
    if (rest.empty()) return preamble;
    const string_view line = take_line(rest);
    if (line == "\"\"") return preamble;
    if (trimmed(line, " \t,;\"").empty() || trimmed(line).starts_with("sep=")) continue;  // Excel reads `sep=`.
    if (!preamble.heading.empty() || !is_heading(line)) return preamble;
    preamble.heading = line;
  }
}

Dialect find_dialect(string_view body, const Preamble& preamble, const TextHints& hints) {
  const std::string& decimal = hints.decimal;
  Dialect dialect;
  bool semicolons = holds(preamble.heading, ";");
  bool commas = false;
  bool quotes = false;
  for (string_view rest = body; !rest.empty();) {
    char before = ' ';
    for (const char letter : take_line(rest)) {
      dialect.complex |= letter == 'j' || (letter == 'i' && before >= '0' && before <= '9');
      before = letter;
      semicolons |= letter == ';';
      commas |= letter == ',';
      quotes |= letter == '"';
    }
  }
  dialect.spaces_separate = !semicolons;
  dialect.decimal_comma = decimal == "comma" || (decimal.empty() && semicolons && commas);
  if (semicolons || (dialect.decimal_comma && !quotes)) dialect.separator = ';';
  if (semicolons && !commas && decimal.empty()) judge_points(body, preamble, hints.name);
  if (!semicolons && commas && decimal.empty()) judge_commas(body, preamble, hints, dialect);
  return dialect;
}

}  // namespace weir::io
