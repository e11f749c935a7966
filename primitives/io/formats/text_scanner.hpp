#pragma once

#include "primitives/io/formats/text.hpp"

namespace weir::io {

/// Reads the numbers of a text that comes in pieces, none of which ends inside a number.
class TextScanner {
 public:
  /// `columns` is what each line must hold; 0 for any count.
  TextScanner(std::string name, Dialect dialect, int lines_before, int64 columns);

  /// Takes from the front of `text`, and returns how many it wrote. `Number` is float, double or int64.
  template <class Number> std::size_t scan(std::string_view& text, std::span<Number> numbers);
  /// Ends a last line that has no line end. If that is short of its columns it is a torn token, and not an error.
  void finish() {
    if (numbers_ >= columns_) end_line();
  }
  /// Whether the unfinished line is shorter than all of several before it.
  bool is_torn() const { return rows_.count > 1 && !rows_.ragged && numbers_ < rows_.columns; }

  /// What the finished lines have shown.
  struct Rows {
    int64 count = 0;
    int64 columns = 0;  ///< Of the first.
    bool ragged = false;
    bool same_separators = true;
  };
  const Rows& rows() const { return rows_; }
  int lines_read() const { return static_cast<int>(line_ - 1); }
  const Dialect& dialect() const { return dialect_; }

 private:
  bool ends_word(char letter) const {
    return is_blank(letter) || is_line_end(letter) || letter == dialect_.separator || letter == '#';
  }
  void count_number();
  void end_line();
  std::string_view take_word(const char*& at, const char* end) const;
  template <class Number> void parse(std::string_view word, Number* parts) const;
  [[noreturn]] void reject(std::string_view word, std::string_view why) const;

  std::string name_;
  Dialect dialect_;
  int64 line_;
  int64 columns_;
  Rows rows_;
  int64 first_row_margin_ = 0;
  int64 first_row_separators_ = 0;
  int64 numbers_ = 0;     ///< On this line.
  int64 separators_ = 0;  ///< On this line.
  int64 gap_ = 0;         ///< Separators since the last number or line end.
  bool in_comment_ = false;
  bool after_return_ = false;
};

}  // namespace weir::io
