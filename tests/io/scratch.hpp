// What the tests of files and devices share.
#pragma once

#include <doctest/doctest.h>

#include <cstring>
#include <filesystem>
#include <thread>
#include <weir/graph.hpp>

#include "tests/support/scratch_folder.hpp"

namespace weir::test {

using Floats = std::vector<float>;

template <class T> std::string bytes_of(const std::vector<T>& items) {
  return {reinterpret_cast<const char*>(items.data()), items.size() * sizeof(T)};
}

template <class T> std::vector<T> items_of(const std::string& bytes) {
  std::vector<T> items(bytes.size() / sizeof(T));
  bytes.copy(reinterpret_cast<char*>(items.data()), items.size() * sizeof(T));
  return items;
}

/// Different values that 16 bits hold exactly.
Floats ramp(int count);

inline bool holds(const std::string& text, const std::string& part) { return text.find(part) != std::string::npos; }

/// Waits up to 20 seconds for a condition, and says whether it came.
bool eventually(const std::function<bool()>& condition);

/// Works in an empty folder of its own, and runs graphs there.
class Scratch : ScratchFolder {
 public:
  Scratch();

  static std::string load(const std::string& path);

  /// Boxes in a row, each given as the inside of its YAML map from its kind on: `read, path: a.f32`.
  Flowgraph chain(const std::vector<std::string>& boxes, Options options = {});
  /// The text of the error, or nothing.
  std::string failure(const std::vector<std::string>& boxes);

  /// All that a source gives. Its stream is left in `stream`.
  template <class T = float> std::vector<T> take(const std::string& source) { return items_of<T>(take_bytes(source)); }
  /// Feeds a sink, at 8,000 tokens a second.
  template <class T> void give(const std::string& sink, const std::vector<T>& items, const Shape& shape = {}) {
    TokenType token = token_type_of<T>();
    if (shape.rank > 0) token.shape = shape;
    give_bytes(sink, token, bytes_of(items));
  }

  std::string notes;  ///< Of the last run.
  Stream stream;

 private:
  Options noting(Options options);
  std::string take_bytes(const std::string& source);
  void give_bytes(const std::string& sink, const TokenType& token, const std::string& bytes);
};

}  // namespace weir::test
