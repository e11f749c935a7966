// What the matrix boxes share: a workspace, and a barrier after each token.
#pragma once

#include <algorithm>
#include <string>
#include <weir/box.hpp>

#include "primitives/matrix/small.hpp"
#include "primitives/matrix/tiled.hpp"

namespace weir::boxes {

using kernels::MatrixSize;

/// The size of an input's matrices. With `or_vector`, a vector counts as one column.
inline MatrixSize matrix_size(Setup& setup, const Port& in, bool or_vector) {
  const Shape shape = setup[in].token.shape;
  setup.require(shape.rank == 2 || (or_vector && shape.rank == 1), in,
                "takes %s, not tokens of %d axes; frame adds an axis, and unframe takes one away",
                or_vector ? "matrices or vectors" : "matrices", shape.rank);
  return {shape[0], shape.rank == 2 ? shape[1] : 1};
}

inline int square_order(Setup& setup, const Port& in) {
  const MatrixSize size = matrix_size(setup, in, false);
  setup.require(size.rows == size.columns, in, "takes square matrices, not %d by %d", size.rows, size.columns);
  return size.rows;
}

template <class T> struct MatrixBox : Box {
  Work<T> tiles;
  Work<Handle> handles;
  Work<int> pivots;
  bool small = false;  ///< Several tokens go at once, with no workspace.
  bool large = false;

 protected:
  using Small = kernels::SmallMatrices<T>;

  /// Makes a workspace for these matrices. A firing takes about `products` multiplications to fill `written`.
  /// They are small if none has over `most_small` elements.
  void reserve(Setup& setup, std::initializer_list<MatrixSize> matrices, MatrixSize written, double products,
               int most_small) {
    int64 elements = 0;
    int64 tile_count = 0;
    small = true;
    for (const MatrixSize size : matrices) {
      const kernels::Tiles<T> layout{size};
      elements += layout.room();
      tile_count += layout.down() * layout.across();
      small &= size.elements() <= most_small;
    }
    setup.conduct.cost = (small ? 0 : 100) + 0.2 * elements + products * (std::is_same_v<T, complex> ? 0.1 : 0.02);
    setup.conduct.host_only = true;
    if (small) {
      setup.conduct.batch = Small::together;
      return;
    }
    setup.reserve(tiles, elements);
    setup.reserve(handles, tile_count);
    // With fewer tiles to write, threads gain more from taking a token each.
    setup.conduct.uses_workers = large = written.elements() >= 6 * kernels::Tiles<T>::side * kernels::Tiles<T>::side;
  }

  /// Calls `submit(tasks, workspace, token)` for each firing.
  template <class Submit> void for_each_token(Submit submit) const {
    for (int g = 0; g < granularity; ++g) {
      Tasks tasks(large ? context().tasks : nullptr, context().worker);
      submit(tasks, kernels::Workspace<T>{tiles.data(), handles.data(), pivots.data()}, g);
      if (!tasks.barrier()) return fail_at(g, tasks.failure());
    }
  }

  /// Calls `work(first, count)` for groups of small tokens.
  template <class Use> void for_each_group(Use work) const {
    for (int g = 0; g < granularity; g += Small::together) work(g, min(Small::together, granularity - g));
  }

  /// The same, where `work` sets a bit for each matrix of `in` that has no answer.
  template <class Use>
  void for_each_group(const Input<T>& in, const Output<T>& out, const char* failure, Use work) const {
    bool failed = false;
    for_each_group([&](int first, int count) {
      for (unsigned left = work(first, count); left != 0 && !failed; left &= left - 1) {
        const int g = first + __builtin_ctz(left);
        failed = !passes_silence(in, out, g);
        if (failed) fail_at(g, failure);
      }
    });
  }

  /// A matrix of zeros gives zeros, so that a silent stretch of input does not end the run.
  static bool passes_silence(const Input<T>& in, const Output<T>& out, int token) {
    if (std::any_of(in.token(token), in.token(token + 1), [](T x) { return x != T{}; })) return false;
    std::fill(out.token(token), out.token(token + 1), T{});
    return true;
  }

 private:
  void fail_at(int token, const std::string& cause) const {
    fail(("token " + std::to_string(position() + token) + ": " + cause).c_str());
  }
};

}  // namespace weir::boxes
