// Matrix algorithms for matrices too small to fill vectors, with a token in each lane; the boxes of the same names give
// the formulas. A token's bytes do not depend on its neighbours, or on how many there are.
#pragma once

#include "primitives/matrix/tiled.hpp"

namespace weir::kernels {

/// For float and complex. Each takes `count` tokens, up to `together`, that lie end to end.
template <class T> struct SmallMatrices {
  // The most elements in each operand and result. Tiles catch up sooner on products.
  static constexpr int most_in_product = 64;
  static constexpr int most_in_system = 256;
  static constexpr int most_in_factor = 1024;
  static const int together;

  static void matmul(Product product, const T* a, const T* b, T* out, int count);
  static void covariance(MatrixSize size, const T* x, T* out, int count);
  // These set a bit for each token that has no answer.
  static unsigned cholesky(int order, const T* a, T* out, int count);
  static unsigned solve(MatrixSize b_size, const T* a, const T* b, T* out, int count);
};

}  // namespace weir::kernels
