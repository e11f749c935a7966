#pragma once

#include <weir/box.hpp>

#include "primitives/filters/fir_kernel.hpp"

namespace weir::boxes {

/// The ports and arrays of a box that is one finite impulse response. The box lists them all in its WEIR_MEMBERS.
template <class T> struct FirBox : Box {
  using Tap = kernels::TapOf<T>;
  using Sample = kernels::InputOf<T>;
  static constexpr int filters = kernels::is_split<T> ? 2 : 1;
  Input<Sample> in{{.shape = same_shape, .pad = Pad::until_empty}};
  Output<kernels::OutputOf<T>> out;
  kernels::FirPlan plan;
  Work<kernels::PartOf<Sample>> work;
  Constants<kernels::LongFirPlan> vector_only_forms;
  Constants<kernels::LongReal<Sample>> vector_only_roots;
  Work<kernels::LongReal<Sample>> vector_only_tiles;
  mutable kernels::TileState states[filters];

  /// For `Configure`: chooses the quickest form, and sets the ports' rates and history.
  void prepare(Setup& setup, const ArrayOf<const Tap>& response, int up = 1, int down = 1);
  /// For `Reset` and `Update`.
  void load(const Tap* taps) {
    if constexpr (filters == 2) kernels::load_taps(plan, taps, {part(0), part(1)});
    else kernels::load_taps(plan, arrays(taps, 0));
  }
  /// For `Apply`.
  void filter(const Tap* taps) const {
    if constexpr (filters == 2)
      kernels::filter(plan, {part(0), part(1)}, position(), in.data(), out.data(), granularity);
    else kernels::filter(plan, arrays(taps, 0), position(), in.data(), out.data(), granularity);
  }

 private:
  kernels::Fir<Sample> arrays(const kernels::TapOf<Sample>* taps, int k) const {
    return {taps,
            work.data() + work.size() / 2 * k,
            {vector_only_forms.data(), vector_only_forms.size()},
            vector_only_roots.data(),
            vector_only_tiles.data() + vector_only_tiles.size() / 2 * k,
            states[k]};
  }
  kernels::Fir<Sample> part(int k) const
    requires(filters == 2)
  {
    return arrays(&work[work.size() / 2 * k + plan.own_taps_at()], k);
  }
};

}  // namespace weir::boxes
