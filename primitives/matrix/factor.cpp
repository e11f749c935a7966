#include "primitives/matrix/factor.hpp"

#include "primitives/math/complex_pack.hpp"

namespace weir::kernels {
namespace {

/// `Count` packs of neighbouring elements of a row. Floats go through them in pairs.
template <class T, class P, int Count> struct Strip {
  static constexpr int columns = Count * P::width * sizeof(complex) / sizeof(T);

  static HWY_INLINE P load(const T* first, int i) {
    return P::load(reinterpret_cast<const complex*>(first) + i * P::width);
  }
  static HWY_INLINE void store(P pack, T* first, int i) {
    pack.store(reinterpret_cast<complex*>(first) + i * P::width);
  }

  /// What is left of row j, from column `first`, when the rows above have taken their share.
  static HWY_INLINE void remainder(Block<T> a, int j, int first, T* rest) {
    // Shares are taken off as they come, not summed first, so that rounding errors shrink with what is left.
    P left[Count];
    WEIR_UNROLLED for (int i = 0; i < Count; ++i) left[i] = load(a.row(j) + first, i);
    const auto take = [&](auto share) __attribute__((always_inline)) {
      WEIR_UNROLLED for (int i = 0; i < Count; ++i) left[i] = left[i] - share(i);
    };
    if constexpr (std::is_same_v<T, complex>) {
      for (const T* row = a.data; row != a.row(j); row += a.stride)
        take([&](int i) { return load(row + first, i) * conj(row[j]); });
    } else {
      if (j % 2 == 1) take([&](int i) { return load(a.data + first, i) * a.data[j]; });
      for (const T* row = a.row(j % 2); row != a.row(j); row += 2 * a.stride) {
        const T* next = row + a.stride;
        take([&](int i) { return (load(row + first, i) * row[j]).plus(load(next + first, i), next[j]); });
      }
    }
    WEIR_UNROLLED for (int i = 0; i < Count; ++i) store(left[i], rest + first, i);
  }

  /// Strips count from the right edge, so the last runs past the diagonal.
  template <class Use> static HWY_INLINE void cover(Block<T> a, int j, Use use) {
    for (int end = a.columns; end > j; end -= columns) use(weir::max(end - columns, 0));
  }
};

float real_part(float x) { return x; }
float real_part(complex z) { return z.re; }

template <class T> bool take_root(T square, T& diagonal) {
  diagonal = __builtin_sqrtf(real_part(square));
  return !(real_part(square) <= 0);  // NaN is passed on.
}

template <class T, class P, int Count> bool factor_by_strips(Block<T> a) {
  using S = Strip<T, P, Count>;
  T rest[Block<T>::largest];
  for (int j = 0; j < a.rows; ++j) {
    S::cover(a, j, [&](int first) { S::remainder(a, j, first, rest); });
    T diagonal;
    if (!take_root(rest[j], diagonal)) return false;
    const float inverse = 1 / real_part(diagonal);
    S::cover(a, j, [&](int first) {
      WEIR_UNROLLED for (int i = 0; i < Count; ++i) S::store(S::load(rest + first, i) * inverse, a.row(j) + first, i);
    });
    a.row(j)[j] = diagonal;
  }
  return true;
}

}  // namespace

template <class T> bool factor_upper(Block<T> a) {
  using Wide = Pack<pack_width>;
  if (a.columns >= Strip<T, Wide, 2>::columns) return factor_by_strips<T, Wide, 2>(a);
  return a.columns > 1 ? factor_by_strips<T, Pack<1>, 1>(a) : take_root(*a.data, *a.data);
}

template bool factor_upper(Block<float>);
template bool factor_upper(Block<complex>);

}  // namespace weir::kernels
