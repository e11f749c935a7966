#pragma once

#include "primitives/frames/axis.hpp"
#include "primitives/matrix/matrix_box.hpp"

namespace weir::boxes {

/// Gives the sample covariance of the channels in each frame of [samples, channels]. The mean is not taken out.
///
///   r = x.T @ conj(x) / len(x);  y = r + loading * mean(diag(r)) * eye(len(r))
///
/// Example: {box: covariance, loading: 1e-6}
template <class T> struct covariance : MatrixBox<T> {
  Input<T> in{{.shape = Box::any_shape}};
  Output<T> out;
  Param<float, Box::live> loading{0.0F};  ///< The share of the mean power that is added to the diagonal.
  MatrixSize frame;
  using MatrixBox<T>::tiles, MatrixBox<T>::handles, MatrixBox<T>::small, MatrixBox<T>::large;
  WEIR_MEMBERS(in, out, loading, frame, tiles, handles, small, large);

  void Configure(Setup& setup) {
    frame = matrix_size(setup, in, false);
    setup.require(loading >= 0, loading, "cannot be negative");
    set_shape(setup, out, {frame.columns, frame.columns}, in);
    setup[out].frame_rate = 0;
    const MatrixSize result{frame.columns, frame.columns};
    this->reserve(setup, {frame, result}, result, 1.0 * frame.columns * frame.elements(),
                  kernels::SmallMatrices<T>::most_in_product);
  }
  void Apply() const {
    if (small)
      return this->for_each_group([&](int g, int count) {
        kernels::SmallMatrices<T>::covariance(frame, in.token(g), out.token(g), count);
        for (int k = 0; loading != 0 && k < count; ++k) load_diagonal(out.token(g + k));
      });
    this->for_each_token([&](Tasks& tasks, kernels::Workspace<T> space, int g) {
      kernels::Tiled<T>::covariance(tasks, space, frame, in.token(g), out.token(g));
      if (loading != 0 && tasks.barrier()) load_diagonal(out.token(g));
    });
  }

 private:
  void load_diagonal(T* r) const {
    T trace = {};
    for (int i = 0; i < out.width(); i += frame.columns + 1) trace += r[i];
    const T added = trace * (*loading / frame.columns);
    for (int i = 0; i < out.width(); i += frame.columns + 1) r[i] += added;
  }
};
WEIR_BOX(covariance, float, complex);

}  // namespace weir::boxes
