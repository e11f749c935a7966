#pragma once

#include <weir/box.hpp>
#include <weir/phase.hpp>

#include "primitives/routing/copy.hpp"
#include "primitives/sources/length.hpp"

namespace weir::boxes {

/// Gives a table once, or looped. A list of vectors, or of matrices, gives tokens of that shape.
///
///   y = resize(data, count)
///
/// Example: {box: values, data: [1, 2, 3], count: 10}
template <class T> struct values : Box {
  Output<T> out{{.shape = any_shape}};
  Table<T> data;          ///< The tokens.
  Param<int64> count{0};  ///< How many tokens to give, or `endless`; the table's length if not given.
  Param<double> rate{0};  ///< The sample rate in hertz, if any.
  WEIR_MEMBERS(out, data, count, rate);

  void Configure(Setup& setup) {
    setup.require(!data.empty() || count == 0, data, "is empty, so it cannot be looped");
    declare_source(setup, out, count, rate);
    if (!setup.given(count)) setup.conduct.firings = data.size() / max(data.columns, 1);
  }
  void Apply() const {
    const int first = phase_of(position() * out.width(), data.size());
    kernels::copy_looped(out.data(), data.data(), data.size() * sizeof(T), first * sizeof(T),
                         elements(out) * sizeof(T));
  }
};
WEIR_BOX(values, float, complex, double, int, int64, int16, complex16, byte);

}  // namespace weir::boxes
