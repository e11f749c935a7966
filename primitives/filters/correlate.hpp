#pragma once

#include "primitives/filters/fir_box.hpp"

namespace weir::boxes {

/// Correlates the stream with a pattern of M samples. A match peaks at its last sample.
///
///   y[n] = sum(conj(pattern[k]) * x[n - M + 1 + k])
///
/// Example: {box: correlate, pattern: [1, 1, 1, -1, -1, 1, -1]}
template <class T> struct correlate : FirBox<T> {
  Table<T> pattern;  ///< What to look for.
  Constants<T> taps;
  using Base = FirBox<T>;
  using Base::in, Base::out, Base::plan, Base::work, Base::vector_only_forms, Base::vector_only_roots,
      Base::vector_only_tiles;
  WEIR_MEMBERS(in, out, pattern, taps, plan, work, vector_only_forms, vector_only_roots, vector_only_tiles);

  void Configure(Setup& setup) {
    const int count = pattern.size();
    setup.require(count >= 1 && count <= kernels::most_taps, pattern, "must hold from 1 to %d numbers",
                  kernels::most_taps);
    T* reversed = setup.fill(taps, count) + count;
    for (const T& sample : pattern) {
      if constexpr (std::is_same_v<T, complex>) *--reversed = conj(sample);
      else *--reversed = sample;
    }
    this->prepare(setup, taps);
  }
  void Reset() { this->load(taps.data()); }
  void Apply() const { this->filter(taps.data()); }
};
WEIR_BOX(correlate, float, complex, double);

}  // namespace weir::boxes
