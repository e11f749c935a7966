#include <fmt/core.h>

#include <algorithm>

#include "graphs/specialise.hpp"
#include "graphs/token_names.hpp"
#include "primitives/catalogue.hpp"
#include "targets/build/compiled.hpp"
#include "targets/build/placing.hpp"
#include "targets/deploy/routes.hpp"
#include "targets/host/authoring/verify.hpp"
#include "targets/host/flowgraph_state.hpp"
#include "targets/host/json_files.hpp"
#include "targets/host/load_options.hpp"
#include "targets/host/plan_text.hpp"
#include "targets/host/probes.hpp"
#include "targets/host/processor.hpp"
#include "targets/host/summarise.hpp"
#include "targets/host/timing.hpp"

namespace weir {
namespace {

Graph load_with(const std::function<Graph(const Catalogue&, const LoadOptions&)>& load, const Options& options) {
  Catalogue catalogue = standard_catalogue();
  for (const BoxKind* kind : options.boxes) catalogue.boxes[kind->name] = {kind, {}};
  LoadOptions loading = host::load_options();
  loading.arguments = options.arguments;
  loading.input_streams = options.inputs;
  return host::add_probes(load(catalogue, loading), options.probes);
}

Mapping mapping_for(const Graph& graph, const Options& options) {
  if (!options.mapping.empty()) return load_mapping(options.mapping, graph);
  return options.mapping_text.empty() ? Mapping() : load_mapping_text(options.mapping_text, "mapping", graph);
}

plan::Options planning_for(const Graph& graph, const Mapping& mapping, const Options& options,
                           const host::Script& script) {
  const MappedTarget& host = mapping.targets.front();
  int threads = options.threads > 0 ? options.threads : host.threads;
  if (threads == 0) {
    // A program that feeds a graph mostly steps it too, and parts meant for other threads would only slow that down.
    const bool has_ports = std::ranges::any_of(graph.nodes, [](const GraphNode& node) { return !node.box; });
    threads = has_ports ? 1 : host::usable_processors();
    for (const Placement& placement : mapping.place) threads = std::max(threads, placement.thread + 1);
  }
  if (host.threads > 0) threads = std::min(threads, host.threads);
  const bool times_boxes = options.time_boxes && threads > 1 && options.profile.empty() && options.target.empty();
  return {.threads = threads,
          .granularity = options.granularity > 0 ? options.granularity : INT32_MAX,
          .latency = options.latency ? options.latency : mapping.latency,
          .memory = host.memory > 0 ? host.memory : options.memory,
          .profile = options.profile.empty() ? plan::Profile() : host::read_profile(options.profile),
          .timed = times_boxes ? host::time_heavy_boxes(graph) : std::map<std::string, double>(),
          .steered = script.steered(graph)};
}

void check_item(const GraphNode& port, const TokenType& token, const TokenType& item) {
  const bool is_element = item.shape.rank == 0 && token.list_bound == 0 && same_element(token, item);
  if (item.element != Element::any && !is_element && !same_type(token, item))
    throw GraphError(port.declared_at, fmt::format("the port {} carries {}, but the program asks for {}", port.name,
                                                   describe(token), describe(item)));
}

}  // namespace

Flowgraph::State::State(const Loader& load, Options given)
    : options(std::move(given)),
      graph(build::prepare_graph(load_with(load, options), options)),
      mapping(build::place_on_target(graph, mapping_for(graph, options), options)),
      script(graph, mapping, options),
      planning(planning_for(graph, mapping, options, script)),
      plan(plan::make_plan(graph, mapping, planning)) {
  if (!options.replay.empty()) graph.files.reads(options.replay, "--replay");
  specialise_graph();
  script.compile_into(plan, graph);
  controls.emplace(graph, script);
}

void Flowgraph::State::specialise_graph() {
  std::optional<Specialised> simpler = specialise(graph, mapping, script.standard);
  if (!simpler) return;
  plan::Options replanning = planning;
  replanning.steered = script.steered(simpler->graph);
  try {
    plan = plan::make_plan(simpler->graph, simpler->mapping, replanning);
  } catch (const GraphError&) {
    return;  // Its rates balance only while its switches are dynamic.
  }
  graph = std::move(simpler->graph);
  mapping = std::move(simpler->mapping);
}

host::Engine& Flowgraph::State::engine() {
  if (host::Engine* made = made_run) return *made;
  const std::scoped_lock lock(making_run);
  if (run) return *run;
  if (options.compile) build::compile_loops(graph, plan);
  run = std::make_unique<host::Engine>(
      graph, plan,
      host::EngineOptions{planning.memory, planning.latency_budget(), options.measure, options.trace, options.pin,
                          options.priority, options.on_note, options.task_graph},
      deploy::prepare_routes(graph, mapping, plan, options));
  for (int thread = 0; thread < plan.threads; ++thread) controls->attach(run->part(thread));
  for (host::Farm& farm : run->farms()) controls->attach(farm);
  for (auto& [index, channel] : ports) channel = &run->channel(index);
  made_run = run.get();
  return *run;
}

host::Stepper& Flowgraph::State::make_stepper() {
  if (engine().has_threads()) throw std::logic_error("a graph whose workers have started cannot be stepped");
  return stepper.emplace(engine(), *controls);
}

/// Nothing could ever feed or close such an input, so the run would never end.
void Flowgraph::State::check_inputs_taken() const {
  for (int index = 0; index < std::ssize(plan.channels); ++index)
    if (const plan::ChannelPlan& channel = plan.channels[index]; channel.from == run::none && !ports.contains(index))
      throw GraphError({}, fmt::format("{} would wait for ever for its input {}", graph.name, channel.name),
                       "take the port with input(), or name a file for it in Options::arguments");
}

RawPort Flowgraph::State::port(const std::string& name, GraphNode::Role role, const TokenType& item) {
  const bool is_input = role == GraphNode::Role::graph_input;
  std::string known;
  for (const plan::PartPlan& part : plan.parts)
    for (const plan::Actor& actor : part.network.actors) {
      if (!actor.is_port() || graph.nodes[actor.origin].role != role) continue;
      const GraphNode& node = graph.nodes[actor.origin];
      known += " " + node.name;
      if (node.name != name) continue;
      const Stream& stream = (is_input ? node.outputs : node.inputs).front().stream;
      check_item(node, stream.token, item);
      run::Channel& channel = engine().channel(actor.bridge);
      return {ports[actor.bridge] = &channel, stream};
    }
  const char* side = is_input ? "input" : "output";
  throw GraphError(
      {}, fmt::format("{} has no {} named {}", graph.name, side, name),
      known.empty() ? fmt::format("declare one under {}s:", side) : fmt::format("its {}s are:{}", side, known));
}

Flowgraph::Flowgraph(std::unique_ptr<State> state) : state_(std::move(state)) {}
Flowgraph::Flowgraph(Flowgraph&& other) noexcept = default;
Flowgraph& Flowgraph::operator=(Flowgraph&& other) noexcept = default;
Flowgraph::~Flowgraph() = default;

Flowgraph Flowgraph::load(const std::string& path_or_name, Options options) {
  const auto loader = [&](const Catalogue& catalogue, const LoadOptions& given) {
    return load_graph(path_or_name, catalogue, given);
  };
  return Flowgraph(std::make_unique<State>(loader, std::move(options)));
}

Flowgraph Flowgraph::parse(const std::string& text, Options options, const std::string& name) {
  const auto loader = [&](const Catalogue& catalogue, const LoadOptions& given) {
    return load_graph_text(text, name, catalogue, given);
  };
  return Flowgraph(std::make_unique<State>(loader, std::move(options)));
}

RawPort Flowgraph::input(const std::string& name, const TokenType& item) {
  return state_->port(name, GraphNode::Role::graph_input, item);
}
RawPort Flowgraph::output(const std::string& name, const TokenType& item) {
  return state_->port(name, GraphNode::Role::graph_output, item);
}

std::vector<LiveParameter> Flowgraph::parameters() const { return state_->controls->parameters(); }
Knob Flowgraph::knob(const std::string& parameter) { return Knob(state_->controls->number_dial(parameter)); }

void Flowgraph::set(const std::string& parameter, const Literal& value) {
  state_->controls->set(parameter, value.text(), host::at_once);
}

void Flowgraph::set(const std::string& parameter, const Literal& value, int64 position) {
  if (position < 0) throw GraphError({}, fmt::format("{} cannot change at {}, before the start", parameter, position));
  state_->controls->set(parameter, value.text(), position);
}

void Flowgraph::connect() { state_->engine().connect(); }

void Flowgraph::prepare() {
  state_->stepping();
  if (!state_->engine().supervisor().failure().empty()) wait();
}

bool Flowgraph::step() { return state_->stepping().step(); }

Passed Flowgraph::process(RawPort& in, const void* tokens, int count, RawPort& out, void* results, int most) {
  return state_->stepping().process(**in.channel_, tokens, count, **out.channel_, results, most);
}

void Flowgraph::start(const std::function<void()>& on_end) {
  if (state_->engine().has_threads()) throw std::logic_error("the graph has already been started; reset it first");
  state_->stepper.reset();
  state_->engine().start(on_end);
}

void Flowgraph::wait_for_ports() {
  host::Engine& engine = state_->engine();
  if (!engine.has_threads()) throw std::logic_error("a graph without workers must be stepped, not waited for");
  if (!engine.finished()) host::sleep_until_rung(engine.port_bell());
  engine.port_bell().answer();
}

void Flowgraph::watch(host::Watcher& watcher) { state_->engine().watch(watcher); }
void Flowgraph::stop() { state_->engine().stop(); }

Summary Flowgraph::wait() {
  host::Engine& engine = state_->engine();
  if (engine.supervisor().stopped_at() == 0 && !engine.finished()) state_->check_inputs_taken();
  state_->stepper.reset();
  if (!engine.has_threads()) engine.drain();
  engine.join();
  Summary summary = host::summarise(engine);
  summary.compiled = state_->options.compile;
  if (state_->recording) summary.boxes.resize(state_->recording->graph().nodes.size());
  summary.missed_changes = state_->controls->missed(summary);
  if (!summary.failure.empty()) throw RunError(std::move(summary));
  return summary;
}

Summary Flowgraph::run() {
  start();
  return wait();
}

void Flowgraph::keep_tokens() {
  if (!state_->options.probes.empty())
    throw GraphError({}, "verifying runs each box again, which would write a probe's file again", "leave out --probe");
  if (!state_->options.changes.empty() || state_->script.played)
    throw GraphError({}, "boxes are verified with their first parameters", "leave out --set and --replay");
  if (state_->run) throw std::logic_error("keep_tokens comes before the ports are taken or the graph is run");
  if (!state_->recording) state_->recording = std::make_unique<host::Recording>(state_->graph);
  state_->plan = plan::make_plan(state_->graph, state_->mapping, state_->planning);
}

std::string Flowgraph::verify() const {
  if (!state_->recording) throw std::logic_error("verify needs a run that keep_tokens came before");
  return host::verify(*state_->recording, state_->planning.memory);
}

void Flowgraph::reset() {
  state_->stepper.reset();
  state_->made_run = nullptr;
  state_->run.reset();
  state_->controls->rewind();
  if (state_->recording) state_->recording->erase();
  if (!state_->ports.empty()) state_->engine();
}

bool Flowgraph::finished() const { return state_->made_run != nullptr && state_->run->finished(); }
double Flowgraph::progress() const { return state_->made_run != nullptr ? state_->run->progress() : -1; }
std::string Flowgraph::trace() const {
  return state_->run && state_->options.trace ? host::trace_json(*state_->run) : "";
}
std::string Flowgraph::recording() const {
  return state_->options.record ? host::recording_json(state_->controls->recording()) : "";
}

const Graph& Flowgraph::model() const { return state_->graph; }
const Mapping& Flowgraph::mapping() const { return state_->mapping; }
const plan::Plan& Flowgraph::plan() const { return state_->plan; }
std::string Flowgraph::plan_text() const { return host::plan_text(state_->graph, state_->plan); }
std::string Flowgraph::plan_json() const { return host::plan_json(state_->graph, state_->plan); }

}  // namespace weir
