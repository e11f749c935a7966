#pragma once

#include <weir/box.hpp>

#include "primitives/arithmetic/element_wise.hpp"
#include "primitives/math/elementary.hpp"
#include "primitives/math/logarithms.hpp"

namespace weir::boxes::functions {

/// The square root; NaN below 0.
///
///   y = sqrt(x)
///
/// Example: {box: sqrt}
struct sqrt : OfOne<float> {
  float Each(float x) const { return math::sqrt(x); }
};
WEIR_BOX(sqrt);

/// The exponential.
///
///   y = exp(x)
///
/// Example: {box: exp}
struct exp : OfOne<float> {
  float Each(float x) const { return math::exp(x); }
};
WEIR_BOX(exp);

/// The natural logarithm; -inf at 0, and NaN below.
///
///   y = log(x)
///
/// Example: {box: log}
struct log : OfOne<float> {
  float Each(float x) const { return math::log(x); }
};
WEIR_BOX(log);

/// The logarithm to base 2; -inf at 0, and NaN below.
///
///   y = log2(x)
///
/// Example: {box: log2}
struct log2 : OfOne<float> {
  float Each(float x) const { return math::log2(x); }
};
WEIR_BOX(log2);

/// The logarithm to base 10; -inf at 0, and NaN below.
///
///   y = log10(x)
///
/// Example: {box: log10}
struct log10 : OfOne<float> {
  float Each(float x) const { return math::log10(x); }
};
WEIR_BOX(log10);

#ifdef WEIR_ARRAY_LOGARITHMS
// These take the place of the loop over `Each`.
inline void map_each(log&, int count, float* out, const float* in) { kernels::log(out, in, count); }
inline void map_each(log2&, int count, float* out, const float* in) { kernels::log2(out, in, count); }
inline void map_each(log10&, int count, float* out, const float* in) { kernels::log10(out, in, count); }
#endif

/// The sine of an angle in radians.
///
///   y = sin(x)
///
/// Example: {box: sin}
struct sin : OfOne<float> {
  float Each(float x) const { return math::sin(x); }
};
WEIR_BOX(sin);

/// The cosine of an angle in radians.
///
///   y = cos(x)
///
/// Example: {box: cos}
struct cos : OfOne<float> {
  float Each(float x) const { return math::cos(x); }
};
WEIR_BOX(cos);

/// The hyperbolic tangent, which clips softly at -1 and 1.
///
///   y = tanh(x)
///
/// Example: {box: tanh}
struct tanh : OfOne<float> {
  float Each(float x) const { return math::tanh(x); }
};
WEIR_BOX(tanh);

/// Raises to a constant power.
///
///   y = x**exponent
///
/// Example: {box: pow, exponent: 0.3}
struct pow : Box {
  Input<float> in;
  Output<float> out;
  Param<float, live> exponent;  ///< If it is not whole, negative input gives NaN.
  WEIR_MEMBERS(in, out, exponent);

  float Each(float x) const { return math::pow(x, exponent); }
};
WEIR_BOX(pow);

}  // namespace weir::boxes::functions
