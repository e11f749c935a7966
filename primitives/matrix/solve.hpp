#pragma once

#include "primitives/matrix/matrix_box.hpp"

namespace weir::boxes {

/// Solves a square system for a vector, or for each column of a matrix, by elimination with partial pivoting. A matrix
/// of zeros gives zeros; any other that is singular fails the run.
///
///   y = linalg.solve(in0, in1)
///
/// Example: {box: solve}
template <class T> struct solve : MatrixBox<T> {
  Input<T> in0{{.shape = Box::any_shape}}, in1{{.shape = Box::any_shape}};
  Output<T> out;
  MatrixSize unknowns;
  using MatrixBox<T>::tiles, MatrixBox<T>::handles, MatrixBox<T>::pivots, MatrixBox<T>::small, MatrixBox<T>::large;
  WEIR_MEMBERS(in0, in1, out, unknowns, tiles, handles, pivots, small, large);

  void Configure(Setup& setup) {
    const int order = square_order(setup, in0);
    unknowns = matrix_size(setup, in1, true);
    setup.require(unknowns.rows == order, in1, "has a first axis of %d, but in0 is %d by %d", unknowns.rows, order,
                  order);
    setup[out].token.shape = setup[in1].token.shape;
    setup[out].frame_rate = 0;
    setup.reserve(pivots, order);
    this->reserve(setup, {{order, order}, unknowns}, {order, order + unknowns.columns},
                  1.0 * order * order * (order / 3.0 + unknowns.columns + 50),
                  kernels::SmallMatrices<T>::most_in_system);
  }
  void Apply() const {
    if (small)
      return this->for_each_group(in0, out, kernels::singular, [&](int g, int count) {
        return kernels::SmallMatrices<T>::solve(unknowns, in0.token(g), in1.token(g), out.token(g), count);
      });
    this->for_each_token([&](Tasks& tasks, kernels::Workspace<T> space, int g) {
      if (!this->passes_silence(in0, out, g))
        kernels::Tiled<T>::solve(tasks, space, unknowns, in0.token(g), in1.token(g), out.token(g));
    });
  }
};
WEIR_BOX(solve, float, complex);

}  // namespace weir::boxes
