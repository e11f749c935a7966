// A graph's live parameters and its recording, for any thread. They outlast each run.
#pragma once

#include <deque>
#include <mutex>

#include "targets/host/farm.hpp"
#include "targets/host/steering/arrival_log.hpp"
#include "targets/host/steering/helm.hpp"
#include "targets/host/steering/script.hpp"

namespace weir::host {

class Controls {
 public:
  /// Throws GraphError for a value in the script that its parameter cannot take.
  Controls(const Graph& graph, const Script& script);
  ~Controls();

  /// Steers this part's nodes from now on.
  void attach(BoundPart& part);
  void attach(Farm& farm);
  /// Null for an actor that has nothing to change.
  Helm* helm_of(const plan::Actor& actor);
  /// Goes back to the graph's own values, and the script's changes. The parts must have gone.
  void rewind();

  std::vector<LiveParameter> parameters();
  void set(const std::string& pattern, const std::string& value, int64 position);
  Dial& number_dial(const std::string& name);
  const GraphNode& node_of(const Dial& dial) const { return graph_.nodes[dial.node]; }
  const NamedMember& member_of(const Dial& dial) const { return node_of(dial).box.members()[dial.member]; }
  bool records() const { return script_.records; }

  // Once the run is over.
  /// A line for each change that was made late, or never.
  std::vector<std::string> missed(const Summary& summary);
  Decisions recording();

 private:
  class Steersman;

  Dial* find(const std::string& name);
  PostedChange read(Dial& dial, const Decisions::Change& change) const;
  void post(PostedChange change);
  const ChangedValues& latest(int node);
  void check_and_post(std::vector<PostedChange> changes);
  void collect();
  void remark(std::string text);

  const Graph& graph_;
  const Script& script_;
  Mailbox made_;
  std::map<int, Helm> helms_;
  std::map<std::string, std::unique_ptr<Dial>> dials_;
  std::vector<std::unique_ptr<Steersman>> steersmen_;
  std::map<std::string, ArrivalLog> arrivals_;

  std::mutex setting_;  ///< Never taken by a thread for running boxes.
  std::list<PostedChange> posted_;
  std::map<int, ChangedValues> latest_;  ///< By node.
  std::vector<Decisions::Change> changes_made_;
  std::vector<std::string> remarks_;
};

}  // namespace weir::host
