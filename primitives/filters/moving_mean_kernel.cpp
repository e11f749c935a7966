#include "primitives/filters/moving_mean_kernel.hpp"

#include "primitives/filters/convolve_kernel.hpp"
#include "primitives/filters/lanes.hpp"

namespace weir::kernels {
namespace {

using std::ptrdiff_t;

/// Some neighbouring columns of a block, whose numbers lie in rows of one group each. Their running sums are doubles.
template <class Real, int Lanes> struct Columns {
  static constexpr Capped<Real, Lanes> reals{};
  static constexpr Capped<double, Lanes> doubles{};

  /// `out` holds the sums that no whole group covers.
  static void advance(double* heads, Real* tails, const Real* groups, Real* out, ptrdiff_t row, ptrdiff_t end,
                      double scale) {
    auto head = LoadU(doubles, heads);
    for (ptrdiff_t at = 0; at < end; at += row) {
      const auto group = LoadU(reals, groups + at);
      head = Add(head, widened(group));
      const auto older = MulAdd(LoadU(reals, out + at), Set(reals, static_cast<Real>(scale)), LoadU(reals, tails + at));
      StoreU(Add(scaled(head, scale), older), reals, out + at);
      StoreU(group, reals, tails + at);
    }
    StoreU(head, doubles, heads);
  }

  /// Turns each group into the sum of those after it.
  static void turn(double* heads, Real* tails, ptrdiff_t row, ptrdiff_t end, double scale) {
    auto head = LoadU(doubles, heads);
    for (ptrdiff_t at = end - row; at >= 0; at -= row) {
      const auto group = LoadU(reals, tails + at);
      StoreU(scaled(head, scale), reals, tails + at);
      head = Add(head, widened(group));
    }
    StoreU(head, doubles, heads);
  }

 private:
  static HWY_INLINE auto widened(auto vector) {
    if constexpr (std::is_same_v<Real, double>) return vector;
    else if constexpr (Lanes == 1) return Set(doubles, GetLane(vector));
    else return PromoteTo(doubles, vector);
  }
  static HWY_INLINE auto scaled(auto sum, double scale) {
    const auto mean = sum * Set(doubles, scale);
    if constexpr (std::is_same_v<Real, double>) return mean;
    else if constexpr (Lanes == 1) return Set(reals, static_cast<Real>(GetLane(mean)));
    else return DemoteTo(reals, mean);
  }
};

/// Calls `step(Columns, column)` for columns `first` to `end`, as many at a time as will go.
template <class Real, int Lanes = widest_lanes<double>, class Step>
HWY_INLINE void each_column(ptrdiff_t first, ptrdiff_t end, Step step) {
  for (; first + Lanes <= end; first += Lanes) step(Columns<Real, Lanes>(), first);
  if constexpr (Lanes > 1) each_column<Real, Lanes / 2>(first, end, step);
}

template <class Real> struct Block {
  Real* tails;
  double* heads;
  ptrdiff_t row;
  double scale;

  void advance(ptrdiff_t place, const Real* groups, Real* out, ptrdiff_t count) const {
    for (ptrdiff_t first = place % row, now = 0; count > 0;
         first = 0, place += now, groups += now, out += now, count -= now) {
      // Either whole rows, or part of one.
      now = first > 0 || count < row ? weir::min(count, row - first) : count - count % row;
      each_column<Real>(0, weir::min(now, row), [&](auto columns, ptrdiff_t at) {
        columns.advance(heads + first + at, tails + place + at, groups + at, out + at, row, now - at, scale);
      });
    }
  }

  void end(ptrdiff_t size) const {
    __builtin_memset(heads, 0, row * sizeof(double));
    // A few rows at a time, so that each column finds them in the cache.
    for (const ptrdiff_t most = weir::max<ptrdiff_t>(2048 / row, 4) * row; size > 0; size -= most) {
      const ptrdiff_t now = weir::min(size, most);
      each_column<Real>(0, row, [&](auto columns, ptrdiff_t at) {
        columns.turn(heads + at, tails + size - now + at, row, now, scale);
      });
    }
    __builtin_memset(heads, 0, row * sizeof(double));
  }
};

template <class Real> void add_arrays(const Real* a, const Real* b, Real* __restrict sums, int count) {
  for (int i = 0; i < count; ++i) sums[i] = a[i] + b[i];
}

/// The sums of the 2, 4 or 8 tokens up to each number, by doubling. Both arrays have room for 8 numbers before them.
template <class Real> void sum_groups(const Real* in, int group, int width, Real* sums, Real* spare, int count) {
  for (int span = group / 2; span > 0; span /= 2) {
    Real* const to = span == 2 ? spare : sums;
    const int back = span * width;
    for (int i = width - back; i < 0; ++i) to[i] = in[i] + in[i - back];  // History for the later rounds.
    add_arrays(in, in - back, to, count);
    in = to;
  }
}

/// Without `out`, it only brings the sums up to date.
template <class Real> void run_blocks(const MovingMean<Real>& mean, int place, const Real* in, Real* out, int count) {
  constexpr int room = has_vectors ? 1024 : 32;
  constexpr int lead = has_vectors ? 16 : 8;
  alignas(has_vectors ? 64 : 8) Real arrays[2][lead + room];
  Real *const groups = arrays[0] + lead, *const spare = arrays[1] + lead;
  const int width = mean.width, group = mean_group(width), row = group * width, rest = mean.length % group;
  const ptrdiff_t size = ptrdiff_t{mean.length - rest} * width, step = group > 1 ? room / row * row : room;
  const Block<Real> block{mean.tails, mean.heads, row, 1.0 / mean.length};
  const Real one = 1;
  for (ptrdiff_t done = 0, at = ptrdiff_t{place} * width, total = ptrdiff_t{count} * width; done < total;) {
    const int now = static_cast<int>(weir::min(weir::min(step, size - at), total - done));
    Real* y = out != nullptr ? out + done : spare;
    sum_groups(in + done, group, width, groups, spare, now);
    if (rest > 0 && out != nullptr)
      convolve<Real>({.taps = &one, .count = rest, .width = width, .tap_step = 0}, in + done - size, y, now / width);
    else __builtin_memset(y, 0, now * sizeof(Real));
    block.advance(at, group > 1 ? groups : in + done, y, now);
    done += now, at += now;
    if (at == size) block.end(size), at = 0;
  }
}

}  // namespace

template <class Real> void MovingMean<Real>::run(int64 position, const Real* in, Real* out, int count) const {
  if (!sums_in_blocks(length, width)) {
    const Real tap = Real{1} / static_cast<Real>(length);
    return convolve({.taps = &tap, .count = length, .width = width, .tap_step = 0}, in, out, count);
  }
  const int group = mean_group(width), block = length - length % group, place = static_cast<int>(position % block);
  if (position != next) run_blocks<Real>(*this, 0, in - ptrdiff_t{block + place} * width, nullptr, block + place);
  run_blocks(*this, place, in, out, count);
  next = position + count;
}

template struct MovingMean<float>;
template struct MovingMean<double>;

}  // namespace weir::kernels
