// Runs a graph inside a C++ program.
#pragma once

#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>
#include <weir/box.hpp>
#include <weir/literal.hpp>
#include <weir/ports.hpp>
#include <weir/summary.hpp>

#include "graphs/diagnostic.hpp"  // IWYU pragma: export

/// Tells the library where Weir was when the program was compiled, which is where its shipped graphs and sources are.
extern "C" [[gnu::weak]] const char weir_graph_header[] = __FILE__;  // NOLINT(misc-definitions-in-headers)

namespace weir {

struct Graph;
class TaskGraph;
struct Mapping;
namespace host {
class Watcher;
}
namespace plan {
struct Plan;
}

/// What the boxes on `Options::target` are part of.
enum class Form : byte {
  with_host,  ///< A run, whose files and devices stay on the host.
  program,    ///< A self-contained program.
  library,    ///< Existing firmware, which feeds and drains the graph's ports.
};

struct Options {
  /// What `name=value` sets on the command line: parameters, and files for ports.
  std::vector<std::pair<std::string, std::string>> arguments;
  /// The program's own boxes, as `&weir::kind_of<mine_box>`.
  std::vector<const BoxKind*> boxes;
  /// The streams of top-level inputs whose type the graph does not state.
  std::map<std::string, Stream> inputs;

  int threads = 0;                ///< The most; 0 is the mapping's, else 1 for a graph with ports, else the processors.
  int granularity = 0;            ///< The most firings a call; 0 is no limit.
  std::optional<double> latency;  ///< Seconds from a live source to its sinks.
  int64 memory = int64{1} << 30;  ///< Bytes, for all queues together.
  std::string mapping;            ///< The path of a mapping file,
  std::string mapping_text;       ///< or the text of one.
  std::string profile;            ///< The path of a file from `Summary::profile`.
  std::string target;             ///< A kind of target, for the boxes that the mapping leaves out.
  bool flash = false;             ///< Runs the mapping's `flash:` commands before it starts.
  Form form = Form::with_host;
  bool compile = false;  ///< Compiles the host's chains and cycles of `Each` boxes into fused loops.
  /// Lets loading fork, to find which boxes from `use:` are heavy enough to spread over threads, as `weir run` does.
  bool time_boxes = false;

  /// The live parameters that `set` may change, as `box.parameter` or `*` for all.
  std::vector<std::string> live = {"*"};
  /// Changes as `--set` takes them: `tune.frequency=1e5@48000`.
  std::vector<std::string> changes;
  bool record = false;  ///< Keeps what timing decides, for `Flowgraph::recording`. A step may then allocate.
  std::string replay;   ///< The path of a recording to repeat.

  /// Streams to copy to files or plots, as `--probe` takes them: `demod.out=spectrum:demod.svg`.
  std::vector<std::string> probes;

  bool measure = false;  ///< Fills in the summary's times and queues.
  bool trace = false;
  bool pin = false;  ///< Keeps each worker on one processor.
  int priority = 0;  ///< Above 0, the workers' real-time priority.
  /// Takes what boxes remark on, such as clipping. Called on any worker, one at a time.
  std::function<void(const std::string&)> on_note;
  /// Is told of each step in building, flashing and starting the parts on other targets.
  std::function<void(const std::string&)> on_progress;
  TaskGraph* task_graph = nullptr;  ///< Is told of each task that a box submits.
};

/// The run failed; `what()` says why.
class RunError : public std::runtime_error {
 public:
  explicit RunError(Summary result) : std::runtime_error(result.failure), summary(std::move(result)) {}
  Summary summary;
};

struct LiveParameter {
  std::string name;  ///< `box.parameter`
  Element type = Element::any;
  bool is_table = false;
  std::vector<double> values;  ///< The number, or a table's entries; two for each if complex. Empty for text.
  double sample_rate = 0;      ///< Of the box's first port; 0 if unknown.
};

/// A graph, checked and planned. Each constructor throws GraphError.
class Flowgraph {
 public:
  /// From a file, or the name of a shipped graph.
  static Flowgraph load(const std::string& path_or_name, Options options = {});
  /// From YAML. `name` stands for its file in errors.
  static Flowgraph parse(const std::string& text, Options options = {}, const std::string& name = "graph");

  Flowgraph(Flowgraph&& other) noexcept;
  Flowgraph& operator=(Flowgraph&& other) noexcept;
  ~Flowgraph();

  /// A top-level port. Throws GraphError if there is none, or if it carries something else than T.
  template <class T> InputPort<T> input(const std::string& name) {
    return InputPort<T>(input(name, token_type_of<T>()));
  }
  template <class T> OutputPort<T> output(const std::string& name) {
    return OutputPort<T>(output(name, token_type_of<T>()));
  }
  RawPort input(const std::string& name, const TokenType& item = {});
  RawPort output(const std::string& name, const TokenType& item = {});

  // Any thread may call these four, before or during the run. They throw GraphError, and then change nothing.
  /// The parameters that may be set, with their present values.
  std::vector<LiveParameter> parameters() const;
  /// Sets `box.parameter`, or a family's as in `band*.by`, before the box's next firing.
  void set(const std::string& parameter, const Literal& value);
  /// Sets it just before the box's firing number `position`. The summary says if the box was already past that.
  void set(const std::string& parameter, const Literal& value, int64 position);
  /// For a thread that must not lock or allocate.
  Knob knob(const std::string& parameter);

  /// Builds and starts the parts on other targets, which `prepare` or `start` would otherwise do.
  void connect();
  /// Allocates the queues and resets the boxes, which the first `step` would otherwise do. Throws RunError.
  void prepare();
  /// Does some work on this thread, with no lock or allocation. False if there is none to do for now.
  bool step();
  /// Pushes `items`, steps until there is nothing to do, and pulls into `results`, which may be the same memory.
  template <class In, class Out>
  [[nodiscard]] Passed process(InputPort<In>& in, std::type_identity_t<std::span<const In>> items, OutputPort<Out>& out,
                               std::type_identity_t<std::span<Out>> results) {
    const Passed tokens = process(in.raw_, items.data(), in.tokens_in(items.size()), out.raw_, results.data(),
                                  out.tokens_in(results.size()));
    return {in.items_in(static_cast<int>(tokens.taken)), out.items_in(static_cast<int>(tokens.given))};
  }
  /// Starts the workers. `on_end` is called on one of them when the run is over.
  void start(const std::function<void()>& on_end = {});
  /// Stops the sources, so that the graph drains. Any thread may call it.
  void stop();
  /// While workers run, sleeps until a port has new tokens or room, or the run is over. For one thread at a time.
  void wait_for_ports();
  /// Waits for the end; if no workers were started, this thread does what is left. Throws RunError.
  Summary wait();
  Summary run();
  /// Ends the run, and makes the graph ready to run again from the start, with its first parameters.
  void reset();

  /// Before a run: makes it keep the first tokens of every stream, for `verify`.
  void keep_tokens();
  /// After it: tries each box on those tokens under other schedules, and says what it checked. Throws RunError with
  /// the first box and token that differ.
  std::string verify() const;

  /// Before a run: lets the watcher, which must outlast the run, look in between the steps of every thread.
  void watch(host::Watcher& watcher);

  bool finished() const;
  /// From 0 to 1; negative where no source knows its length.
  double progress() const;
  /// Chrome trace JSON, after `wait`, if the options asked for a trace.
  std::string trace() const;
  /// The text of a file for `Options::replay`, after `wait`, if the options asked to record.
  std::string recording() const;

  const Graph& model() const;
  const Mapping& mapping() const;
  const plan::Plan& plan() const;
  std::string plan_text() const;
  std::string plan_json() const;

 private:
  struct State;
  explicit Flowgraph(std::unique_ptr<State> state);
  Passed process(RawPort& in, const void* tokens, int count, RawPort& out, void* results, int most);

  std::unique_ptr<State> state_;
};

}  // namespace weir
