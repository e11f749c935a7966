#pragma once

#include <weir/box.hpp>

#include "primitives/math/elementary.hpp"
#include "primitives/math/logarithms.hpp"

namespace weir::boxes {

/// Gives a power in decibels. A complex number counts by its power, `abs(x)**2`.
///
///   y = maximum(10 * log10(x), floor), or 20 * log10(abs(x)) for an amplitude
///
/// Example: {box: decibels, floor: -120}
template <class T> struct decibels : Box {
  Input<T> in;
  Output<float> out;
  Param<float> floor{-200.0F};   ///< The least result, which silence gives.
  Param<bool> amplitude{false};  ///< Takes real input as an amplitude, not a power.
  WEIR_MEMBERS(in, out, floor, amplitude);

  float Each(T x) const { return level(math::log10(size(x))); }

  // No branch on a parameter, or the loops do not vectorise.
  float size(complex z) const { return norm(z); }
  /// A power below 0 counts as silence.
  float size(float x) const { return x * (1 - static_cast<float>(*amplitude)) < 0 ? 0 : math::abs(x); }
  float level(float bels) const {
    return weir::max((std::is_same_v<T, float> ? 10 + 10 * static_cast<float>(*amplitude) : 10) * bels, *floor);
  }
};
WEIR_BOX(decibels, float, complex);

#ifdef WEIR_ARRAY_LOGARITHMS
/// Takes the place of the loop over `Each`.
template <class T> void map_each(decibels<T>& box, int count, float* out, const T* in) {
  for (int i = 0; i < count; ++i) out[i] = box.size(in[i]);
  kernels::log10(out, out, count);
  for (int i = 0; i < count; ++i) out[i] = box.level(out[i]);
}
#endif

}  // namespace weir::boxes
