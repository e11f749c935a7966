#pragma once

#include <weir/box.hpp>

#include "primitives/routing/select.hpp"

namespace weir::boxes {

/// Takes each token from one input or the other, as the control says. It undoes a branch_c with the same control.
///
///   y[c == 0] = in0;  y[c != 0] = in1
///
/// Example: {box: merge_c}
struct merge_c : Box {
  Input<any, nondet> in0, in1;
  Input<int> c;
  Output<any> out;
  WEIR_MEMBERS(in0, in1, c, out);

  void Configure(Setup& setup) const {
    setup.conduct.cost = kernels::selection_cost(setup[out].token.bytes());
    setup.conduct.waits_plainly = true;
  }
  void Apply() {
    amount(in0, c[0] == 0 ? 1 : 0);
    amount(in1, c[0] == 0 ? 0 : 1);
    if (!queues_ready) return cut_short(0);
    const kernels::Sides took = kernels::merge(out, in0, in1, {avail(in0), avail(in1)}, c, out.width(), granularity);
    consume(in0, took.zero);
    consume(in1, took.other);
    if (took.total() < granularity) cut_short(took.total());
  }
};
WEIR_BOX(merge_c);

/// Passes whatever has arrived on either input, in0 first. Each input keeps its order, but how the two interleave
/// depends on the schedule.
///
///   y = in0 and in1, as they come
///
/// Example: {box: f_umerge}
struct f_umerge : Box {
  Input<any, nondet> in0, in1;
  Output<any> out;
  WEIR_MEMBERS(in0, in1, out);

  void Apply() {
    const int first = min(avail(in0), granularity);
    const int second = granularity - first;
    if (avail(in1) < second) return embSuspendQueueWait("too few tokens on in0 and in1 together");
    amount(in0, first);
    amount(in1, second);
    __builtin_memcpy(out.data(), in0.data(), in0.token(first) - in0.data());
    __builtin_memcpy(out.token(first), in1.data(), in1.token(second) - in1.data());
    consume(in0, first);
    consume(in1, second);
  }
};
WEIR_BOX(f_umerge);

}  // namespace weir::boxes
