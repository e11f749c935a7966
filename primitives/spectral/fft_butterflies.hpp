// Small forward transforms across packs, in place and in natural order, and the steps around them.
#pragma once

#include "primitives/math/complex_pack.hpp"
#include "primitives/spectral/fft_kernel.hpp"

namespace weir::kernels {

template <class P> HWY_INLINE void butterfly4(P& a, P& b, P& c, P& d) {
  const P even_sum = a + c, even_difference = a - c, odd_sum = b + d, odd_difference = b - d;
  a = even_sum + odd_sum;
  b = even_difference.minus_i(odd_difference);
  c = even_sum - odd_sum;
  d = even_difference.plus_i(odd_difference);
}

inline constexpr float root_half = 0.70710678118654752F;

template <class P> HWY_INLINE void butterfly8(P* v) {
  P e0 = v[0], e1 = v[2], e2 = v[4], e3 = v[6], o0 = v[1], o1 = v[3], o2 = v[5], o3 = v[7];
  butterfly4(e0, e1, e2, e3);
  butterfly4(o0, o1, o2, o3);
  o1 = o1.minus_i(o1);
  o3 = o3.plus_i(o3);
  v[0] = e0 + o0, v[4] = e0 - o0;
  v[1] = e1.plus(o1, root_half), v[5] = e1.plus(o1, -root_half);
  v[2] = e2.minus_i(o2), v[6] = e2.plus_i(o2);
  v[3] = e3.plus(o3, -root_half), v[7] = e3.plus(o3, root_half);
}

template <class P> HWY_INLINE void butterfly16(P* v) {
  constexpr float cosine = 0.92387953251128674F, sine = 0.38268343236508977F;
  P t[16];
  WEIR_UNROLLED for (int j = 0; j < 4; ++j) {
    WEIR_UNROLLED for (int k = 0; k < 4; ++k) t[4 * j + k] = v[j + 4 * k];
    butterfly4(t[4 * j], t[4 * j + 1], t[4 * j + 2], t[4 * j + 3]);
  }
  // t[4j + k] turns by jk sixteenths.
  t[5] = t[5] * complex(cosine, -sine);
  t[6] = t[6].minus_i(t[6]) * root_half;
  t[7] = t[7] * complex(sine, -cosine);
  t[9] = t[9].minus_i(t[9]) * root_half;
  t[10] = P::all({}).minus_i(t[10]);
  t[11] = t[11].plus_i(t[11]) * -root_half;
  t[13] = t[13] * complex(sine, -cosine);
  t[14] = t[14].plus_i(t[14]) * -root_half;
  t[15] = t[15] * complex(-cosine, sine);
  WEIR_UNROLLED for (int k = 0; k < 4; ++k) butterfly4(t[k], t[k + 4], t[k + 8], t[k + 12]);
  WEIR_UNROLLED for (int k = 0; k < 16; ++k) v[k] = t[k];
}

/// Bins k and radix - k share their products: cosines take the sums of mirrored inputs, and sines the differences.
template <int Most, class P> HWY_INLINE void odd_butterfly(P* v, int radix, const complex* roots) {
  P sums[Most / 2], differences[Most / 2];
  const P first = v[0];
  for (int j = 0; j < radix / 2; ++j) {
    sums[j] = v[j + 1] + v[radix - 1 - j];
    differences[j] = v[j + 1] - v[radix - 1 - j];
    v[0] = v[0] + sums[j];
  }
  for (int k = 1; k <= radix / 2; ++k) {
    P even = first, odd = P::all({});
    for (int j = 0, root = k; j < radix / 2; ++j, root += root + k < radix ? k : k - radix) {
      even = even.plus(sums[j], roots[root].re);
      odd = odd.plus(differences[j], roots[root].im);
    }
    v[k] = even.plus_i(odd);
    v[radix - k] = even.minus_i(odd);
  }
}

/// `Most` is the radix, or `largest_fft_radix` for any odd one.
template <int Most, class P> HWY_INLINE void butterfly(P* v, int radix, const complex* roots) {
  if constexpr (Most == 2) {
    const P sum = v[0] + v[1];
    v[1] = v[0] - v[1];
    v[0] = sum;
  } else if constexpr (Most == 4) butterfly4(v[0], v[1], v[2], v[3]);
  else if constexpr (Most == 8) butterfly8(v);
  else if constexpr (Most == 16) butterfly16(v);
  else odd_butterfly<Most>(v, radix, roots);
}

/// Calls `use(most)` with the constant that `butterfly` takes for this radix.
template <class Use> HWY_INLINE void with_radix(int radix, Use use) {
  switch (radix) {
    case 2: return use(std::integral_constant<int, 2>());
    case 3: return use(std::integral_constant<int, 3>());
    case 4: return use(std::integral_constant<int, 4>());
    case 5: return use(std::integral_constant<int, 5>());
    case 7: return use(std::integral_constant<int, 7>());
    case 8: return use(std::integral_constant<int, 8>());
    case 16: return use(std::integral_constant<int, 16>());
    default: return use(std::integral_constant<int, largest_fft_radix>());
  }
}

/// Packs that cover `count` numbers overlap at the end: some results are computed twice, and there is no tail.
template <class P> HWY_INLINE int next_pack(int index, int count) {
  index += P::width;
  return index < count ? weir::min(index, count - P::width) : count;
}

/// Deals the numbers in `Count` packs into `Ways` piles, which then lie end to end. `Ways` is a power of two.
template <int Count, int Ways, class P> HWY_INLINE void deal_packs(P* v) {
  WEIR_UNROLLED for (int ways = Ways; ways > 1; ways /= 2) {
    P dealt[Count];
    WEIR_UNROLLED for (int k = 0; k < Count / 2; ++k) {
      dealt[k] = v[2 * k].evens(v[2 * k + 1]);
      dealt[k + Count / 2] = v[2 * k].odds(v[2 * k + 1]);
    }
    WEIR_UNROLLED for (int k = 0; k < Count; ++k) v[k] = dealt[k];
  }
}

/// Between the transform of a real array taken as pairs, and its own: bins k and half - k come from each other.
/// The way back is the same with conjugate roots.
template <bool Forward, class P> HWY_INLINE void untangle_pair(P& low, P& high, P root, float scale) {
  const P a = low, b = high.conjugate();
  const P sum = a + b, turned = (a - b) * (Forward ? root : root.conjugate());
  const P less = sum.minus_i(turned) * scale, more = sum.plus_i(turned) * scale;
  low = Forward ? less : more;
  high = (Forward ? more : less).conjugate();
}

/// Bins 0 and `half` are real, and both come from the first bin of the pairs.
inline void untangle_ends(complex first, complex* bins, int half) {
  bins[0] = first.re + first.im;
  bins[half] = first.re - first.im;
}
inline complex tangled_ends(const complex* bins, int half) {
  return {bins[0].re + bins[half].re, bins[0].re - bins[half].re};
}

}  // namespace weir::kernels
