// What a run did.
#pragma once

#include <map>
#include <string>
#include <vector>
#include <weir/numbers.hpp>

namespace weir {

struct BoxSummary {
  std::string name;
  int64 firings = 0;
  int64 calls = 0;
  std::vector<std::string> ran_on;
  double seconds = 0;  ///< Estimated from a sample of its calls, when the run is measured.
};

struct QueueSummary {
  std::string input;  ///< `box.port`
  int64 capacity = 0;
  int64 high_water = 0;
};

struct Summary {
  double seconds = 0;
  bool compiled = false;
  bool stopped = false;              ///< It was told to stop, or failed, before its sources ended.
  std::string failure;               ///< Empty if all went well.
  std::vector<std::string> stalled;  ///< The boxes of a deadlock.
  std::vector<BoxSummary> boxes;
  std::vector<QueueSummary> queues;       ///< When the run is measured.
  std::map<std::string, int64> leftover;  ///< Tokens too few for a firing, by `box.port`.
  std::map<std::string, std::string>
      cut_short;                            ///< Finite sources with more to give, and the input that wanted no more.
  std::map<std::string, int64> too_late;    ///< Tokens pushed after a stop, by input.
  std::vector<std::string> missed_changes;  ///< A line for each change of a parameter that was late, or never made.

  /// The box of this name. Throws std::out_of_range.
  const BoxSummary& box(const std::string& name) const;
  /// A line for each loss that the user should hear of.
  std::vector<std::string> remarks() const;
  std::string json() const;
  /// Each box's share of the time and each queue's high-water mark, as a table.
  std::string statistics() const;
  /// The measurements, as a file for `Options::profile`.
  std::string profile() const;
};

}  // namespace weir
