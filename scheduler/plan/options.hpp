// What the planner is told besides the graph and its mapping.
#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <weir/numbers.hpp>

namespace weir::plan {

/// What one run measured.
struct Profile {
  struct Measure {
    int64 firings = 0;
    double seconds = 0;
  };
  std::map<std::string, Measure> boxes;
  std::map<std::string, int64> queues;  ///< The most tokens held, by `box.port`.
};

struct Options {
  int threads = 1;
  int granularity = INT32_MAX;
  std::optional<double> latency;  ///< Seconds. Only a stated budget can be refused.
  int64 memory = int64{1} << 30;
  Profile profile;
  std::map<std::string, double> timed;  ///< Nanoseconds a firing on the host, from a short trial of some boxes.
  std::set<int> steered;                ///< Nodes that something acts on between their calls.

  double latency_budget() const { return latency.value_or(0.02); }
};

}  // namespace weir::plan
