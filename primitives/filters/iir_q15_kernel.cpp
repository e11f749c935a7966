#include "primitives/filters/iir_q15_kernel.hpp"

#include "primitives/filters/q31_lanes.hpp"

namespace weir::kernels {
namespace {

using q31::Lane, q31::lanes, q31::product, q31::Vector;
using std::ptrdiff_t;

constexpr bool is_microcontroller = !has_vectors && lanes <= 4;
/// Numbers in a pipeline.
constexpr int room = is_microcontroller ? 128 : 1024;
/// Steps by which a section lags the one before it, which hide the time that a sample takes through memory.
constexpr int lag = has_vectors ? 4 : 1;

/// Moves the states on, and returns y.
template <class V> HWY_INLINE V advance(const StateSpace<V>& c, V& s, V& t, V x) {
  const V y = s + product(c.x_to_y, x), fed_s = product(c.x_to_s, x), fed_t = product(c.x_to_t, x);
  const V next_s = fed_s + product(c.decay, s) + product(c.t_to_s, t);
  t = fed_t + product(c.decay, t) + product(c.s_to_t, s);
  s = next_s;
  return y << c.shift;
}

HWY_INLINE unsigned widened(int16 x) { return x * (1 << q15_input_shift); }
HWY_INLINE int16 narrowed(Lane y, int shift) { return saturate16((static_cast<int>(y) + (1 << shift >> 1)) >> shift); }

/// State is laid out as [channel][section][s, t].
struct Cascade {
  Span<const Q15Section> sections;
  int* state;
  ptrdiff_t width;

  int* memory(ptrdiff_t channel, int section) const {
    return state + (channel * sections.size() + section) * q15_section_state;
  }
  HWY_INLINE StateSpace<unsigned> coefficients(int section) const {
    auto c = __builtin_bit_cast(StateSpace<unsigned>, sections[section]);
    if (section == sections.size() - 1) c.shift = 0;
    return c;
  }
  int output_shift() const { return sections[sections.size() - 1].shift; }
};

HWY_NOINLINE void one_section(const StateSpace<unsigned> c, int* memory, unsigned* samples, int count) {
  unsigned s = memory[0], t = memory[1];
  for (unsigned* x = samples; x != samples + count; ++x) *x = advance(c, s, t, *x);
  memory[0] = static_cast<int>(s), memory[1] = static_cast<int>(t);
}

void one_channel(const Cascade& cascade, int channel, const int16* in, int16* out, auto width, int count) {
  constexpr int most = has_vectors ? 256 : 32;
  unsigned samples[most];
  const int shift = cascade.output_shift();
  for (int now = 0; count > 0; count -= now) {
    now = weir::min(count, most);
    for (int i = 0; i < now; ++i, in += width) samples[i] = widened(*in);
    for (int section = 0; section < cascade.sections.size(); ++section)
      one_section(cascade.coefficients(section), cascade.memory(channel, section), samples, now);
    for (int i = 0; i < now; ++i, out += width) *out = narrowed(samples[i], shift);
  }
}

/// Some channels of some tokens, filtered in place by a vector that slides along them. Its lanes hold those channels of
/// several sections, the first section furthest ahead. Tokens are dealt into `lag` rows, so that it covers every
/// `lag`th.
template <class V> class Pipeline {
 public:
  Pipeline(const Cascade& cascade, int first_channel, int channels)
      : cascade_(cascade), first_channel_(first_channel), channels_(channels) {}

  void run(const int16* in, int16* out, int count) {
    const int depth = lanes / channels_, sections = cascade_.sections.size();
    const ptrdiff_t width = cascade_.width;
    for (int now = 0; count > 0; count -= now, in += now * width, out += now * width) {
      now = weir::min(count, room / lag / channels_ * lag);
      take(in, now);
      for (int first = 0; first < sections; first += depth) pass(first, weir::min(depth, sections - first), now);
      give(out, now);
    }
  }

 private:
  using Unaligned [[gnu::aligned(sizeof(Lane)), gnu::may_alias]] = V;
  static constexpr ptrdiff_t row = room / lag + 2 * lanes;

  static Unaligned& vector_at(Lane* first) { return *reinterpret_cast<Unaligned*>(first); }
  Lane* place(unsigned token, ptrdiff_t channels) { return rows_ + token % lag * row + token / lag * channels; }

  HWY_NOINLINE void take(const int16* in, int count) {
    if (channels_ < lanes) return each_number(count, [in](Lane& sample, ptrdiff_t at) { sample = widened(in[at]); });
    const ptrdiff_t width = cascade_.width;
    for (int token = 0; token < count; ++token, in += width)
      vector_at(place(token, lanes) + lanes) = q31::load(in) << q15_input_shift;
  }
  HWY_NOINLINE void give(int16* out, int count) {
    const int shift = cascade_.output_shift();
    if (channels_ < lanes)
      return each_number(count, [=](Lane sample, ptrdiff_t at) { out[at] = narrowed(sample, shift); });
    const ptrdiff_t width = cascade_.width;
    for (int token = 0; token < count; ++token, out += width)
      q31::store_rounded(vector_at(place(token, lanes) + lanes), shift, out);
  }
  template <class Move> HWY_INLINE void each_number(int count, Move move) {
    const ptrdiff_t width = cascade_.width, channels = channels_;
    for (ptrdiff_t c = 0; c < channels; ++c) {
      for (int first = 0; first < lag; ++first) {
        Lane* sample = place(first, 0) + lanes + c;
        for (ptrdiff_t at = first * width + c; at < count * width; at += lag * width, sample += channels)
          move(*sample, at);
      }
    }
  }

  HWY_NOINLINE void pass(int first, int depth, int count) {
    const int channels = channels_, used = depth * channels, delay = lag * (depth - 1);
    // Lanes are filled in memory, and the loop works on copies that can stay in registers.
    struct Numbers {
      StateSpace<V> c;
      V s, t, start;
    };
    Lane numbers[sizeof(Numbers) / sizeof(V)][lanes] = {};
    auto& [memory_s, memory_t, starts] =
        *reinterpret_cast<Lane(*)[3][lanes]>(numbers + sizeof(StateSpace<V>) / sizeof(V));
    const auto each_lane = [&](auto visit) {
      for (int lane = 0, section = first + depth - 1; lane < used; --section)
        for (int c = 0; c < channels; ++c) visit(lane++, section, cascade_.memory(first_channel_ + c, section));
    };
    for (Lane& start : starts) start = 2 * room;
    each_lane([&](int lane, int section, const int* memory) {
      int k = 0;
      const auto [decay, t_to_s, s_to_t, x_to_s, x_to_t, x_to_y, shift] = cascade_.coefficients(section);
      WEIR_UNROLLED for (const unsigned value : {decay, t_to_s, s_to_t, x_to_s, x_to_t, x_to_y, shift})
          numbers[k++][lane] = value;
      memory_s[lane] = memory[0], memory_t[lane] = memory[1], starts[lane] = lag * (section - first);
    });
    const auto all = __builtin_bit_cast(Numbers, numbers);
    V s = all.s, t = all.t;
    const auto in_use = all.start < 2 * room;
    const ptrdiff_t back = lanes - (depth - 1) * channels;
    const auto at = [&](int step) -> Unaligned& { return vector_at(place(step, channels) + back); };
    // At either edge, some sections have no sample and must keep their states.
    for (int step = 0; step < count + delay; ++step) {
      if (step == delay && used == lanes)
        for (; step < count - 1; ++step) at(step) = advance<V>(all.c, s, t, at(step));
      if (!is_microcontroller && step == delay && used < lanes)
        for (; step < count - 1; ++step) at(step) = in_use ? advance<V>(all.c, s, t, at(step)) : at(step);
      const auto busy = static_cast<Lane>(step) - all.start < static_cast<Lane>(count);
      V next_s = s, next_t = t;
      at(step) = busy ? advance<V>(all.c, next_s, next_t, at(step)) : at(step);
      s = busy ? next_s : s, t = busy ? next_t : t;
    }
    vector_at(memory_s) = s, vector_at(memory_t) = t;
    each_lane([&](int lane, int, int* memory) {
      memory[0] = static_cast<int>(memory_s[lane]), memory[1] = static_cast<int>(memory_t[lane]);
    });
  }

  const Cascade& cascade_;
  int first_channel_, channels_;
  alignas(sizeof(V)) Lane rows_[lag * row];
};

/// Counts in steps of one section on one channel; a vector's step takes about one and a half, or with
/// few registers, two and a half.
bool vectors_pay(int sections, int channels, int count) {
  const int passes = divide_up(sections, lanes / channels);
  const int64 steps = int64{passes} * (count + 8) + int64{lag} * (sections - passes);
  return (is_microcontroller ? 5 : 3) * steps < int64{2} * sections * channels * (count - 2);
}

template <class V> void filter_channels(const Cascade& cascade, const int16* in, int16* out, int count) {
  int channel = 0;
  if constexpr (sizeof(V) > sizeof(Lane)) {
    for (int now = 0; channel < cascade.width; channel += now) {
      now = weir::min<int>(lanes, cascade.width - channel);
      if (!vectors_pay(cascade.sections.size(), now, count)) break;
      Pipeline<V>(cascade, channel, now).run(in + channel, out + channel, count);
    }
  }
  if (has_vectors && cascade.width == 1 && channel == 0)
    return one_channel(cascade, 0, in, out, std::integral_constant<ptrdiff_t, 1>(), count);
  for (; channel < cascade.width; ++channel)
    one_channel(cascade, channel, in + channel, out + channel, cascade.width, count);
}

/// `count` numbers, each with a sum of its own.
void pole_by_numbers(const Q15Pole& pole, int64* sums, ptrdiff_t width, const int16* x, int16* y, ptrdiff_t count) {
  const auto [taps, feedback, shift] = pole;
  for (const int64* end = sums + count; sums != end; ++sums, ++x, ++y) {
    int64 sum = (*sums & INT32_MAX) + int64{feedback} * static_cast<int>(*sums >> 31);
    int64 fed = 0;
    WEIR_UNROLLED for (int k = 0; k <= Q15Pole::stride; ++k) fed += int64{taps[k]} * int{x[-k * width]};
    *sums = sum += fed * (1 << q15_input_shift);
    *y = narrowed(static_cast<Lane>(sum >> 31), shift);
  }
}

#if HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX2
/// The same for `Lanes` numbers of each of many rows, which are `stride` tokens apart.
template <int Lanes>
void pole_by_column(const Q15Pole& pole, int64* sums, ptrdiff_t width, const int16* x, int16* y, int rows) {
  const hn::CappedTag<std::int64_t, Lanes> d;
  const hn::Repartition<int, decltype(d)> halves;
  const hn::Rebind<int, decltype(d)> ints;
  const hn::Rebind<int16, decltype(d)> shorts;
  const auto [taps, feedback, shift] = pole;
  const auto times = [&](int a, auto b) { return MulEven(Set(halves, a), BitCast(halves, b)); };
  const auto whole = [&](auto v) { return hn::ShiftRight<31>(BitCast(hn::RebindToUnsigned<decltype(d)>(), v)); };
  auto sum = LoadU(d, reinterpret_cast<std::int64_t*>(sums));
  for (; rows > 0; --rows, x += Q15Pole::stride * width, y += Q15Pole::stride * width) {
    auto fed = Zero(d);
    WEIR_UNROLLED for (int k = 0; k <= Q15Pole::stride; ++k) fed +=
        times(taps[k], PromoteTo(d, PromoteTo(ints, LoadU(shorts, x - k * width))));
    sum = in_register(hn::ShiftLeft<q15_input_shift>(fed) + And(sum, Set(d, INT32_MAX))) + times(feedback, whole(sum));
    const auto result = BitCast(ints, TruncateTo(hn::RebindToUnsigned<decltype(ints)>(), whole(sum)));
    StoreU(DemoteTo(shorts, ShiftRightSame(result + Set(ints, 1 << shift >> 1), shift)), shorts, y);
  }
  StoreU(sum, d, reinterpret_cast<std::int64_t*>(sums));
}

/// Returns the rows done.
int pole_by_rows(const Q15Pole& pole, int64* sums, ptrdiff_t width, const int16* x, int16* y, int rows) {
  const ptrdiff_t row = Q15Pole::stride * width;
  if (width > 2) rows = weir::min(rows, 32);  // Each column finds the rows still in the cache.
  ptrdiff_t at = 0;
  for (; at + lanes <= row; at += lanes) pole_by_column<lanes>(pole, sums + at, width, x + at, y + at, rows);
  if (at < row) pole_by_column<Q15Pole::stride>(pole, sums + at, width, x + at, y + at, rows);
  return rows;
}
#else
int pole_by_rows(const Q15Pole&, int64*, ptrdiff_t, const int16*, int16*, int) { return 0; }
#endif

}  // namespace

void one_pole(const Q15Pole& pole, int64* sums, int width, int64 position, const int16* in, int16* out, int count) {
  constexpr int stride = Q15Pole::stride;
  for (int phase = static_cast<int>(position & (stride - 1)); count > 0; phase = 0) {
    int now = phase == 0 && count >= stride ? stride * pole_by_rows(pole, sums, width, in, out, count / stride) : 0;
    if (now == 0) {
      now = weir::min(count, stride - phase);
      pole_by_numbers(pole, sums + ptrdiff_t{phase} * width, width, in, out, ptrdiff_t{now} * width);
    }
    count -= now, in += ptrdiff_t{now} * width, out += ptrdiff_t{now} * width;
  }
}

void cascade(Span<const Q15Section> sections, int* state, int width, const int16* in, int16* out, int count) {
  filter_channels<Vector>({sections, state, width}, in, out, count);
}

}  // namespace weir::kernels
