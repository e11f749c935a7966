#pragma once

#include <weir/box.hpp>

#include "primitives/arithmetic/element_wise.hpp"
#include "primitives/arithmetic/elements.hpp"
#include "primitives/arithmetic/q15_products.hpp"

namespace weir::boxes {

/// Multiplies as many inputs as are connected, from left to right. int wraps, and int16 saturates.
///
///   y = in0 * in1 * ...
///
/// Example: {box: multiply}
template <class T> struct multiply : OfMany<T> {
  T Each(T a, T b) const { return kernels::times(a, b); }
};
WEIR_BOX(multiply, float, complex, double, int, int64, int16, complex16, byte);

/// Multiplies int16 or complex16 inputs as Q15 fractions, from left to right, and saturates.
///
///   y = floor(in0 * in1 / 32768 + 0.5)
///
/// Example: {box: multiply_q15}
template <class T> struct multiply_q15 : OfMany<T> {
  T Each(T a, T b) const { return kernels::shifted_product<15>(a, b); }
};
WEIR_BOX(multiply_q15, int16, complex16);

#ifdef WEIR_Q15_PRODUCTS
// These take the place of the loop over `Each`.
inline void map_each(multiply<complex16>&, int count, complex16* out, const complex16* a, const complex16* b) {
  kernels::shifted_products<0>(out, a, b, count);
}
inline void map_each(multiply_q15<complex16>&, int count, complex16* out, const complex16* a, const complex16* b) {
  kernels::shifted_products<15>(out, a, b, count);
}
#endif

/// Divides the first input by the second. Where the second is 0 the result is 0, so that silence stays silence.
///
///   y = where(in1 == 0, 0, in0 / in1)
///
/// Example: {box: divide}
template <class T> struct divide : OfTwo<T> {
  T Each(T a, T b) const {
    if constexpr (std::is_same_v<T, complex>) {
      const float unit = kernels::Scale(b).inverse, power = norm(b * unit);
      const complex quotient = a * unit * (weir::conj(b * unit) * (1 / power));
      return {kernels::either(power == 0, 0.0F, quotient.re), kernels::either(power == 0, 0.0F, quotient.im)};
    } else {
      return b == 0 ? 0 : a / b;
    }
  }
};
WEIR_BOX(divide, float, complex, double);

}  // namespace weir::boxes
