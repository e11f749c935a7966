// Elementary functions of floats, with no branches, tables or library calls: loops over them vectorise, and a vector
// lane gives the same bits as a scalar. Each is within a few units in the last place, and passes NaN on.
// Call them by their full names, as in `math::exp(x)`.
#pragma once

#include <weir/numbers.hpp>

namespace weir::math {

inline constexpr float infinity = __builtin_inff();
inline constexpr float not_a_number = __builtin_nanf("");
inline constexpr float least_normal = 0x1p-126F;

[[gnu::always_inline]] inline float fma(float a, float b, float c) { return __builtin_fmaf(a, b, c); }
[[gnu::always_inline]] inline float abs(float x) { return __builtin_fabsf(x); }
[[gnu::always_inline]] inline float sqrt(float x) { return __builtin_sqrtf(x); }
[[gnu::always_inline]] inline float copysign(float size, float sign) { return __builtin_copysignf(size, sign); }

/// c0 + c1*x + c2*x² + ...
template <class Real, class... Rest> [[gnu::always_inline]] inline Real polynomial(Real x, float c0, Rest... rest) {
  if constexpr (sizeof...(rest) == 0) return c0;
  else return fma(polynomial(x, rest...), x, c0);
}

namespace detail {

[[gnu::always_inline]] inline std::uint32_t bits(float x) { return __builtin_bit_cast(std::uint32_t, x); }
[[gnu::always_inline]] inline float from_bits(std::uint32_t x) { return __builtin_bit_cast(float, x); }

/// Adding this leaves the nearest whole number in a float's low bits.
inline constexpr float rounder = 0x1.8p23F;
inline constexpr float ln2_high = 0.693145751953125F, ln2_low = 1.42860682e-6F;
inline constexpr float log2_e = 1.44269504F;

/// exp(x) - 1 for |x| up to ln(2) / 2.
[[gnu::always_inline]] inline float small_expm1(float x) {
  return fma(x * x, polynomial(x, 0.5F, 1 / 6.0F, 1 / 24.0F, 1 / 120.0F, 1 / 720.0F, 1 / 5040.0F), x);
}

/// x * 2^n, where `rounded` is n + rounder. Two steps reach the subnormals and infinity.
[[gnu::always_inline]] inline float scaled(float x, float rounded) {
  const std::uint32_t biased = bits(rounded) - bits(rounder) + 254;
  return x * from_bits(biased >> 1 << 23) * from_bits((biased - (biased >> 1)) << 23);
}

/// log(1 + x) for x from -1/4 to 1/2.
template <class Real> [[gnu::always_inline]] inline Real small_log1p(Real x) {
  return fma(x * x,
             polynomial(x, -0.500000596F, 0.333335459F, -0.249934882F, 0.199772105F, -0.168223932F, 0.14982295F,
                        -0.120665841F, 0.0541419424F),
             x);
}

/// Of 2^exponent * exp(rest).
template <class Real> struct Logarithm {
  Real exponent;
  Real rest;

  [[gnu::always_inline]] Real natural() const { return fma(exponent, ln2_high, fma(exponent, ln2_low, rest)); }
  [[gnu::always_inline]] Real binary() const { return fma(rest, log2_e, exponent); }
  [[gnu::always_inline]] Real decimal() const {
    return fma(exponent, 0.301025390625F, fma(exponent, 4.60503898e-6F, rest * 0.434294482F));
  }
};

/// `rest` carries the result for zero, infinity and what has no logarithm.
[[gnu::always_inline]] inline Logarithm<float> logarithm(float x) {
  const bool tiny = x < least_normal;
  const std::uint32_t raw = bits(tiny ? x * 0x1p24F : x);
  const int exponent = static_cast<std::int32_t>(raw - bits(0.75F)) >> 23;
  float rest = small_log1p(from_bits(raw - (static_cast<std::uint32_t>(exponent) << 23)) - 1);
  rest = x < infinity ? rest : x;
  rest = x == 0 ? -infinity : rest;
  rest = x < 0 ? not_a_number : rest;
  return {static_cast<float>(exponent) - (tiny ? 24.0F : 0.0F), rest};
}

/// exp(i * (x + quarters * π/2)) for |x| up to π/4.
[[gnu::always_inline]] inline complex quadrant_phasor(float x, std::uint32_t quarters) {
  const float z = x * x;
  const float sine = fma(x * z, polynomial(z, -1 / 6.0F, 1 / 120.0F, -1 / 5040.0F, 1 / 362880.0F), x);
  const float cosine = polynomial(z, 1.0F, -0.5F, 1 / 24.0F, -1 / 720.0F, 2.45e-5F);
  const bool swapped = (quarters & 1) != 0;
  return {from_bits(bits(swapped ? sine : cosine) ^ ((quarters + 1) >> 1 << 31)),
          from_bits(bits(swapped ? cosine : sine) ^ (quarters >> 1 << 31))};
}

/// x less `halves` times π/2.
[[gnu::always_inline]] inline float reduced(float x, float halves) {
  return fma(halves, 1.71512451e-15F, fma(halves, 4.37113883e-8F, fma(halves, -1.57079637F, x)));
}

/// sin(x + nπ) for |x| up to π/2, where `rounded` is n + rounder.
[[gnu::always_inline]] inline float sine(float x, float rounded) {
  const float z = x * x;
  const float size = fma(x * z, polynomial(z, -0.166666597F, 0.00833306648F, -0.00019809432F, 2.60509955e-06F), x);
  return from_bits(bits(abs(size) > 1 ? copysign(1, size) : size) ^ bits(rounded) << 31);
}

}  // namespace detail

/// To the nearest whole number, and to the even one from halfway.
[[gnu::always_inline]] inline float round(float x) {
  return abs(x) < 0x1p23F ? copysign(abs(x) + 0x1p23F - 0x1p23F, x) : x;
}
[[gnu::always_inline]] inline float floor(float x) { return round(x) - (round(x) > x ? 1.0F : 0.0F); }
[[gnu::always_inline]] inline float ceil(float x) { return -floor(-x); }

[[gnu::always_inline]] inline float exp(float x) {
  x = weir::clamp(x, -110.0F, 90.0F);
  const float rounded = fma(x, detail::log2_e, detail::rounder), n = rounded - detail::rounder;
  return detail::scaled(1 + detail::small_expm1(fma(n, -detail::ln2_low, fma(n, -detail::ln2_high, x))), rounded);
}

[[gnu::always_inline]] inline float exp2(float x) {
  x = weir::clamp(x, -160.0F, 130.0F);
  const float rounded = x + detail::rounder;
  return detail::scaled(1 + detail::small_expm1((x - (rounded - detail::rounder)) * 0.693147181F), rounded);
}

[[gnu::always_inline]] inline float exp10(float x) {
  x = weir::clamp(x, -48.0F, 39.0F);
  const float rounded = fma(x, 3.32192809F, detail::rounder), n = rounded - detail::rounder;
  const float rest = fma(n, -4.60503898e-6F, fma(n, -0.301025390625F, x));
  return detail::scaled(1 + detail::small_expm1(rest * 2.30258509F), rounded);
}

[[gnu::always_inline]] inline float log(float x) { return detail::logarithm(x).natural(); }
[[gnu::always_inline]] inline float log2(float x) { return detail::logarithm(x).binary(); }
[[gnu::always_inline]] inline float log10(float x) { return detail::logarithm(x).decimal(); }

/// The relative error grows with the result's exponent, to about 1e-5 at the ends of the range.
[[gnu::always_inline]] inline float pow(float x, float y) {
  const float base = y == 0 ? 1 : x;
  const float size = exp2((abs(base) == 1 ? 0 : y) * log2(abs(base)));
  const float sign_if_negative = round(y) != y ? not_a_number : round(y / 2) * 2 == y ? 1.0F : -1.0F;
  return size * (base < 0 ? sign_if_negative : 1);
}

[[gnu::always_inline]] inline float tanh(float x) {
  const float z = x * x;
  const float above = polynomial(z, 0.134467336F, 0.0035742388F, 2.19378283e-05F, 1.52904722e-08F);
  const float below = polynomial(z, 1.0F, 0.467800629F, 0.0261745237F, 0.000341559404F, 8.54692534e-07F);
  return z > 62 ? copysign(1, x) : fma(x * z, above, x) / below;
}

/// cos(x) + i sin(x). The error is below 2e-7 up to |x| = 1e5; beyond 6e6, where floats lie half a radian apart, only
/// the magnitude is right.
[[gnu::always_inline]] inline complex cis(float x) {
  const float rounded = fma(x, 0.636619772F, detail::rounder), n = rounded - detail::rounder;
  return detail::quadrant_phasor(weir::clamp(detail::reduced(x, n), -1.0F, 1.0F), detail::bits(rounded));
}
[[gnu::always_inline]] inline float sin(float x) {
  const float rounded = fma(x, 0.318309886F, detail::rounder);
  return detail::sine(detail::reduced(x, fma(rounded, 2, -2 * detail::rounder)), rounded);
}
[[gnu::always_inline]] inline float cos(float x) {
  const float rounded = fma(x, 0.318309886F, 0.5F) + detail::rounder;
  return detail::sine(detail::reduced(x, fma(rounded - detail::rounder, 2, -1)), rounded);
}

/// exp(2πi * phase / 2^32): an oscillator's phase wraps by itself, and loses nothing as it grows.
[[gnu::always_inline]] inline complex phasor(std::uint32_t phase) {
  const std::uint32_t quarters = (phase + (1U << 29)) >> 30;
  const auto rest = static_cast<std::int32_t>(phase - (quarters << 30));
  return detail::quadrant_phasor(static_cast<float>(rest) * static_cast<float>(pi / 0x1p31), quarters);
}

/// The angle of x + iy, from -π to π; 0 where both are zeros of either sign.
[[gnu::always_inline]] inline float atan2(float y, float x) {
  const bool steep = abs(y) > abs(x);
  const float small = steep ? abs(x) : abs(y), large = steep ? abs(y) : abs(x);
  const float t = small == large ? (large == 0 ? 0.0F : 1.0F) : small / large, z = t * t;
  float angle = fma(t * z,
                    polynomial(z, -0.333331527F, 0.199937723F, -0.142110506F, 0.106659849F, -0.0755216981F, 0.04321131F,
                               -0.0163675744F, 0.00292060028F),
                    t);
  angle = steep ? static_cast<float>(pi / 2) - angle : angle;
  angle = x < 0 ? static_cast<float>(pi) - angle : angle;
  return large == 0 ? angle : copysign(angle, y);
}
[[gnu::always_inline]] inline float atan(float x) { return atan2(x, 1); }
[[gnu::always_inline]] inline float arg(complex z) { return atan2(z.im, z.re); }

}  // namespace weir::math
