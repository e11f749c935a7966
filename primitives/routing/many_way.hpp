#pragma once

#include <weir/box.hpp>

#include "primitives/routing/select.hpp"

namespace weir::boxes {

/// Sends each token to the output that the control names. A control that names none fails the run.
///
///   out[k] = x[c == k]
///
/// Example: {box: branch_n}
struct branch_n : Box {
  Input<any> in;
  Input<int> c;
  Outputs<any, dynamic> out;
  Work<int> sent;
  WEIR_MEMBERS(in, c, out, sent);

  void Configure(Setup& setup) { setup.reserve(sent, out.size()); }
  void Apply() const {
    if (kernels::branch_many({out.begin(), out.size()}, sent.data(), in, c, in.width(), granularity) < granularity)
      fail("a token on c is not the number of an output");
    for (int k = 0; k < out.size(); ++k) {
      produce(out[k], sent[k]);
      sent[k] = 0;
    }
  }
};
WEIR_BOX(branch_n);

/// Takes each token from the input that the control names. A control that names none fails the run.
///
///   y[c == k] = in[k]
///
/// Example: {box: merge_n}
struct merge_n : Box {
  Inputs<any, nondet> in;
  Input<int> c;
  Output<any> out;
  Work<int> taken;
  WEIR_MEMBERS(in, c, out, taken);

  void Configure(Setup& setup) {
    setup.reserve(taken, in.size());
    setup.conduct.waits_plainly = true;
  }
  void Apply() {
    if (c[0] < 0 || c[0] >= in.size()) return fail("a token on c is not the number of an input");
    for (int k = 0; k < in.size(); ++k) amount(in[k], k == c[0] ? 1 : 0);
    if (!queues_ready) return cut_short(0);
    const int done = kernels::merge_many(out, {in.begin(), in.size()}, taken.data(), c, out.width(), granularity);
    for (int k = 0; k < in.size(); ++k) {
      consume(in[k], taken[k]);
      taken[k] = 0;
    }
    if (done < granularity) cut_short(done);
  }
};
WEIR_BOX(merge_n);

}  // namespace weir::boxes
