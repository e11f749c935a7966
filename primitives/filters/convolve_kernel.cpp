// Each output sums its taps in an order that the filter alone decides, so the size of a call is free to choose the
// vectors.
#include "primitives/filters/convolve_kernel.hpp"

#include "primitives/filters/lanes.hpp"

namespace weir::kernels {
namespace {

using std::ptrdiff_t;

/// y[r * y_step] = sum(taps[k * tap_step] * x[r * x_step - k * x_stride]) for vectors r = 0, 1, ...
/// Taps are summed as k = 0, groups, 2 * groups, ..., then 1, groups + 1, ...
template <class Real> struct Sweep {
  const Real* taps;
  ptrdiff_t tap_step;
  int count;
  int groups;
  ptrdiff_t x_stride;
  ptrdiff_t x_step;
  ptrdiff_t y_step;
};

/// Adds taps of one group. Each meets the vectors that the one before it met, moved by one, so they load only once.
template <int Taps, int Sums, class D, class Real, class Step>
HWY_INLINE void add_taps(D d, hn::Vec<D> (&sum)[Sums], const Real*& tap, Step tap_step, const Real*& newest,
                         Step x_step) {
  hn::Vec<D> h[Taps];
  WEIR_UNROLLED for (int t = 0; t < Taps; ++t, tap += tap_step) h[t] = Set(d, *tap);
  const Real* x = newest;
  WEIR_UNROLLED for (int v = Sums - 1; v > -Taps; --v, x -= x_step) {
    // Else GCC keeps every multiple of the step, on the stack.
    if constexpr (std::is_integral_v<Step>) asm("" : "+r"(x));
    const auto loaded = Taps > 1 ? in_register(LoadU(d, x)) : LoadU(d, x);
    WEIR_UNROLLED for (int t = 0; t < Taps; ++t) if (v + t >= 0 && v + t < Sums) sum[v + t] =
        MulAdd(h[t], loaded, sum[v + t]);
  }
}

template <class D, int Sums, class Real>
HWY_NOINLINE void sweep_block(const Sweep<Real>& sweep, const Real* x, Real* y) {
  const D d;
  hn::Vec<D> sum[Sums];
  WEIR_UNROLLED for (auto& each : sum) each = Zero(d);
  const int count = sweep.count, groups = sweep.groups;
  const ptrdiff_t x_step = sweep.x_step, tap_step = groups * sweep.tap_step, back = groups * sweep.x_stride;
  const bool slides = Sums > 1 && back == x_step;
  for (int group = 0; group < groups; ++group) {
    const Real* tap = sweep.taps + group * sweep.tap_step;
    const Real* newest = x + (Sums - 1) * x_step - group * sweep.x_stride;
    int left = count - group;
    if (slides) {
      for (; left > 3 * groups; left -= 4 * groups, newest -= 4 * back)
        add_taps<4>(d, sum, tap, tap_step, newest, x_step);
      if (lanes_of<D> > 1 && left > groups) {
        add_taps<2>(d, sum, tap, tap_step, newest, x_step);
        left -= 2 * groups;
        newest -= 2 * back;
      }
    }
    for (; left > 0; left -= groups, newest -= back) add_taps<1>(d, sum, tap, tap_step, newest, x_step);
  }
  const ptrdiff_t y_step = sweep.y_step;
  WEIR_UNROLLED for (int r = 0; r < Sums; ++r, y += y_step) StoreU(sum[r], d, y);
}

template <class D, class Real> constexpr int most_sums() {
  const bool has_32_registers = HWY_ARCH_ARM_A64 || lanes_of<D> * sizeof(Real) == 64;
  return has_32_registers && lanes_of<D> > 1 && sizeof(Real) == sizeof(float) ? 16 : 8;
}

/// Does vectors `first` to `count`. A last block overlaps its neighbour where that is quicker than a smaller one.
template <class D, int Sums, class Real>
void sweep_vectors(const Sweep<Real>& sweep, const Real* x, Real* y, int first, int count) {
  constexpr int fewer = Sums > 4 && has_vectors ? Sums / 2 : 1;
  for (; count >= Sums && count - first > (Sums == 1 ? 0 : fewer); first += Sums) {
    const ptrdiff_t at = weir::min(first, count - Sums);
    sweep_block<D, Sums>(sweep, x + at * sweep.x_step, y + at * sweep.y_step);
  }
  if constexpr (Sums > 1)
    if (first < count) sweep_vectors<D, fewer>(sweep, x, y, first, count);
}

template <class D, class Real> void sweep_all(const Sweep<Real>& sweep, const Real* x, Real* y, int count) {
  sweep_vectors<D, most_sums<D, Real>()>(sweep, x, y, 0, count);
}

/// At one rate, tokens are just a run of numbers, and a vector holds neighbouring outputs.
template <class Real> void along_time(const Convolution<Real>& filter, const Real* in, Real* out, int count) {
  constexpr int lanes = widest_lanes<Real>;
  // Taps `groups` apart meet inputs that are `period` whole vectors apart.
  const int common = filter.width & -filter.width;
  const bool slides = filter.count * common > lanes;
  const int groups = slides ? lanes / common : 1, period = slides ? filter.width / common : 1;
  Sweep<Real> sweep{filter.taps, filter.tap_step, filter.count, groups, filter.width, period * lanes, period * lanes};
  if (count < lanes) {
    sweep.x_step = sweep.y_step = 1;
    return sweep_all<Single<Real>>(sweep, in, out, count);
  }
  const int vectors = count / lanes;
  for (int first = 0; first < period; ++first)
    sweep_all<Widest<Real>>(sweep, in + first * lanes, out + first * lanes,
                            period == 1 ? vectors : divide_up(vectors - first, period));
  if (count % lanes != 0) sweep_block<Widest<Real>, 1>(sweep, in + count - lanes, out + count - lanes);
}

/// For a processor without vectors: one channel at one rate, where every step is a constant. Returns the outputs done.
template <class Real> int by_eights(const Convolution<Real>& filter, const Real* in, Real* out, int count) {
  constexpr int sums = 8;
  constexpr std::integral_constant<int, 1> one;
  const Single<Real> d;
  int done = 0;
  for (; done + sums <= count; done += sums) {
    hn::Vec<Single<Real>> sum[sums];
    WEIR_UNROLLED for (auto& each : sum) each = Zero(d);
    const Real *tap = filter.taps, *newest = in + done + sums - 1;
    for (int left = filter.count / 4; left > 0; --left, newest -= 4) add_taps<4>(d, sum, tap, one, newest, one);
    for (int left = filter.count % 4; left > 0; --left, --newest) add_taps<1>(d, sum, tap, one, newest, one);
    WEIR_UNROLLED for (int r = 0; r < sums; ++r) StoreU(sum[r], d, out + done + r);
  }
  return done;
}

/// A vector holds channels of one token, and tokens are `width` apart.
template <class D, class Real>
void across_channels(const Convolution<Real>& filter, ptrdiff_t width, const Real* in, Real* out, int firings) {
  const int up = filter.up, down = filter.down;
  const int whole = down / up, part = down % up, least = filter.count / up, longer = filter.count % up;
  Sweep<Real> sweep{nullptr, ptrdiff_t{up} * filter.tap_step, 0, 1, width, down * width, up * width};
  for (int output = 0, phase = 0; output < up; ++output, out += width) {
    sweep.taps = filter.taps + phase * filter.tap_step;
    sweep.count = least + (phase < longer ? 1 : 0);
    sweep.groups = sweep.count > down ? down : 1;
    cover(width, lanes_of<D>, [&](int channel) { sweep_all<D>(sweep, in + channel, out + channel, firings); });
    phase += part;
    in += (whole + (phase >= up ? 1 : 0)) * width;
    if (phase >= up) phase -= up;
  }
}

/// Stretches of a stream, one for each lane. The last ones overlap if the firings do not divide evenly.
template <class Unit, class Real> struct Stretches {
  static constexpr int lanes = widest_lanes<Unit>, row = widest_lanes<Real>, unit = row / lanes;
  static constexpr Widest<Real> d{};
  ptrdiff_t start[lanes];

  Stretches(int firings, int each, int numbers_a_firing) {
    for (int lane = 0; lane < lanes; ++lane)
      start[lane] = ptrdiff_t{weir::min(lane * each, firings - each)} * numbers_a_firing;
  }
  void gather(const Real* stream, Real* rows, int count) const {
    if (count < lanes)
      return by_units(count, [&](int i, ptrdiff_t at) { __builtin_memcpy(rows + i, stream + at, sizeof(Unit)); });
    cover(count, lanes, [&](int at) {
      transpose<Unit, lanes>([&](int i) { return LoadU(d, stream + start[i] + at * unit); },
                             [&](int i, auto column) { StoreU(column, d, rows + (at + i) * row); });
    });
  }
  void scatter(const Real* rows, Real* stream, int count) const {
    if (count < lanes)
      return by_units(count, [&](int i, ptrdiff_t at) { __builtin_memcpy(stream + at, rows + i, sizeof(Unit)); });
    cover(count, lanes, [&](int at) {
      transpose<Unit, lanes>([&](int i) { return LoadU(d, rows + (at + i) * row); },
                             [&](int i, auto column) { StoreU(column, d, stream + start[i] + at * unit); });
    });
  }

 private:
  template <class Copy> void by_units(int count, Copy copy) const {
    for (int i = 0; i < count; ++i)
      for (int lane = 0; lane < lanes; ++lane) copy(i * row + lane * unit, start[lane] + i * unit);
  }
};

/// Turns stretches of narrow tokens into the channels of wide ones, so that any rates load whole, aligned vectors.
/// Returns the firings done; it leaves those too few to pay.
template <class Unit, class Real>
int by_stretches(const Convolution<Real>& filter, const Real* in, Real* out, int firings) {
  using Lanes = Stretches<Unit, Real>;
  alignas(64) Real buffer[convolution_rows * Lanes::row];
  const int up = filter.up, down = filter.down, width = filter.width;
  const int units = width / Lanes::unit, history = (filter.count - 1) / up, unread = divide_up(down, up) - 1;
  int most = (convolution_rows / units - history) / (up + down);
  if (most > 8) most -= most % (most >= 16 ? 16 : 8);
  int done = 0;
  while (most > 0 && firings - done > 2) {
    const int each = weir::min(most, divide_up(firings - done, Lanes::lanes));
    const int now = weir::min(firings - done, each * Lanes::lanes);
    const int rows_in = (history + each * down - unread) * units;
    Real* results = buffer + rows_in * Lanes::row;
    Lanes(now, each, down * width).gather(in + (ptrdiff_t{done} * down - history) * width, buffer, rows_in);
    across_channels<Widest<Real>>(filter, units * Lanes::row, buffer + history * units * Lanes::row, results, each);
    Lanes(now, each, up * width).scatter(results, out + ptrdiff_t{done} * up * width, each * up * units);
    done += now;
  }
  return done;
}

}  // namespace

template <class Real> void convolve(const Convolution<Real>& filter, const Real* in, Real* out, int firings) {
  const ptrdiff_t width = filter.width;
  if constexpr (widest_lanes<Real> > 1) {
    if (width >= widest_lanes<Real>) return across_channels<Widest<Real>>(filter, width, in, out, firings);
    if (filter.up == 1 && filter.down == 1) return along_time(filter, in, out, firings * width);
    const bool in_pairs = width * sizeof(Real) % sizeof(std::uint64_t) == 0;
    const int done = in_pairs ? by_stretches<std::uint64_t>(filter, in, out, firings)
                              : by_stretches<hwy::MakeUnsigned<Real>>(filter, in, out, firings);
    if (done == firings) return;
    in += done * width * filter.down;
    out += done * width * filter.up;
    firings -= done;
    if (sizeof(Real) == sizeof(float) && width > 1)
      return across_channels<hn::CappedTag<Real, 2>>(filter, width, in, out, firings);
  } else if (sizeof(Real) == sizeof(float) && width == 1 && filter.up == 1 && filter.down == 1 &&
             filter.tap_step == 1) {
    const int done = by_eights(filter, in, out, firings);
    if (done == firings) return;
    in += done;
    out += done;
    firings -= done;
  }
  across_channels<Single<Real>>(filter, width, in, out, firings);
}

template void convolve(const Convolution<float>&, const float*, float*, int);
template void convolve(const Convolution<double>&, const double*, double*, int);

}  // namespace weir::kernels
