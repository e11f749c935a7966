// Prints the firing loop of a microcontroller's whole graph.
#pragma once

#include <string>
#include <vector>

#include "scheduler/plan/plan.hpp"

namespace weir::codegen {

/// The function `go_straight`, given the names of the part's channels; empty for a graph that it does not suit.
std::string print_firing_loop(const plan::PartPlan& part, const std::vector<std::string>& channels);

}  // namespace weir::codegen
