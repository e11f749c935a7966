// Arithmetic on one element of any type: int, int64 and byte wrap, and int16 and complex16 saturate.
#pragma once

#include <weir/box.hpp>

namespace weir::kernels {

template <class T>
concept Wrapping = std::is_integral_v<T> && !std::is_same_v<T, int16>;
template <class T>
concept Complex = std::is_same_v<T, complex> || std::is_same_v<T, complex16>;

/// The type of a complex number's parts; a real type is its own.
template <class T>
using PartOf = std::conditional_t<std::is_same_v<T, complex>, float, std::conditional_t<Complex<T>, int16, T>>;

template <class T> constexpr auto modular(T x) { return static_cast<std::make_unsigned_t<T>>(x); }

template <class T> bool is_nan(T x) {
  if constexpr (std::is_floating_point_v<T>) return __builtin_isnan(x);
  else return false;
}

template <class T> T plus(T a, T b) {
  if constexpr (Wrapping<T>) return static_cast<T>(modular(a) + modular(b));
  else if constexpr (std::is_same_v<T, int16>) return saturate16(a + b);
  else if constexpr (std::is_same_v<T, complex16>) return {plus(a.re, b.re), plus(a.im, b.im)};
  else return a + b;
}

template <class T> T minus(T a, T b) {
  if constexpr (Wrapping<T>) return static_cast<T>(modular(a) - modular(b));
  else if constexpr (std::is_same_v<T, int16>) return saturate16(a - b);
  else if constexpr (std::is_same_v<T, complex16>) return {minus(a.re, b.re), minus(a.im, b.im)};
  else return a - b;
}

/// The product over 2^Shift, rounded half up.
template <int Shift> int16 shifted_product(int16 a, int16 b) { return saturate16((a * b + (1 << Shift) / 2) >> Shift); }

template <int Shift> complex16 shifted_product(complex16 a, complex16 b) {
  constexpr int half = (1 << Shift) / 2;
  // The imaginary part can reach 2^31, so it is added up with the opposite sign.
  const int opposite = weir::max(-(a.re * b.im) - a.im * b.re, -(1 << 30));
  return {saturate16((a.re * b.re - a.im * b.im + half) >> Shift), saturate16((half - opposite) >> Shift)};
}

template <class T> T times(T a, T b) {
  if constexpr (Wrapping<T>) return static_cast<T>(modular(a) * modular(b));
  else if constexpr (std::is_same_v<PartOf<T>, int16>) return shifted_product<0>(a, b);
  else return a * b;
}

/// `first` ? a : b. GCC ties a chain of plain choices between floats into branches, which do not vectorise.
template <class T> T either(bool first, T a, T b) {
  if constexpr (std::is_floating_point_v<T>) {
    using Bits = std::conditional_t<sizeof(T) == sizeof(int), int, int64>;
    const Bits mask = -static_cast<Bits>(first);
    return __builtin_bit_cast(T, (__builtin_bit_cast(Bits, a) & mask) | (__builtin_bit_cast(Bits, b) & ~mask));
  } else {
    return first ? a : b;
  }
}

/// The larger or the smaller, or NaN if either is.
template <class T> T larger(T a, T b) { return either((a > b) | is_nan(a), a, b); }
template <class T> T smaller(T a, T b) { return either((a < b) | is_nan(a), a, b); }

inline float magnitude(float x) { return __builtin_fabsf(x); }
inline double magnitude(double x) { return __builtin_fabs(x); }
template <class T>
  requires std::is_integral_v<T>
T magnitude(T x) {
  return x < 0 ? minus<T>(0, x) : x;
}

/// A power of two near the larger part, and its reciprocal, which keeps the squares of the parts in the range of float.
struct Scale {
  float size;
  float inverse;

  explicit Scale(complex z) {
    const auto exponent = [](float x) { return __builtin_bit_cast(int, x) & 0x7F800000; };
    const int bits = weir::clamp(weir::max(exponent(z.re), exponent(z.im)), exponent(0x1p-126F), exponent(0x1p126F));
    size = __builtin_bit_cast(float, bits);
    inverse = __builtin_bit_cast(float, 2 * exponent(1) - bits);
  }
};

inline float magnitude(complex z) {
  const Scale scale(z);
  return __builtin_sqrtf(norm(z * scale.inverse)) * scale.size;
}

/// The nearest whole number, ties to even. Some boards have no instruction for it, and no library.
template <class T> T rounded(T x) {
  constexpr T whole = sizeof(T) == sizeof(float) ? 0x1p23 : 0x1p52;  // From here up there are no fractions.
  const T shift = x < 0 ? -whole : whole;
  return magnitude(x) < whole ? x + shift - shift : x;
}

template <class T> inline constexpr T highest = static_cast<T>(~0ULL >> (64 - 8 * sizeof(T) + std::is_signed_v<T>));
template <class T> inline constexpr T lowest = static_cast<T>(~highest<T>);

/// The value of type To that is nearest to x. NaN becomes the integer 0.
template <class To, class From> To nearest(From x) {
  if constexpr (Complex<From>) {
    return {nearest<PartOf<To>>(x.re), nearest<PartOf<To>>(x.im)};
  } else if constexpr (Complex<To>) {
    return {nearest<PartOf<To>>(x), 0};
  } else if constexpr (std::is_same_v<To, float> && std::is_same_v<From, double>) {
    const auto bits = [](double y) { return __builtin_bit_cast(int64, y); };
    const int64 size = bits(magnitude(x));
    const int64 excess = size <= bits(__DBL_MAX__) ? weir::max<int64>(size - bits(__FLT_MAX__), 0) : 0;
    return static_cast<float>(__builtin_bit_cast(double, bits(x) - excess));
  } else if constexpr (std::is_floating_point_v<To>) {
    return static_cast<To>(x);
  } else if constexpr (std::is_integral_v<From>) {
    using Wide = decltype(x + To());
    return static_cast<To>(weir::clamp<Wide>(x, lowest<To>, highest<To>));
  } else if constexpr (sizeof(To) < sizeof(From)) {
    // Adding this leaves the nearest whole number in the low bits.
    constexpr From rounder = sizeof(From) == sizeof(float) ? 0x1.8p23 : 0x1.8p52;
    using Bits = std::conditional_t<sizeof(From) == sizeof(float), int, int64>;
    constexpr Bits zero = __builtin_bit_cast(Bits, rounder);
    // The bits rise with the number, and integers are quicker to clamp.
    const Bits bits = weir::clamp<Bits>(__builtin_bit_cast(Bits, x + rounder), zero + lowest<To>, zero + highest<To>);
    return static_cast<To>(is_nan(x) ? 0 : bits);
  } else {
    constexpr From limit = -static_cast<From>(lowest<To>);  // Exact, which the highest value would not be.
    const To inside = static_cast<To>(rounded(magnitude(x) < limit ? x : 0));
    return x >= limit ? highest<To> : x <= -limit ? lowest<To> : inside;
  }
}

inline int16 magnitude(complex16 z) { return nearest<int16>(__builtin_sqrtf(norm(nearest<complex>(z)))); }

}  // namespace weir::kernels
