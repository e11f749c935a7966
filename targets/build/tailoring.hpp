// Cuts the scheduler down to what one graph on a microcontroller needs.
#pragma once

#include "scheduler/plan/plan.hpp"

namespace weir::build {

/// WEIR_NEEDS for a part that is the whole graph.
int needs_of(const Graph& graph, const plan::Plan& plan, const plan::PartPlan& part, bool has_firing_loop);

}  // namespace weir::build
