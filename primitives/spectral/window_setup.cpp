#include <cmath>
#include <string>

#include "primitives/spectral/window.hpp"
#include "primitives/spectral/window_shapes.hpp"

namespace weir::boxes {
namespace {

const WindowShape& shape_named(Setup& setup, const Param<Text>& kind) {
  if (const WindowShape* shape = find_window(*kind)) return *shape;
  const auto name = [](std::size_t index) { return window_shapes().at(index).name.data(); };
  return [&]<std::size_t... Index>(std::index_sequence<Index...>) -> const WindowShape& {
    return window_shapes()[setup.choose(kind, {name(Index)...})];  // Lists them, and offers the nearest.
  }(std::make_index_sequence<window_shape_count>());
}

std::vector<double> window_values(Setup& setup, int size, const Param<Text>& kind, const Param<double>& parameter,
                                  bool symmetric) {
  const WindowShape& shape = shape_named(setup, kind);
  const bool given = setup.given(parameter);
  setup.require(!given || !shape.parameter.empty(), parameter, "means nothing to a %s window", kind);
  setup.require(given || shape.parameter.empty() || shape.preset, parameter, "is needed for a %s window: it is %s",
                kind, shape.parameter.data());
  const auto values = shape.values(size, symmetric ? WindowSymmetry::symmetric : WindowSymmetry::periodic,
                                   given ? *parameter : shape.preset.value_or(0));
  for (const double value : values)
    setup.require(std::abs(value) < 1.5, parameter, "is out of range for a %s window", kind);
  return values;
}

}  // namespace

template <class T> void window<T>::Configure(Setup& setup) {
  const int size = last_axis(setup, in);
  const int repeats = size < 64 ? 256 / size : 1;
  const std::vector<double> values = window_values(setup, size, kind, parameter, symmetric);
  Weight* weight = setup.fill(weights, size * repeats);
  for (int k = 0; k < repeats; ++k)
    for (const double value : values)
      *weight++ = static_cast<Weight>(std::is_same_v<Weight, int> ? std::round(value * 32768) : value);
}

template struct window<float>;
template struct window<complex>;
template struct window<int16>;
template struct window<complex16>;

}  // namespace weir::boxes
