#pragma once

#include "primitives/frames/axis.hpp"
#include "primitives/matrix/matrix_box.hpp"

namespace weir::boxes {

/// Multiplies matrices. Either input may be a vector, and two vectors give their dot product.
///
///   y = in0 @ in1;  with adjoint, y = conj(in0).T @ in1
///
/// Example: {box: matmul}
template <class T> struct matmul : MatrixBox<T> {
  Input<T> in0{{.shape = Box::any_shape}}, in1{{.shape = Box::any_shape}};
  Output<T> out;
  Param<bool> adjoint{false};  ///< Takes the conjugate transpose of in0.
  kernels::Product product;
  using MatrixBox<T>::tiles, MatrixBox<T>::handles, MatrixBox<T>::small, MatrixBox<T>::large;
  WEIR_MEMBERS(in0, in1, out, adjoint, product, tiles, handles, small, large);

  void Configure(Setup& setup) {
    product = {matrix_size(setup, in0, true), matrix_size(setup, in1, true), adjoint};
    const bool has_rows = setup[in0].token.shape.rank == 2;
    if (!has_rows && !adjoint) product.a = {1, product.a.rows};
    const int inner = adjoint ? product.a.rows : product.a.columns;
    setup.require(product.b.rows == inner, in1, "has a first axis of %d, but the %s axis of in0 is %d", product.b.rows,
                  adjoint ? "first" : "last", inner);

    const MatrixSize result = product.result();
    const Shape row = setup[in1].token.shape.row();
    set_shape(setup, out, has_rows ? row.stacked(result.rows) : row, in1);
    if (!has_rows || adjoint) setup[out].frame_rate = 0;
    this->reserve(setup, {product.a, product.b, result}, result, 1.0 * inner * result.elements(),
                  kernels::SmallMatrices<T>::most_in_product);
  }
  void Apply() const {
    if (small)
      return this->for_each_group([&](int g, int count) {
        kernels::SmallMatrices<T>::matmul(product, in0.token(g), in1.token(g), out.token(g), count);
      });
    this->for_each_token([&](Tasks& tasks, kernels::Workspace<T> space, int g) {
      kernels::Tiled<T>::matmul(tasks, space, product, in0.token(g), in1.token(g), out.token(g));
    });
  }
};
WEIR_BOX(matmul, float, complex);

}  // namespace weir::boxes
