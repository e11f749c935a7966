#include "primitives/filters/block_transform.hpp"
#include "primitives/filters/fir_kernel.hpp"
#include "primitives/filters/planar.hpp"

namespace weir::kernels {
namespace {

using std::ptrdiff_t;

/// In each bin, a filter along the blocks: sums the products of `count` cells of taps and of spectra, from the newest
/// back. `Blocks` successive blocks go at once, since they share their taps.
template <int Blocks, class Real>
HWY_INLINE void sum_products(Spectra<Real> newest, const Real* taps, ptrdiff_t to_next_taps, int count, int block,
                             Real* sums) {
  using Z = Split<Real>;
  constexpr ptrdiff_t cell = Spectra<Real>::cell;
  const auto load = [](const Real* at) { return Z(in_register(Z::load(at).re), in_register(Z::load(at).im)); };
  ptrdiff_t starts[Blocks];
  WEIR_UNROLLED for (ptrdiff_t& start : starts) start = newest.place, newest.next_block();
  for (const Real *x = newest.first, *end = sums + 2 * block; sums != end; sums += cell) {
    Z z[Blocks][2];
    ptrdiff_t at[Blocks];
    WEIR_UNROLLED for (int b = 0; b < Blocks; ++b) at[b] = starts[b],
                                                   z[b][0] = z[b][1] = {Zero(Widest<Real>()), Zero(Widest<Real>())};
    const Real* h = taps;
    do {
      const Z low = load(h), high = load(h + Z::size);
      WEIR_UNROLLED for (int b = 0; b < Blocks; ++b) {
        z[b][0].add_product(load(x + at[b]), low), z[b][1].add_product(load(x + at[b] + Z::size), high);
        at[b] = at[b] + cell == newest.ring ? 0 : at[b] + cell;
      }
    } while ((h += cell) != taps + count * cell);
    WEIR_UNROLLED for (ptrdiff_t b = 0; b < Blocks; ++b) z[b][0].store(sums + 2 * b * block),
        z[b][1].store(sums + 2 * b * block + Z::size);
    x += newest.to_next_cell, taps += to_next_taps;
  }
}

/// Sums for `Vectors` neighbouring vectors of outputs. Each is kept in several parts, so that none is a long chain.
template <int Vectors, class Real> struct DirectSums {
  static constexpr Widest<Real> d{};
  static constexpr int lanes = widest_lanes<Real>, parts = 8 / Vectors;
  using V = decltype(Zero(d));
  V sum[Vectors][parts];

  HWY_INLINE DirectSums() {
    WEIR_UNROLLED for (int k = 0; k < Vectors * parts; ++k) sum[k / parts][k % parts] = Zero(d);
  }

  /// Adds what as many vectors of inputs give, where `h[0]` is the tap from the first of them to the first output.
  /// Inputs before them count only if they are not `first`; if they are the outputs' `Own`, later ones never do.
  template <bool Own> HWY_INLINE void add(const Real* x, bool first, const Real* h) {
    V inputs[Vectors + 1];
    inputs[0] = first ? Zero(d) : LoadU(d, x - lanes);
    WEIR_UNROLLED for (int w = 0; w < Vectors; ++w) inputs[w + 1] = LoadU(d, x + w * lanes);
    add_delayed<Own, 0>(inputs, h);
  }
  HWY_INLINE V total(int v) const {
    V result = sum[v][0];
    WEIR_UNROLLED for (int k = 1; k < parts; ++k) result = Add(result, sum[v][k]);
    return result;
  }

 private:
  template <bool Own, int Delay> HWY_INLINE void add_delayed(const V* inputs, const Real* h) {
    WEIR_UNROLLED for (int w = 0; w < Vectors; ++w) {
      V x = inputs[w + 1];
      if constexpr (Delay > 0) x = slid<lanes - Delay>(inputs[w], x);
      WEIR_UNROLLED for (int v = Own ? w : 0; v < Vectors; ++v) {
        V& part = sum[v][(Delay * (v + 1) + w) % parts];
        part = MulAdd(Set(d, h[(v - w) * lanes + Delay]), x, part);
      }
    }
    if constexpr (Delay + 1 < lanes) add_delayed<Own, Delay + 1>(inputs, h);
  }
};

template <class Real> class Tile {
 public:
  Tile(const FirPlan& plan, const LongFirPlan& form, int halves, const Real* roots, Real* work)
      : plan_(plan), form_(form), halves_(halves), transformer_{roots, roots + form.roots}, work_(work) {}

  Planar<Real> inputs() const { return {work_ + form_.inputs_at, form_.pitch(), ptrdiff_t{plan_.down} * plan_.width}; }
  Planar<Real> outputs() const {
    return {work_ + form_.outputs_at, form_.pitch(), ptrdiff_t{plan_.up} * plan_.width, plan_.shift};
  }

  /// `tap(k, part)` is a part of tap k.
  template <class Tap> void load(Tap tap) const {
    const int up = plan_.up, down = plan_.down, last = down - divide_up(down, up);
    for (int output = 0; output < up; ++output) {
      for (int input = 0; input < down; ++input) {
        const auto path = [&](int64 age, int part) -> Real {
          const int64 k = int64{output} * down + up * (age * down + down - 1 - input - last);
          return age >= 0 && k >= 0 && k < plan_.taps && part < halves_ ? tap(static_cast<int>(k), part) : 0;
        };
        for (int age = 0; form_.overlap == 0 && age < smallest(); ++age)
          for (int kind = 0; kind < 3; ++kind)
            head(output, input, kind)[age] = path(age, kind > 0) * (kind < 2 ? 1 : -1);
        for (int level = 0; level < form_.levels; ++level)
          for (int half = 0; half < halves_; ++half) load_spectra(form_.level[level], output, input, half, path);
      }
    }
  }

  /// Works out firings `first` to `end` of the tile at `origin`, where those before `first` have been. If they are
  /// only `history`, it does what later blocks need of them.
  void compute(int64 origin, int first, int end, bool history) const {
    const FirLevel& largest = form_.level[0];
    const auto [completed, begun] = blocks_in(largest, first, end);
    const int64 number = origin >> __builtin_ctz(largest.block);
    for (int channel = 0; channel < channels(); ++channel) {
      if (completed.count > 0) transform(largest, channel, completed, number + completed.first);
      if (history) continue;
      if (begun.count > 0) add_earlier(largest, channel, begun, number + begun.first);
      for (int level = 1; level < form_.levels; ++level) {
        const int parent = form_.level[level - 1].block;
        for (int start = first & -parent; start < end; start += parent)
          within_block(form_.level[level], channel, weir::max(start, first), weir::min(start + parent, end));
      }
      for (int output = 0; output < plan_.up; ++output) {
        for (int part = 0; part < halves_; ++part) {
          if (smallest() == 2 * lanes) add_own<2>(channel, output, part, first, end);
          else add_own<4>(channel, output, part, first, end);
        }
      }
    }
  }

  /// The outputs are right beyond the overlap.
  void overlap_save() const {
    for (int channel = 0; channel < channels(); ++channel) {
      transform(form_.level[0], channel, {0, 1}, 0);
      add_earlier(form_.level[0], channel, {0, 1}, 1);
    }
  }

 private:
  static constexpr Widest<Real> d{};
  static constexpr int lanes = widest_lanes<Real>;
  static constexpr ptrdiff_t cell = Spectra<Real>::cell;

  /// Counted from the start of the tile.
  struct Blocks {
    int first, count;
  };
  struct Touched {
    Blocks completed, begun;
  };

  static Touched blocks_in(const FirLevel& level, int first, int end) {
    const int bits = __builtin_ctz(level.block), low = first >> bits, high = (first + level.block - 1) >> bits;
    return {{low, (end >> bits) - low}, {high, ((end + level.block - 1) >> bits) - high}};
  }

  /// The firings lie in one block of the level above, whose last block no other needs, and whose first needs no other.
  void within_block(const FirLevel& level, int channel, int first, int end) const {
    auto [completed, begun] = blocks_in(level, first, end);
    const int number = completed.first & level.pieces, start = completed.first - number;
    completed.count = weir::min(completed.count, level.pieces - number);
    if (completed.count > 0) transform(level, channel, completed, number);
    if (begun.first == start) ++begun.first, --begun.count;
    if (begun.count > 0) add_earlier(level, channel, begun, begun.first - start);
  }

  Spectra<Real> spectra(const FirLevel& level, int channel, int half, int64 number) const {
    const ptrdiff_t stride = level.cell_stride(plan_.down), a_block = plan_.down * cell;
    const int rest = static_cast<int>(number >= 0 && number < level.slots ? number : number % level.slots);
    const int slot = rest < 0 ? -1 - rest : level.slots - 1 - rest;
    return {work_ + level.spectra_at + 2 * stride * level.block * (channel * halves_ + half), stride * cell, a_block,
            level.slots * a_block, slot * a_block};
  }

  template <class Path> void load_spectra(const FirLevel& level, int output, int input, int half, Path path) const {
    const Strip<Real> window{scratch() + 2 * level.block, level.block};
    const Real sign = half == 0 ? 1 : -1, scale = Real{1} / static_cast<Real>(level.block * halves_);
    for (int piece = 0; piece < level.pieces; ++piece) {
      // Overlap-save wants what a block gives to itself.
      const int64 oldest = int64{form_.overlap > 0 ? -1 : piece} * level.block;
      for (int k = 0; k < level.block; ++k) {
        const int64 low = oldest + k, high = low + level.block;
        window.re[k] = (path(low, 0) - sign * path(high, 1)) * scale;
        window.re[window.to_im + k] = (path(high, 0) + sign * path(low, 1)) * scale;
      }
      Real* to = taps(level, output, half) + (ptrdiff_t{piece} * plan_.down + input) * cell;
      transformer_.forward(level.block, 1, window, {to, to_next_taps(level)}, scratch());
    }
  }

  /// `number` counts the first of the blocks from the start of the stream, or of the block above.
  void transform(const FirLevel& level, int channel, Blocks blocks, int64 number) const {
    for (int half = 0; half < halves_; ++half) {
      Spectra<Real> to = spectra(level, channel, half, number);
      for (int input = 0; input < plan_.down; ++input, to.first += cell)
        transformer_.forward(level.block, blocks.count,
                             stream(inputs(), input, channel, half).from(blocks.first * level.block), to, scratch());
    }
  }

  /// Adds to each block what the earlier ones give it. The largest blocks come first, and start the sums.
  HWY_NOINLINE void add_earlier(const FirLevel& level, int channel, Blocks blocks, int64 number) const {
    constexpr int together = has_32_registers<Real> ? 4 : 2;
    const bool largest = &level == form_.level;
    const int block = level.block, down = plan_.down;
    for (int half = 0; half < halves_; ++half) {
      for (int output = 0; output < plan_.up; ++output) {
        Spectra<Real> newest = spectra(level, channel, half, number - 1);
        const Real* h = taps(level, output, plan_.imaginary ? half : 0);
        for (int done = 0, now = 0; done < blocks.count; done += now) {
          const int count = down * (largest ? level.pieces : static_cast<int>(number) + done);
          Real* sums = scratch() + ptrdiff_t{2} * done * block;
          now = largest && done + together <= blocks.count ? together : 1;
          if (now == 1) sum_products<1>(newest, h, to_next_taps(level), count, block, sums);
          else sum_products<together>(newest, h, to_next_taps(level), count, block, sums);
          for (int k = 0; k < now; ++k) newest.next_block();
        }
        const Strip<Real> to = stream(outputs(), output, channel, half).from(blocks.first * block);
        transformer_.add_inverse(block, blocks.count, scratch(), to, largest && half == 0);
      }
    }
  }

  /// Adds to firings `first` to `end` what their own smallest blocks give them.
  template <int Vectors> HWY_NOINLINE void add_own(int channel, int output, int part, int first, int end) const {
    constexpr int size = Vectors * lanes;
    const int block = smallest(), down = plan_.down, kinds = plan_.imaginary ? 2 : 1;
    const ptrdiff_t to_next_input = ptrdiff_t{form_.pitch()} * plan_.width;
    const Strip<Real> samples = stream(inputs(), 0, channel, part);
    const Real* const taps = head(output, 0, 0);
    Real* const y = stream(outputs(), output, channel, part).re;
    for (int at = first & -size; at < end; at += size) {
      const int start = at & -block;
      DirectSums<Vectors, Real> sums;
      for (int input = 0; input < down; ++input) {
        for (int cross = 0; cross < kinds; ++cross) {
          const Real* x = samples.re + input * to_next_input + cross * samples.to_im;
          const Real* h = taps + (3 * input + cross * (2 - part)) * ptrdiff_t{block};
          if constexpr (lanes < most_lanes<Real>)
            for (int from = start; from < at; from += size)
              sums.template add<false>(x + from, from == start, h + at - from);
          sums.template add<true>(x + at, lanes == most_lanes<Real> || at == start, h);
        }
      }
      if (at >= first && at + size <= end) {
        WEIR_UNROLLED for (int v = 0; v < Vectors; ++v)
            StoreU(Add(LoadU(d, y + at + v * lanes), sums.total(v)), d, y + at + v * lanes);
      } else {
        Real totals[size];
        WEIR_UNROLLED for (int v = 0; v < Vectors; ++v) StoreU(sums.total(v), d, totals + v * lanes);
        for (int n = weir::max(at, first); n < weir::min(at + size, end); ++n) y[n] += totals[n - at];
      }
    }
  }

  /// One of the tokens of each firing.
  Strip<Real> stream(const Planar<Real>& side, ptrdiff_t token, int channel, int half) const {
    const Strip<Real> strip{side.rows + (token * plan_.width + channel * halves_) * side.pitch,
                            form_.overlap > 0 ? form_.level[0].block + form_.gap : (halves_ - 1) * side.pitch};
    return half == 0 ? strip : strip.swapped();
  }
  Real* taps(const FirLevel& level, ptrdiff_t output, int half) const {
    return work_ + level.taps_at + 2 * (output * halves_ + half) * level.block * plan_.down * level.pieces;
  }
  ptrdiff_t to_next_taps(const FirLevel& level) const { return cell * level.pieces * plan_.down; }
  Real* head(ptrdiff_t output, int input, int kind) const {
    return work_ + form_.head_at + ((output * plan_.down + input) * 3 + kind) * smallest();
  }
  Real* scratch() const { return work_ + form_.scratch_at; }
  int smallest() const { return form_.level[form_.levels - 1].block; }
  int channels() const { return plan_.width >> (halves_ - 1); }

  const FirPlan& plan_;
  const LongFirPlan& form_;
  int halves_;
  BlockTransform<Real> transformer_;
  Real* work_;
};

template <class T> Tile<LongReal<T>> tile_of(const FirPlan& plan, const LongFirPlan& form, const Fir<T>& fir) {
  return {plan, form, halves_of<T>, fir.roots, fir.tiles};
}

}  // namespace

template <class T> void load_long(const FirPlan& plan, const LongFirPlan& form, const Fir<T>& fir) {
  tile_of(plan, form, fir).load([&](int k, int part) -> LongReal<T> {
    const int phase = k % plan.up, age = k / plan.up;
    if constexpr (Q15<T>) return fir.work[(phase + 1) * plan.row - 1 - age];
    else return parts(fir.taps + k)[part];
  });
}

template <class T>
void filter_long(const FirPlan& plan, const LongFirPlan& form, const Fir<T>& fir, int64 position, const T* in, T* out,
                 int firings) {
  const auto tile = tile_of(plan, form, fir);
  const auto inputs = tile.inputs(), outputs = tile.outputs();
  // A firing's inputs are taken to end with the last that it reads.
  const auto* x = parts(in) - ptrdiff_t{divide_up(plan.down, plan.up) - 1} * plan.width;
  if (Q15<T> && form.overlap > 0) {
    for (int done = 0, now = 0; done < firings; done += now) {
      now = weir::min(firings - done, form.hop());
      const int half = form.tile / 2, end = form.overlap + now, middle = weir::min(end, half);
      const auto* window = x + (done - form.overlap) * inputs.numbers;
      inputs.take(window, 0, middle);
      inputs.take(window + middle * inputs.numbers, half + form.gap, end - middle);
      tile.overlap_save();
      auto* y = parts(out) + done * outputs.numbers;
      outputs.give(y, form.overlap, middle - form.overlap);
      outputs.give(y + (middle - form.overlap) * outputs.numbers, half + form.gap, end - middle);
    }
    return;
  }
  const int64 block = form.level[0].block, own_block = position & -block, stop = position + firings;
  int64 at = fir.state.next == position ? position : own_block - form.level[0].pieces * block;
  while (at < stop) {
    const int64 origin = at & -form.tile, limit = at < own_block ? own_block : stop;
    const int first = static_cast<int>(at - origin),
              end = static_cast<int>(weir::min<int64>(limit - origin, form.tile));
    inputs.take(x + (at - position) * inputs.numbers, first, end - first);
    tile.compute(origin, first, end, at < own_block);
    const int wanted = static_cast<int>(weir::clamp<int64>(position - origin, first, end));
    if (wanted < end) outputs.give(parts(out) + (origin + wanted - position) * outputs.numbers, wanted, end - wanted);
    at = origin + end;
  }
  fir.state.next = stop;
}

#define WEIR_LONG_FIR_FOR(T)                                                  \
  template void load_long(const FirPlan&, const LongFirPlan&, const Fir<T>&); \
  template void filter_long(const FirPlan&, const LongFirPlan&, const Fir<T>&, int64, const T*, T*, int)
WEIR_LONG_FIR_FOR(float);
WEIR_LONG_FIR_FOR(complex);
WEIR_LONG_FIR_FOR(double);
WEIR_LONG_FIR_FOR(int16);
WEIR_LONG_FIR_FOR(complex16);

}  // namespace weir::kernels
