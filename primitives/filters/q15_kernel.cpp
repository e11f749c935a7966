#include "primitives/filters/q15_kernel.hpp"

#include "primitives/filters/lanes.hpp"
#include "primitives/filters/q15_boards.hpp"

namespace weir::kernels {
namespace {

using std::int32_t;
using std::ptrdiff_t;

/// A constant `Stride` lets the compiler vectorise the sum; 0 is any.
template <int Stride> void one_by_one(const Q15Products& products, const int16* x, int16* y, int count) {
  const auto [taps, length, shift, run, x_stride, x_step, y_step, channels] = products;
  const ptrdiff_t stride = Stride == 0 ? x_stride : Stride;
  for (; count > 0; --count, x += x_step, y += y_step) {
    int64 total = 1 << shift >> 1;
    for (int first = 0; first < length; first += run) {
      int32_t sum = 0;
      for (ptrdiff_t k = first, end = weir::min(first + run, length); k < end; ++k) sum += taps[k] * x[k * stride];
      total += sum;
    }
    *y = saturate16(total >> shift);
  }
}

#if HWY_TARGET != HWY_SCALAR && HWY_TARGET != HWY_EMU128
using Shorts = Widest<int16>;
using Ints = hn::RepartitionToWide<Shorts>;

/// Adds the products of each pair of neighbouring lanes.
HWY_INLINE auto add_pairs(hn::Vec<Ints> sum, hn::Vec<Shorts> a, hn::Vec<Shorts> b) {
#if defined(__AVX512VNNI__) && HWY_TARGET <= HWY_AVX3
  asm("vpdpwssd %2, %1, %0" : "+v"(sum.raw) : "v"(a.raw), "v"(b.raw));  // GCC copies the sum twice for its intrinsic.
  return sum;
#else
  auto spare = Zero(Ints());
  const auto part = ReorderWidenMulAccumulate(Ints(), a, b, Zero(Ints()), spare);
  return Add(sum, RearrangeToOddPlusEven(part, spare));
#endif
}

/// Saturates, and undoes the interleaving. Both go by blocks of 128 bits on x86; ARM has one block, and its own order.
HWY_INLINE auto narrow(hn::Vec<Ints> lower, hn::Vec<Ints> upper) {
#if HWY_ARCH_X86
  return ReorderDemote2To(Shorts(), lower, upper);
#else
  return Combine(Shorts(), DemoteTo(hn::Half<Shorts>(), upper), DemoteTo(hn::Half<Shorts>(), lower));
#endif
}

/// A total of runs, kept as whole and fractional parts, each in 32 bits.
struct Total {
  hn::Vec<Ints> whole, fraction;

  HWY_INLINE Total() {}
  HWY_INLINE explicit Total(int shift) : whole(Zero(Ints())), fraction(Set(Ints(), 1 << shift >> 1)) {}
  HWY_INLINE void add(hn::Vec<Ints> sum, int shift) {
    whole = Add(whole, ShiftRightSame(sum, shift));
    fraction = Add(fraction, And(sum, Set(Ints(), (1 << shift) - 1)));
  }
  HWY_INLINE auto rounded(int shift) const { return Add(whole, ShiftRightSame(fraction, shift)); }
};

/// Two neighbouring taps, in every pair of lanes.
HWY_INLINE auto tap_pair(const int16* first) {
  int32_t pair = 0;
  __builtin_memcpy(&pair, first, sizeof pair);
  return BitCast(Shorts(), Set(Ints(), pair));
}

/// Tokens of one or two numbers, so that each pair of lanes holds one channel of two tokens.
template <int Width> HWY_INLINE auto load_pairs(const int16* x) {
  const auto tokens = LoadU(Shorts(), x);
  alignas(16) static constexpr int16 bytes[] = {0x100, 0x504, 0x302, 0x706, 0x908, 0xD0C, 0xB0A, 0xF0E};
  return Width == 1 ? in_register(tokens) : TableLookupBytes(tokens, LoadDup128(Shorts(), bytes));
}

/// Neighbouring outputs of narrow tokens. The even ones and the odd meet the same inputs, with taps that are one apart.
template <int Width, int Vectors>
HWY_NOINLINE void evens_and_odds(const Q15Products& products, const int16* x, int16* y) {
  constexpr int lanes = lanes_of<Shorts>;
  const int16* const taps = products.taps;
  const int length = products.length, run = products.run, shift = products.shift;
  const auto second_alone = [&](int k) { return BitCast(Shorts(), Set(Ints(), taps[k] * 65536)); };
  Total totals[2 * Vectors];
  WEIR_UNROLLED for (Total& total : totals) total = Total(shift);
  for (int first = 0; first < length; first += run) {
    const ptrdiff_t end = weir::min(first + run, length);
    hn::Vec<Ints> even[Vectors], odd[Vectors];
    WEIR_UNROLLED for (int v = 0; v < Vectors; ++v) {
      even[v] = Zero(Ints());
      odd[v] = add_pairs(even[v], second_alone(end - 1), load_pairs<Width>(x + (end - 1) * Width + v * lanes));
    }
    auto for_odd = second_alone(first);
    for (ptrdiff_t k = first;; for_odd = tap_pair(taps + k - 1)) {
      const auto for_even = tap_pair(taps + k);
      WEIR_UNROLLED for (int v = 0; v < Vectors; ++v) {
        const auto pairs = load_pairs<Width>(x + k * Width + v * lanes);
        even[v] = add_pairs(even[v], for_even, pairs), odd[v] = add_pairs(odd[v], for_odd, pairs);
      }
      k += 2;
      if (k == end) break;
    }
    WEIR_UNROLLED for (int v = 0; v < Vectors; ++v) totals[2 * v].add(even[v], shift),
        totals[2 * v + 1].add(odd[v], shift);
  }
  const hn::Repartition<hwy::UnsignedFromSize<4 * Width>, Ints> tokens;
  WEIR_UNROLLED for (int v = 0; v < Vectors; ++v) {
    const auto even = BitCast(tokens, totals[2 * v].rounded(shift)),
               odd = BitCast(tokens, totals[2 * v + 1].rounded(shift));
    StoreU(narrow(BitCast(Ints(), InterleaveLower(tokens, even, odd)),
                  BitCast(Ints(), InterleaveUpper(tokens, even, odd))),
           Shorts(), y + v * lanes);
  }
}

/// `count` is whole tokens, and at least a vector's lanes.
template <int Width, int Vectors = has_32_registers<int16> ? 8 : 4>
void along_time(const Q15Products& products, const int16* x, int16* y, int count, int done = 0) {
  constexpr int size = Vectors * lanes_of<Shorts>;
  for (; count >= size && count - done > (Vectors > 1 ? size / 2 : 0); done += size) {
    const int at = weir::min(done, count - size);
    evens_and_odds<Width, Vectors>(products, x + at, y + at);
  }
  if constexpr (Vectors > 1)
    if (done < count) along_time<Width, Vectors / 2>(products, x, y, count, done);
}

/// One inner product an output, for all `Width` channels. There is at least a vector of inputs to each.
template <int Width> HWY_NOINLINE void along_taps(const Q15Products& products, const int16* x, int16* y, int count) {
  constexpr int outputs = 8, span = lanes_of<Shorts> / Width, vectors = divide_up(outputs * Width, lanes_of<Ints>);
  const auto [taps, length, shift, run, x_stride, x_step, y_step, channels] = products;
  const hn::CappedTag<int16, span> few;
  const auto spread = [](auto h) {
    if constexpr (Width == 1) {
      return h;
    } else {
      const auto pairs = BitCast(hn::Repartition<std::uint32_t, decltype(few)>(), h);
      return BitCast(Shorts(), DupEven(BitCast(Ints(), PromoteTo(hn::Repartition<std::uint64_t, Ints>(), pairs))));
    }
  };
  for (; count > 0; count -= outputs, x += ptrdiff_t{outputs} * x_step) {
    const int16* windows[outputs];
    WEIR_UNROLLED for (int r = 0; r < outputs; ++r) windows[r] = x + ptrdiff_t{weir::min(r, count - 1)} * x_step;
    Total totals[vectors];
    WEIR_UNROLLED for (Total& total : totals) total = Total(shift);
    for (int first = 0; first < length; first += run) {
      hn::Vec<Ints> sums[outputs];
      WEIR_UNROLLED for (auto& sum : sums) sum = Zero(Ints());
      const auto add = [&](ptrdiff_t k, auto h) __attribute__((always_inline)) {
        WEIR_UNROLLED for (int r = 0; r < outputs; ++r) sums[r] =
            add_pairs(sums[r], h, load_pairs<Width>(windows[r] + k * Width));
      };
      const int end = weir::min(first + run, length), rest = (end - first) % span;
      for (int k = first; k < end - rest; k += span) add(k, spread(LoadU(few, taps + k)));
      if (rest > 0) add(end - span, spread(IfThenZeroElse(FirstN(few, span - rest), LoadU(few, taps + end - span))));
      total<hwy::UnsignedFromSize<4 * Width>, outputs>(sums);
      WEIR_UNROLLED for (int i = 0; i < vectors; ++i) totals[i].add(sums[i], shift);
    }
    int16 results[vectors * lanes_of<Ints>];
    const hn::Half<Shorts> half;
    WEIR_UNROLLED for (int i = 0; i < vectors; ++i)
        StoreU(DemoteTo(half, totals[i].rounded(shift)), half, results + i * lanes_of<Ints>);
    WEIR_UNROLLED for (int r = 0; r < outputs; ++r) if (r < count) {
      __builtin_memcpy(y, results + r * Width, Width * sizeof(int16));
      y += y_step;
    }
  }
}

/// Where the inputs for successive taps are: in successive rows, and after the last row, one further along the first.
struct Rows {
  ptrdiff_t stride;
  int count;
  int row = 0;

  HWY_INLINE const int16* after(const int16* x) {
    if (++row < count) return x + stride;
    row = 0;
    return x - (count - 1) * stride + 1;
  }
};

/// Neighbouring outputs, `Vectors` of them.
template <int Vectors> HWY_INLINE void neighbours(const Q15Products& products, Rows rows, const int16* x, int16* y) {
  constexpr int lanes = lanes_of<Shorts>;
  const auto [taps, length, shift, run, x_stride, x_step, y_step, channels] = products;
  hn::Vec<Ints> sum[2 * Vectors];
  Total totals[2 * Vectors];
  WEIR_UNROLLED for (Total& total : totals) total = Total(shift);
  for (int first = 0; first < length; first += run) {
    WEIR_UNROLLED for (auto& each : sum) each = Zero(Ints());
    for (int k = first, end = weir::min(first + run, length); k < end; k += 2) {
      const int16* next = rows.after(x);
      const auto h = tap_pair(taps + k);
      WEIR_UNROLLED for (int v = 0; v < Vectors; ++v) {
        const auto a = in_register(LoadU(Shorts(), x + v * lanes));
        const auto b = in_register(LoadU(Shorts(), next + v * lanes));
        sum[2 * v] = add_pairs(sum[2 * v], h, InterleaveLower(Shorts(), a, b));
        sum[2 * v + 1] = add_pairs(sum[2 * v + 1], h, InterleaveUpper(Shorts(), a, b));
      }
      x = rows.after(next);
    }
    WEIR_UNROLLED for (int i = 0; i < 2 * Vectors; ++i) totals[i].add(sum[i], shift);
  }
  WEIR_UNROLLED for (int v = 0; v < Vectors; ++v)
      StoreU(narrow(totals[2 * v].rounded(shift), totals[2 * v + 1].rounded(shift)), Shorts(), y + v * lanes);
}

/// `count` is at least a vector's lanes.
HWY_NOINLINE void along_rows(const Q15Products& products, Rows rows, const int16* x, int16* y, int count) {
  constexpr int lanes = lanes_of<Shorts>;
  if (count < 2 * lanes) cover(count, lanes, [&](int at) { neighbours<1>(products, rows, x + at, y + at); });
  else cover(count, 2 * lanes, [&](int at) { neighbours<2>(products, rows, x + at, y + at); });
}

/// Small constant steps vectorise.
template <int Step = 4> void take_every(ptrdiff_t step, const int16* from, int16* __restrict to, ptrdiff_t count) {
  if constexpr (Step > 1)
    if (step != Step) return take_every<Step - 1>(step, from, to, count);
#pragma GCC unroll 4
  for (ptrdiff_t i = 0; i < count; ++i) to[i] = from[i * (Step > 1 ? Step : step)];
}

/// Deals the inputs into a row for each phase, so that neighbouring outputs have neighbouring inputs.
bool by_phases(const Q15Products& products, const int16* x, int16* y, int count) {
  constexpr int room = 12 << 10, most = 512;
  const auto [taps, length, shift, run, x_stride, x_step, y_step, channels] = products;
  const int phases = x_step / x_stride;
  if (x_step % x_stride != 0 || (x_stride == 1 && phases > 12)) return false;
  const int rows = weir::min(phases, length), fit = room / rows - (length - 1) / phases;
  const int chunk = weir::min(weir::min(count, most), fit - fit % 64);
  if (chunk < lanes_of<Shorts>) return false;
  alignas(64) int16 dealt[room], results[most];
  for (int done = 0, now = chunk; done < count; done += now) {
    now = weir::clamp(count - done, lanes_of<Shorts>, chunk);
    const ptrdiff_t at = weir::min(done, count - now), stride = now + (length - 1) / phases;
    for (ptrdiff_t row = 0; row < rows; ++row)
      take_every(x_step, x + at * x_step + row * x_stride, dealt + row * stride, now + (length - 1 - row) / phases);
    along_rows(products, {stride, phases}, dealt, results, now);
    for (ptrdiff_t i = 0; i < now; ++i) y[(at + i) * y_step] = results[i];
  }
  return true;
}

bool totals_fit(const Q15Products& products) { return products.run > 1 && products.length < 2 << products.shift; }

template <int Width> bool as_narrow_tokens(const Q15Products& products, const int16* x, int16* y, int count) {
  if (products.x_stride != Width || !totals_fit(products)) return false;
  const bool neighbouring = products.x_step == 1 && products.y_step == 1 && count % Width == 0;
  const bool long_runs = products.run * Width >= lanes_of<Shorts> && count > Width;
  if (neighbouring && count >= lanes_of<Shorts>) {
    along_time<Width>(products, x, y, count);
  } else if (neighbouring && long_runs) {
    Q15Products tokens = products;
    tokens.x_step = tokens.y_step = Width;
    along_taps<Width>(tokens, x, y, count / Width);
  } else if (products.channels == Width && long_runs && (products.x_step > 4 || count < lanes_of<Shorts>)) {
    along_taps<Width>(products, x, y, count);
  } else {
    return false;
  }
  return true;
}

bool all_channels(const Q15Products& products, const int16* x, int16* y, int count) {
  return as_narrow_tokens<1>(products, x, y, count) || as_narrow_tokens<2>(products, x, y, count);
}

bool one_channel(const Q15Products& products, const int16* x, int16* y, int count) {
  if (!totals_fit(products) || count < lanes_of<Shorts>) return false;
  if (products.x_step != 1 || products.y_step != 1) return by_phases(products, x, y, count);
  along_rows(products, {products.x_stride, INT32_MAX}, x, y, count);
  return true;
}
#else
bool all_channels(const Q15Products&, const int16*, int16*, int) { return false; }
bool one_channel(const Q15Products& products, const int16* x, int16* y, int count) {
  return board_products(products, x, y, count);
}
#endif

}  // namespace

void q15_products(const Q15Products& products, const int16* x, int16* y, int count) {
  if (all_channels(products, x, y, count)) return;
  for (const int16* end = x + products.channels; x != end; ++x, ++y) {
    if (one_channel(products, x, y, count)) continue;
    if (has_vectors && products.x_stride == 1) one_by_one<1>(products, x, y, count);
    else if (has_vectors && products.x_stride == 2) one_by_one<2>(products, x, y, count);
    else one_by_one<0>(products, x, y, count);
  }
}

}  // namespace weir::kernels
