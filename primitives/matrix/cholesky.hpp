#pragma once

#include "primitives/matrix/matrix_box.hpp"

namespace weir::boxes {

/// Gives the lower Cholesky factor of each Hermitian matrix, of which it reads the lower triangle. A matrix of zeros
/// gives zeros; any other that is not positive definite fails the run.
///
///   y = linalg.cholesky(x), so that y @ conj(y).T = x
///
/// Example: {box: cholesky}
template <class T> struct cholesky : MatrixBox<T> {
  Input<T> in{{.shape = Box::any_shape}};
  Output<T> out;
  int order = 0;
  using MatrixBox<T>::tiles, MatrixBox<T>::handles, MatrixBox<T>::small, MatrixBox<T>::large;
  WEIR_MEMBERS(in, out, order, tiles, handles, small, large);

  void Configure(Setup& setup) {
    order = square_order(setup, in);
    this->reserve(setup, {{order, order}}, {order, order}, 1.0 * order * order * (order / 6.0 + 20),
                  kernels::SmallMatrices<T>::most_in_factor);
  }
  void Apply() const {
    if (small)
      return this->for_each_group(in, out, kernels::not_definite, [&](int g, int count) {
        return kernels::SmallMatrices<T>::cholesky(order, in.token(g), out.token(g), count);
      });
    this->for_each_token([&](Tasks& tasks, kernels::Workspace<T> space, int g) {
      if (!this->passes_silence(in, out, g))
        kernels::Tiled<T>::cholesky(tasks, space, order, in.token(g), out.token(g));
    });
  }
};
WEIR_BOX(cholesky, float, complex);

}  // namespace weir::boxes
