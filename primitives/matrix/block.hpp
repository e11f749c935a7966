// Eigen's arithmetic on blocks small enough for one task. Only block.cpp includes Eigen, which is slow to compile.
//
// Eigen picks between vector and scalar code by address, and the two round differently. So results repeat only for
// blocks that lie at the same offset from a 64-byte boundary.
#pragma once

#include <weir/numbers.hpp>

namespace weir::kernels {

/// Part of a matrix that is stored row by row.
template <class T> struct Block {
  /// The most rows or columns in a product or a triangle. Eigen's own buffers then fit on the stack.
  static constexpr int largest = 192;

  T* data;
  int rows;
  int columns;
  int stride = columns;

  T* row(int index) const { return data + int64{index} * stride; }
  Block part(int first_row, int first_column, int row_count, int column_count) const {
    return {row(first_row) + first_column, row_count, column_count, stride};
  }
  Block from(int first_row, int first_column) const {
    return part(first_row, first_column, rows - first_row, columns - first_column);
  }
};

/// For float and complex. `'` is the conjugate transpose.
template <class T> struct BlockMath {
  /// c += factor * a @ b, for any number of rows of a.
  static void add_product(Block<T> c, float factor, Block<T> a, Block<T> b);
  /// c += factor * a' @ b
  static void add_adjoint_product(Block<T> c, float factor, Block<T> a, Block<T> b);
  /// b = inv(u') @ b, where u is the upper triangle.
  static void solve_upper_adjoint(Block<T> u, Block<T> b);
  /// b = inv(u) @ b
  static void solve_upper(Block<T> u, Block<T> b);
  /// b = inv(l) @ b, where l is what lies below the diagonal, with ones on it.
  static void solve_unit_lower(Block<T> l, Block<T> b);
};

}  // namespace weir::kernels
