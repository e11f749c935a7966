// Numbers in text, as programs, people and spreadsheets save them.
#pragma once

#include "primitives/io/origin.hpp"

namespace weir::io {

/// The dialect and the columns are judged from this much of a file.
inline constexpr std::size_t text_sample_bytes = 1 << 20;

/// What stands before the first number.
struct Preamble {
  std::size_t bytes = 0;
  int lines = 0;
  std::string heading;

  bool names_columns() const { return heading.find_first_of(",;\t") != std::string::npos; }
};
Preamble find_preamble(std::string_view text);

struct Dialect {
  char separator = ',';  ///< Besides white space.
  bool decimal_comma = false;
  bool spaces_separate = true;
  bool complex = false;  ///< Each number is a pair, as in `1+2j`.
};

/// What is known of a text before it is read.
struct TextHints {
  std::string name;
  std::string decimal;           ///< `point`, `comma`, or empty.
  bool expects_columns = false;  ///< The graph asks for integers or for several channels, so `1,5` is two numbers.
  bool is_pipe = false;          ///< More lines may follow, so one alone shows nothing.
};

/// Judges from the lines after the preamble. Throws where commas could well mean either thing.
Dialect find_dialect(std::string_view body, const Preamble& preamble, const TextHints& hints);

inline bool is_line_end(char letter) { return letter == '\n' || letter == '\r'; }
inline bool is_blank(char letter) { return letter == ' ' || letter == '\t' || letter == '\x1a'; }

/// Whether `text`, which starts with `#`, starts with a spreadsheet's error such as `#DIV/0!` and not with a comment.
bool is_error_cell(std::string_view text);

struct FileStatus;
Origin text_origin(const ReadRequest& request, const FileStatus& status);

}  // namespace weir::io
