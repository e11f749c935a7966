#pragma once

#include <mutex>
#include <weir/graph.hpp>

#include "graphs/load.hpp"
#include "targets/host/steering/controls.hpp"
#include "targets/host/steering/recording.hpp"
#include "targets/host/stepper.hpp"

namespace weir {

struct Flowgraph::State {
  using Loader = std::function<Graph(const Catalogue&, const LoadOptions&)>;

  State(const Loader& load, Options given);

  /// The run, made when it is first needed, so that checking and planning allocate no queues.
  host::Engine& engine();
  RawPort port(const std::string& name, GraphNode::Role role, const TokenType& item);
  void specialise_graph();
  void check_inputs_taken() const;
  host::Stepper& stepping() { return stepper ? *stepper : make_stepper(); }
  host::Stepper& make_stepper();

  Options options;
  Graph graph;
  Mapping mapping;
  host::Script script;
  plan::Options planning;
  plan::Plan plan;
  std::unique_ptr<host::Recording> recording;
  std::optional<host::Controls> controls;
  std::map<int, run::Channel*> ports;  ///< Those that the program holds, by channel; they point into each new run.
  std::unique_ptr<host::Engine> run;
  std::mutex making_run;  ///< `stop` may come from another thread while `start` makes it.
  std::atomic<host::Engine*> made_run = nullptr;
  std::optional<host::Stepper> stepper;
};

}  // namespace weir
