// A lane does the same arithmetic whether its neighbours hold other channels or other sections, so the size of a call
// is free to choose.
#include "primitives/filters/iir_kernel.hpp"

#include "primitives/filters/lanes.hpp"

namespace weir::kernels {
namespace {

using std::ptrdiff_t;

/// The coefficients and memory of a section in each lane.
template <class V> struct Lanes {
  V b0, b1, b2, a1, a2, x1, x2, y1, y2;

  /// The latest output comes in last, so the next sample waits for one multiply-add only.
  HWY_INLINE V output(V x) const { return NegMulAdd(a1, y1, without_latest(x)); }
  HWY_INLINE V without_latest(V x) const { return NegMulAdd(a2, y2, MulAdd(b0, x, MulAdd(b1, x1, b2 * x2))); }
  HWY_INLINE void remember(V x, V y) { x2 = x1, x1 = x, y2 = y1, y1 = y; }
};

/// Some channels of some tokens. State is laid out as [section][x1, x2, y1, y2][channel].
template <class Real> struct Patch {
  Span<const Section<Real>> sections;
  Real* state;
  ptrdiff_t state_stride;
  const Real* in;
  Real* out;
  ptrdiff_t stride;
  int channels;
  int count;

  Real* memory(int section, int which) const { return state + (section * section_state + which) * state_stride; }
};

/// Channels in lanes, one section after another. Returns the first channel that does not fill a vector.
template <class D, class Real> int across_channels(const Patch<Real>& patch, int channel) {
  const D d;
  for (; channel + lanes_of<D> <= patch.channels; channel += lanes_of<D>) {
    const Real* in = patch.in + channel;
    Real* out = patch.out + channel;
    for (int s = 0; s < patch.sections.size(); ++s, in = out) {
      const auto [b0, b1, b2, a1, a2] = patch.sections[s];
      const auto recall = [&](int which) { return LoadU(d, patch.memory(s, which) + channel); };
      Lanes<hn::Vec<D>> lanes{Set(d, b0), Set(d, b1), Set(d, b2), Set(d, a1), Set(d, a2),
                              recall(0),  recall(1),  recall(2),  recall(3)};
      const ptrdiff_t stride = patch.stride, end = patch.count * stride;
      const bool in_two_chains = has_vectors && a1 == 0 && patch.sections.size() == 1;
      _Pragma("GCC unroll 2") for (ptrdiff_t at = 0; in_two_chains && at != end; at += stride) {
        const auto x = LoadU(d, in + at), y = lanes.without_latest(x);
        lanes.remember(x, y);
        StoreU(y, d, out + at);
      }
      for (ptrdiff_t at = 0; !in_two_chains && at != end; at += stride) {
        const auto x = LoadU(d, in + at), y = lanes.output(x);
        lanes.remember(x, y);
        StoreU(y, d, out + at);
      }
      int which = 0;
      for (const auto value : {lanes.x1, lanes.x2, lanes.y1, lanes.y2})
        StoreU(value, d, patch.memory(s, which++) + channel);
    }
  }
  return channel;
}

/// Steps by which a section lags the one before it, which hide the time that a sample takes to change lanes.
constexpr int lag = 4;

/// Sections in lanes, the last one first, for `Group` channels side by side.
template <int Group, class Real> class Skewed {
 public:
  Skewed(const Patch<Real>& patch, int channel, int first, int sections)
      : patch_(patch), channel_(channel), last_(first + sections - 1), used_(sections * Group) {}

  void run(const Real* in, Real* out) const {
    const auto of = [&](Real Section<Real>::* term) {
      return gather([&](int s, int) { return patch_.sections[s].*term; });
    };
    const auto recall = [&](int which) { return gather([&](int s, int c) { return patch_.memory(s, which)[c]; }); };
    using S = Section<Real>;
    Lanes<V> lanes{of(&S::b0), of(&S::b1), of(&S::b2), of(&S::a1), of(&S::a2),
                   recall(0),  recall(1),  recall(2),  recall(3)};
    const int delay = lag * (used_ / Group - 1), count = patch_.count;
    const V starts = gather([&](int s, int) { return static_cast<Real>(delay - lag * (last_ - s)); });
    const hn::RebindToSigned<D> indices;
    const auto from_next = IndicesFromVec(d, And(Iota(indices, Group), Set(indices, size - 1)));
    const auto entry = Eq(Iota(d, 0), Set(d, used_ - Group)), second_entry = Eq(Iota(d, 0), Set(d, used_ - 1));
    const ptrdiff_t stride = patch_.stride;
    V late[lag] = {Zero(d), Zero(d), Zero(d), Zero(d)};

    // At either edge of a call, some sections have no sample and must keep their memory.
    const auto step = [&](int t, bool at_edge) __attribute__((always_inline)) {
      V x = TableLookupLanes(late[lag - 1], from_next);
      if (!at_edge || t < count) {
        x = IfThenElse(entry, Set(d, in[t * stride]), x);
        if (Group == 2) x = IfThenElse(second_entry, Set(d, in[t * stride + 1]), x);
      }
      const V y = lanes.output(x);
      WEIR_UNROLLED for (int k = lag - 1; k > 0; --k) late[k] = late[k - 1];
      late[0] = y;
      if (at_edge) {
        const auto busy = And(Le(starts, Set(d, t)), Gt(starts, Set(d, t - count)));
        lanes.x2 = IfThenElse(busy, lanes.x1, lanes.x2), lanes.x1 = IfThenElse(busy, x, lanes.x1);
        lanes.y2 = IfThenElse(busy, lanes.y1, lanes.y2), lanes.y1 = IfThenElse(busy, y, lanes.y1);
      } else {
        lanes.remember(x, y);
      }
      if (!at_edge || t >= delay) __builtin_memcpy(out + (t - delay) * stride, &y, Group * sizeof(Real));
    };
    int t = 0;
    for (; t < delay; ++t) step(t, true);
    for (; t + lag <= count; t += lag) {
      WEIR_UNROLLED for (int k = 0; k < lag; ++k) step(t + k, false);
    }
    for (; t < count + delay; ++t) step(t, true);
    int which = 0;
    for (const V value : {lanes.x1, lanes.x2, lanes.y1, lanes.y2}) keep(value, which++);
  }

 private:
  using D = Widest<Real>;
  using V = hn::Vec<D>;
  static constexpr D d{};
  static constexpr int size = lanes_of<D>;

  template <class Value> V gather(Value value) const {
    Real numbers[size] = {};
    for (int lane = 0; lane < used_; ++lane) numbers[lane] = value(last_ - lane / Group, channel_ + lane % Group);
    return LoadU(d, numbers);
  }
  void keep(V value, int which) const {
    Real numbers[size];
    StoreU(value, d, numbers);
    for (int lane = 0; lane < used_; ++lane)
      patch_.memory(last_ - lane / Group, which)[channel_ + lane % Group] = numbers[lane];
  }

  const Patch<Real>& patch_;
  int channel_, last_, used_;
};

template <int Group, class Real> int across_sections(const Patch<Real>& patch, int channel) {
  constexpr int most = widest_lanes<Real> / Group;
  for (; channel + Group <= patch.channels; channel += Group) {
    const Real* in = patch.in + channel;
    Real* out = patch.out + channel;
    for (int first = 0; first < patch.sections.size(); first += most, in = out)
      Skewed<Group, Real>(patch, channel, first, weir::min(most, patch.sections.size() - first)).run(in, out);
  }
  return channel;
}

template <class Real> void filter_patch(const Patch<Real>& patch) {
  int channel = 0;
  if constexpr (widest_lanes<Real> > 1) {
    constexpr int lanes = widest_lanes<Real>;
    // In steps, which take about as long whatever the lanes hold.
    const int sections = patch.sections.size();
    const int64 in_turn = int64{sections} * patch.count;
    const int64 skewed = int64{divide_up(2 * sections, lanes)} * (patch.count + 60) + 2 * lag * sections;
    if (in_turn <= skewed * (lanes / 2)) channel = across_channels<Widest<Real>>(patch, channel);
    if (lanes > 4 && in_turn <= skewed * 2) channel = across_channels<hn::CappedTag<Real, 4>>(patch, channel);
    if (in_turn > skewed) return void(across_sections<1>(patch, across_sections<2>(patch, channel)));
    channel = across_channels<hn::CappedTag<Real, 2>>(patch, channel);
  }
  across_channels<Single<Real>>(patch, channel);
}

template <class From, class To>
void convert(const From* from, ptrdiff_t from_stride, To* to, ptrdiff_t to_stride, int channels, int count) {
  if (from_stride == to_stride) channels *= count, count = 1;
  for (; count > 0; --count, from += from_stride, to += to_stride)
    for (int c = 0; c < channels; ++c) to[c] = static_cast<To>(from[c]);
}

}  // namespace

template <class Sample, class Real>
void cascade(Span<const Section<Real>> sections, Real* state, int width, const Sample* in, Sample* out, int count) {
  constexpr bool converts = !std::is_same_v<Sample, Real>;
  constexpr int room = !converts ? 1 << 16 : has_vectors ? 2048 : 32;
  const int slice = weir::min(width, room / 32), most = count * int64{slice} <= room ? count : room / slice;
  for (int done = 0; done < count; done += most) {
    for (int channel = 0; channel < width; channel += slice) {
      const int channels = weir::min(slice, width - channel), now = weir::min(most, count - done);
      const ptrdiff_t at = ptrdiff_t{done} * width + channel;
      if constexpr (converts) {
        alignas(has_vectors ? 64 : 8) Real precise[room];
        convert(in + at, width, precise, channels, channels, now);
        filter_patch<Real>({sections, state + channel, width, precise, precise, channels, channels, now});
        convert(precise, channels, out + at, width, channels, now);
      } else {
        filter_patch<Real>({sections, state + channel, width, in + at, out + at, width, channels, now});
      }
    }
  }
}

template void cascade(Span<const Section<float>>, float*, int, const float*, float*, int);
template void cascade(Span<const Section<double>>, double*, int, const float*, float*, int);
template void cascade(Span<const Section<double>>, double*, int, const double*, double*, int);

}  // namespace weir::kernels
