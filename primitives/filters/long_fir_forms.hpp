// Chooses the blocks of a long filter, and lays out its arrays.
#pragma once

#include <vector>

#include "primitives/filters/fir_kernel.hpp"

namespace weir::kernels {

/// Hands out aligned places in an array.
struct Places {
  int64 end = 0;
  int take(int64 count) {
    const int64 at = end;
    end += round_up<int64>(count, 16);
    return static_cast<int>(at);
  }
};

struct LongForms {
  std::vector<LongFirPlan> forms;  ///< For ever larger calls; none if the direct form is always quickest.
  std::vector<double> roots;
  Places tiles;
  double cost = 0;  ///< Of a firing, in a large call.
  int history = 0;  ///< Firings.
  int batch = 0;
};

/// The forms that beat `direct_cost`.
template <class T> LongForms long_forms(const FirPlan& plan, double direct_cost);

}  // namespace weir::kernels
