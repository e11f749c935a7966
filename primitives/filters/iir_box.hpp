#pragma once

#include <weir/box.hpp>

#include "primitives/filters/iir_kernel.hpp"
#include "primitives/filters/iir_q15_kernel.hpp"

namespace weir::boxes {

/// The ports, arrays and `Apply` of a box that is a cascade of sections. The box lists them all in its WEIR_MEMBERS.
template <class T> struct IirBox : Box {
  using Part = kernels::PartOf<T>;
  using Stage = std::conditional_t<kernels::Q15<T>, kernels::Q15Section, kernels::Section<Part>>;
  Input<T> in{{.shape = same_shape}};
  Output<T> out{{.in_place = true}};
  Constants<Stage> stages;
  Work<std::conditional_t<kernels::Q15<T>, int, Part>> state;
  /// In place of those, where floats would not be true to the filter, and for Q15 of the first order.
  Constants<std::conditional_t<kernels::Q15<T>, kernels::Q15Pole, kernels::Section<double>>> precise_stages;
  Work<std::conditional_t<kernels::Q15<T>, int64, double>> precise_state;

  /// For `Configure`: takes rows of b0, b1, b2, a0, a1, a2, with a0 not zero.
  void prepare(Setup& setup, const double* rows, int count);

  void Apply() {
    if constexpr (std::is_same_v<Part, float>)
      if (stages.empty()) return run(precise_stages, precise_state);
    if constexpr (kernels::Q15<T>)
      if (stages.empty())
        return kernels::one_pole(precise_stages[0], precise_state.data(), width(), position(),
                                 kernels::parts(in.data()), kernels::parts(out.data()), granularity);
    run(stages, state);
  }

 private:
  int width() const { return in.width() * kernels::parts_in<T>; }
  template <class S, class Real> void run(const Constants<S>& sections, const Work<Real>& memory) {
    kernels::cascade(Span<const S>{sections.data(), sections.size()}, memory.data(), width(), kernels::parts(in.data()),
                     kernels::parts(out.data()), granularity);
  }
};

}  // namespace weir::boxes
