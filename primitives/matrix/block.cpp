#include "primitives/matrix/block.hpp"

#define EIGEN_NO_DEBUG
#define EIGEN_STACK_ALLOCATION_LIMIT (512 * 1024)
#if !defined(__clang__)
#pragma GCC diagnostic ignored "-Wmaybe-uninitialized"  // GCC 12 says it of its own AVX-512 intrinsics.
#endif
#include <Eigen/Core>

namespace weir::kernels {
namespace {

template <class T> using Scalar = std::conditional_t<std::is_same_v<T, complex>, std::complex<float>, float>;
template <class T> using Matrix = Eigen::Matrix<Scalar<T>, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;

template <class T> Eigen::Map<Matrix<T>, Eigen::Unaligned, Eigen::OuterStride<>> view(Block<T> block) {
  return {reinterpret_cast<Scalar<T>*>(block.data), block.rows, block.columns, Eigen::OuterStride<>(block.stride)};
}

}  // namespace

template <class T> void BlockMath<T>::add_product(Block<T> c, float factor, Block<T> a, Block<T> b) {
  for (int first = 0; first < c.rows; first += Block<T>::largest) {
    const int rows = min(Block<T>::largest, c.rows - first);
    view(c.part(first, 0, rows, c.columns)).noalias() +=
        Scalar<T>(factor) * view(a.part(first, 0, rows, a.columns)) * view(b);
  }
}

template <class T> void BlockMath<T>::add_adjoint_product(Block<T> c, float factor, Block<T> a, Block<T> b) {
  view(c).noalias() += view(a).adjoint() * (Scalar<T>(factor) * view(b));
}

template <class T> void BlockMath<T>::solve_upper_adjoint(Block<T> u, Block<T> b) {
  view(u).adjoint().template triangularView<Eigen::Lower>().solveInPlace(view(b));
}

template <class T> void BlockMath<T>::solve_upper(Block<T> u, Block<T> b) {
  view(u).template triangularView<Eigen::Upper>().solveInPlace(view(b));
}

template <class T> void BlockMath<T>::solve_unit_lower(Block<T> l, Block<T> b) {
  view(l).template triangularView<Eigen::UnitLower>().solveInPlace(view(b));
}

template struct BlockMath<float>;
template struct BlockMath<complex>;

}  // namespace weir::kernels
