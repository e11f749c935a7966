// Finite impulse response filters in all their forms. A box gets them by deriving from `FirBox` (fir_box.hpp).
#pragma once

#include "primitives/filters/long_fir.hpp"

namespace weir::kernels {

inline constexpr int most_taps = 1 << 24;

/// Stands for real input with complex taps and output. It is two filters of floats, with one plan.
struct RealToComplex;
template <class T> inline constexpr bool is_split = std::is_same_v<T, RealToComplex>;

template <class T> using InputOf = std::conditional_t<is_split<T>, float, T>;
template <class T> using OutputOf = std::conditional_t<is_split<T>, complex, T>;
template <class T> using TapOf = std::conditional_t<Q15<T>, float, OutputOf<T>>;

struct FirPlan {
  int taps = 0;
  int up = 1;
  int down = 1;
  int width = 1;     ///< Real numbers in a token.
  int row = 0;       ///< Above 0, the taps are kept at the start of `work` as a row of this length for each phase.
  int spare_at = 0;  ///< Room in `work` for one firing's outputs, for complex taps.
  int chunk = 0;     ///< For `RealToComplex`: the firings that each filter has room for there; a power of two.

  // These follow the taps' values.
  bool loaded = false;
  bool imaginary = false;
  int shift = 0;  ///< As in Q15Products.
  int run = 0;

  int own_taps_at() const { return spare_at + chunk * up * width; }
};

/// A filter's arrays, for one call.
template <class T> struct Fir {
  const TapOf<T>* taps;
  PartOf<T>* work;
  Span<const LongFirPlan> forms;  ///< For ever larger calls.
  const LongReal<T>* roots;
  LongReal<T>* tiles;  ///< It starts with a copy of the taps that the rest was worked out from.
  TileState& state;
};

template <class Tap> bool has_imaginary(const Tap* taps, int count) {
  for (int k = 0; parts_in<Tap> == 2 && k < count; ++k)
    if (parts(taps + k)[1] != 0) return true;
  return false;
}

/// Works out what depends on the taps' values: before the first firing, and after they change.
template <class T> void load_taps(FirPlan& plan, const Fir<T>& fir);

/// out = upfirdn(taps, in, up, down), for the firings from `position` on.
template <class T>
void filter(const FirPlan& plan, const Fir<T>& fir, int64 position, const T* in, T* out, int firings);

// The same two for `RealToComplex`, whose filters give the real and the imaginary parts.
void load_taps(FirPlan& plan, const complex* taps, const Fir<float> (&filters)[2]);
void filter(const FirPlan& plan, const Fir<float> (&filters)[2], int64 position, const float* in, complex* out,
            int firings);

// The same two for a long form.
template <class T> void load_long(const FirPlan& plan, const LongFirPlan& form, const Fir<T>& fir);
template <class T>
void filter_long(const FirPlan& plan, const LongFirPlan& form, const Fir<T>& fir, int64 position, const T* in, T* out,
                 int firings);

}  // namespace weir::kernels
