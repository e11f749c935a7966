#pragma once

#include "primitives/filters/fir_box.hpp"

namespace weir::boxes {

/// A finite impulse response filter, which can also change the rate by `up / down`. Each element of a vector token is
/// a channel of its own. Complex taps, on float or complex input, give complex output.
///
///   y = upfirdn(taps, x, up, down)[:ceil(N * up / down)]
///
/// On int16 and complex16 the taps are rounded to Q15; whole numbers beyond -1 to 1 are taken to be Q15 already.
///
/// Example: {box: fir, taps: {lowpass: 4000, count: 63}, down: 4}
template <class T> struct fir : FirBox<T> {
  Table<kernels::TapOf<T>, Change::live> taps;  ///< The impulse response: a list, a file or a design.
  Param<int> up{1};                             ///< Zeros raise the rate by this much before the filter.
  Param<int> down{1};                           ///< One output in this many is kept.
  using Base = FirBox<T>;
  using Base::in, Base::out, Base::plan, Base::work, Base::vector_only_forms, Base::vector_only_roots,
      Base::vector_only_tiles;
  WEIR_MEMBERS(in, out, taps, up, down, plan, work, vector_only_forms, vector_only_roots, vector_only_tiles);

  void Configure(Setup& setup) {
    constexpr int most = kernels::most_taps;
    setup.require(!taps.empty() && taps.size() <= most, taps, "must hold from 1 to %d numbers", most);
    const bool in_rows = taps.size() > taps.columns;
    setup.require(!in_rows || taps.columns != 2, taps, "has two columns: give one list, with complex taps as 1+2j");
    const bool like_sections = taps.columns == 6 && (in_rows || taps[3] == 1);
    setup.require(!like_sections, taps, "has rows of six, like the sections that iir takes: give one list");
    setup.require(up >= 1 && up <= most, up, "must be from 1 to %d", most);
    setup.require(down >= 1 && down <= most, down, "must be from 1 to %d", most);
    this->prepare(setup, taps, up, down);
  }
  void Reset() { Update(); }
  void Update() { this->load(taps.data()); }
  void Apply() const { this->filter(taps.data()); }
};
WEIR_BOX(fir, float, complex, double, int16, complex16, kernels::RealToComplex);

}  // namespace weir::boxes
