// Matrix algorithms as tasks on tiles; the boxes of the same names give the formulas.
//
// Each works on copies in its workspace and writes each tile in a fixed order, so its bytes depend on neither threads
// nor the operands' alignment. The result is whole after the next barrier. Operands are stored row by row.
#pragma once

#include "primitives/matrix/tiles.hpp"

namespace weir::kernels {

inline constexpr const char* not_definite = "the matrix is not positive definite";
inline constexpr const char* singular = "the matrix is singular";

struct Product {
  MatrixSize a;  ///< As stored, before any adjoint.
  MatrixSize b;
  bool adjoint = false;

  MatrixSize result() const { return {adjoint ? a.columns : a.rows, b.columns}; }
};

/// For float and complex.
template <class T> struct Tiled {
  /// The workspace holds both operands and the result.
  static void matmul(Tasks& tasks, Workspace<T> space, Product product, const T* a, const T* b, T* out);
  /// The workspace holds x and the result.
  static void covariance(Tasks& tasks, Workspace<T> space, MatrixSize size, const T* x, T* out);
  /// The workspace holds a. A task fails if a is not positive definite.
  static void cholesky(Tasks& tasks, Workspace<T> space, int order, const T* a, T* out);
  /// The workspace holds a, b and a pivot for each row. A task fails if a is singular.
  static void solve(Tasks& tasks, Workspace<T> space, MatrixSize b_size, const T* a, const T* b, T* out);
};

}  // namespace weir::kernels
