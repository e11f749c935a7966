#include "primitives/filters/bank_kernel.hpp"

#include "primitives/filters/lanes.hpp"

namespace weir::kernels {
namespace {

using std::ptrdiff_t;

enum class Rows { one, exact, blended };
constexpr int blend_bits = 24;

/// Where one output's inputs and taps are.
template <class Real> struct Window {
  const Real* x;
  const BankTap<Real>* row;
  BankTap<Real> blend;  ///< The share of the next row.
};

template <Rows Kind, class Real> class Walk {
 public:
  Walk(const Bank& bank, const BankTap<Real>* rows, int width, const Real* in, int phase)
      : length(bank.length),
        width(width),
        rows_(rows),
        x_(in),
        whole_(ptrdiff_t{bank.down / bank.up} * width),
        part_(bank.down % bank.up),
        up_(bank.up),
        phase_(phase) {
    if (Kind == Rows::blended) scale_ = (std::uint64_t{1} << 48) * bank.steps / up_;
  }

  HWY_INLINE Window<Real> here() const {
    if constexpr (Kind != Rows::blended) return {x_, rows_ + ptrdiff_t{length} * (Kind == Rows::one ? 0 : phase_), 0};
    const std::uint64_t place = phase_ * scale_;
    const auto blend =
        static_cast<BankTap<Real>>(static_cast<int>(place >> (48 - blend_bits) & ((1 << blend_bits) - 1)));
    return {x_, rows_ + (place >> 48) * length, Q15<Real> ? blend : blend / (1 << blend_bits)};
  }
  HWY_INLINE void step() {
    x_ += whole_;
    if constexpr (Kind == Rows::one) return;
    phase_ += part_;
    const std::uint32_t carry = phase_ >= up_ ? 1 : 0;  // Too irregular for a branch.
    phase_ -= up_ & -carry;
    x_ += width & -carry;
  }
  /// The next outputs' windows; the last of `count` is repeated to make up the number.
  template <int Outputs> HWY_INLINE void take(Window<Real> (&windows)[Outputs], int count) {
    WEIR_UNROLLED for (int r = 0; r < Outputs; ++r) {
      windows[r] = here();
      if (r + 1 < count) step();
    }
  }
  template <class D, class Load> HWY_INLINE auto taps(D d, const Window<Real>& window, int k, Load load) const {
    const auto near = load(window.row + k);
    if constexpr (Kind != Rows::blended) return near;
    else return MulAdd(Set(d, window.blend), Sub(load(window.row + length + k), near), near);
  }

  const int length;
  const int width;

 private:
  const BankTap<Real>* rows_;
  const Real* x_;
  ptrdiff_t whole_;
  std::uint32_t part_, up_, phase_;
  std::uint64_t scale_ = 0;
};

/// A vector holds neighbouring inputs, of one or two numbers each.
template <int Width, Rows Kind, class Real> void along_taps(Walk<Kind, Real> walk, Real* out, int count) {
  constexpr int outputs = Kind == Rows::one ? 8 : 4, lanes = widest_lanes<Real>;
  constexpr int vectors = divide_up(outputs * Width, lanes);
  const Widest<Real> d;
  const hn::RebindToSigned<Widest<Real>> indices;
  const auto low_half = IndicesFromVec(d, hn::ShiftRight<1>(Iota(indices, 0)));
  const auto high_half = IndicesFromVec(d, hn::ShiftRight<1>(Iota(indices, lanes)));
  const auto block = [&](int left) __attribute__((always_inline)) {
    Window<Real> windows[outputs];
    walk.take(windows, left);
    decltype(Zero(d)) sums[outputs];
    WEIR_UNROLLED for (auto& sum : sums) sum = Zero(d);
    for (ptrdiff_t k = 0; k < walk.length; k += lanes) {
      WEIR_UNROLLED for (int r = 0; r < outputs; ++r) {
        const auto h = walk.taps(d, windows[r], k, [&](const Real* tap) { return LoadU(d, tap); });
        const Real* x = windows[r].x + k * Width;
        if constexpr (Width == 1) {
          sums[r] = MulAdd(h, LoadU(d, x), sums[r]);
        } else {
          sums[r] = MulAdd(TableLookupLanes(h, low_half), LoadU(d, x), sums[r]);
          sums[r] = MulAdd(TableLookupLanes(h, high_half), LoadU(d, x + lanes), sums[r]);
        }
      }
    }
    total<hwy::UnsignedFromSize<Width * sizeof(Real)>, outputs>(sums);
    Real totals[vectors * lanes];
    WEIR_UNROLLED for (int i = 0; i < vectors; ++i) StoreU(sums[i], d, totals + i * lanes);
    __builtin_memcpy(out, totals, weir::min(left, outputs) * Width * sizeof(Real));
  };
  for (; count >= outputs; count -= outputs, out += outputs * Width) block(outputs + 1);
  if (count > 0) block(count);
}

/// A vector holds channels of one input.
template <class D, Rows Kind, class Real> void across_channels(Walk<Kind, Real> walk, Real* out, int count) {
  constexpr int outputs = 4;
  const D d;
  for (; count > 0; count -= outputs, out += outputs * walk.width) {
    Window<Real> windows[outputs];
    walk.take(windows, count);
    cover(walk.width, lanes_of<D>, [&](int channel) {
      hn::Vec<D> sums[outputs];
      WEIR_UNROLLED for (auto& sum : sums) sum = Zero(d);
      for (ptrdiff_t k = 0, at = channel; k < walk.length; ++k, at += walk.width) {
        WEIR_UNROLLED for (int r = 0; r < outputs; ++r) {
          const auto h = walk.taps(d, windows[r], k, [&](const Real* tap) { return Set(d, *tap); });
          sums[r] = MulAdd(h, LoadU(d, windows[r].x + at), sums[r]);
        }
      }
      WEIR_UNROLLED for (int r = 0; r < outputs; ++r) if (r < count) StoreU(sums[r], d, out + r * walk.width + channel);
    });
  }
}

/// The products of a row with `Channels` neighbouring channels of tokens that are `width` apart.
template <int Channels>
HWY_INLINE void sum_exactly(const int* row, int length, const int16* x, ptrdiff_t width, int64* sums) {
#if HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX2
  if (width == Channels) {
    const Widest<int> d;
    const hn::Repartition<std::int64_t, Widest<int>> wide;
    const auto odd = [](auto v) { return Reverse2(Widest<int>(), v); };
    auto even_sum = Zero(wide), odd_sum = even_sum;
    for (const int* end = row + length; row != end;
         row += lanes_of<Widest<int>> / Channels, x += lanes_of<Widest<int>>) {
      const auto samples = PromoteTo(d, LoadU(hn::Rebind<int16, Widest<int>>(), x));
      const auto h = Channels == 1 ? LoadU(d, row) : BitCast(d, PromoteTo(wide, LoadU(hn::Half<Widest<int>>(), row)));
      even_sum += MulEven(samples, h), odd_sum += MulEven(odd(samples), Channels == 1 ? odd(h) : h);
    }
    sums[0] = GetLane(SumOfLanes(wide, Channels == 1 ? even_sum + odd_sum : even_sum));
    if (Channels == 2) sums[Channels - 1] = GetLane(SumOfLanes(wide, odd_sum));
    return;
  }
#endif
  int64 own[Channels] = {};
  for (const int* end = row + length; row != end; ++row, x += width)
    WEIR_UNROLLED for (int c = 0; c < Channels; ++c) own[c] += int64{*row} * x[c];
  WEIR_UNROLLED for (int c = 0; c < Channels; ++c) sums[c] = own[c];
}

template <int Channels, Rows Kind> void exact_outputs(Walk<Kind, int16> walk, int16* out, int count) {
  for (; count > 0; --count, walk.step()) {
    const Window<int16> window = walk.here();
    for (const int16* x = window.x; x != window.x + walk.width; x += Channels) {
      int64 near[Channels], far[Channels];
      sum_exactly<Channels>(window.row, walk.length, x, walk.width, near);
      if (Kind == Rows::blended) sum_exactly<Channels>(window.row + walk.length, walk.length, x, walk.width, far);
      WEIR_UNROLLED for (int c = 0; c < Channels; ++c) {
        const int64 sum = near[c] + (Kind == Rows::blended ? ((far[c] - near[c]) >> blend_bits) * window.blend : 0);
        *out++ = saturate16((sum + (1 << bank_tap_bits >> 1)) >> bank_tap_bits);
      }
    }
  }
}

template <Rows Kind, class Real> void walk_outputs(const Walk<Kind, Real>& walk, Real* out, int count) {
  if constexpr (Q15<Real>) {
    if (has_vectors && walk.width % 2 == 0) exact_outputs<2>(walk, out, count);
    else exact_outputs<1>(walk, out, count);
  } else if constexpr (widest_lanes<Real> > 1) {
    if (walk.width == 1) return along_taps<1>(walk, out, count);
    if (walk.width >= widest_lanes<Real>) return across_channels<Widest<Real>>(walk, out, count);
    if constexpr (sizeof(Real) == sizeof(float)) {
      if (walk.width == 2) return along_taps<2>(walk, out, count);
      if (walk.width >= 4) return across_channels<hn::CappedTag<Real, 4>>(walk, out, count);
    }
    across_channels<hn::CappedTag<Real, 2>>(walk, out, count);
  } else {
    across_channels<Single<Real>>(walk, out, count);
  }
}

}  // namespace

template <class Tap, class Real>
void apply_bank(const Bank& bank, const Tap* rows, int width, const Real* in, int phase, Real* out, int count) {
  if (bank.steps > 0) walk_outputs(Walk<Rows::blended, Real>(bank, rows, width, in, phase), out, count);
  else if (bank.up > 1) walk_outputs(Walk<Rows::exact, Real>(bank, rows, width, in, phase), out, count);
  else walk_outputs(Walk<Rows::one, Real>(bank, rows, width, in, phase), out, count);
}

template void apply_bank(const Bank&, const float*, int, const float*, int, float*, int);
template void apply_bank(const Bank&, const double*, int, const double*, int, double*, int);
template void apply_bank(const Bank&, const int*, int, const int16*, int, int16*, int);

}  // namespace weir::kernels
