#include "graphs/mapping.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "graphs/graph_file.hpp"
#include "graphs/limits.hpp"
#include "graphs/load.hpp"
#include "graphs/text.hpp"
#include "graphs/units.hpp"
#include "graphs/values.hpp"

namespace weir {
namespace {

/// `name*` is the members of a family, and `*` alone is anything.
bool matches(std::string_view name, std::string_view pattern) {
  if (!pattern.ends_with('*')) return name == pattern;
  return pattern == "*" || member_index(name, pattern.substr(0, pattern.size() - 1));
}

class MappingReader {
 public:
  explicit MappingReader(const Graph& graph) : graph_(graph) {
    for (int node = 0; node < std::ssize(graph.nodes); ++node) nodes_.emplace(graph.nodes[node].name, node);
  }

  Mapping read(const std::shared_ptr<const SourceFile>& source) {
    const Yaml& root = evaluation_.yaml.parse(source);
    root.as_map("a mapping file", "place: {select: host.1}");
    root.allow_keys({"doc", "targets", "place", "queues", "latency"}, "a mapping file");
    if (const Yaml* targets = root.find("targets"))
      for (const Yaml::Entry& entry : targets->as_map("targets", "{host: {threads: 2}}")) read_target(entry);
    if (const Yaml* place = root.find("place")) read_place(*place);
    if (const Yaml* queues = root.find("queues")) read_queues(*queues);
    if (const Yaml* latency = root.find("latency")) {
      mapping_.latency = parse_duration(latency->as_text("latency"), latency->at);
      mapping_.latency_at = latency->at;
    }
    return std::move(mapping_);
  }

 private:
  int whole(const Yaml& value, const std::string& subject, int highest) {
    return static_cast<int>(ValueReader(evaluation_, subject, value.at).whole({&value, &no_parameters_}, 1, highest));
  }

  void read_target(const Yaml::Entry& entry) {
    const std::string& name = entry.key->text;
    check_name(name, entry.key->at, "a target");
    const std::string subject = "the target " + name;
    const bool host = name == "host";
    const auto& settings = entry.value->as_map(subject, host ? "{threads: 2}" : "{kind: cortex-m4}");
    if (host) entry.value->allow_keys({"kind", "threads", "memory"}, subject);
    else
      entry.value->allow_keys(
          {"kind", "threads", "memory", "ssh", "tcp", "rank", "serial", "baud", "flash", "board", "timeout"}, subject);

    targets_.emplace(name, mapping_.targets.size());
    MappedTarget& target = host ? mapping_.targets[0] : mapping_.targets.emplace_back(MappedTarget{name, ""});
    target.declared_at = entry.key->at;
    for (const auto& [key, value] : settings) {
      const std::string setting = name + "." + key->text;
      if (key->text == "kind") target.kind = read_kind(*value, host);
      else if (key->text == "threads") target.threads = whole(*value, setting, limits::threads);
      else if (key->text == "memory") target.memory = parse_size(value->as_text(setting), value->at);
      else read_way(key->text, *value, target);
    }
    if (target.kind.empty())
      throw GraphError(target.declared_at, subject + " needs a kind", advise_name("", target_kinds(), "kinds"));
    if (!runs_linux(target.kind) && (target.threads > 1 || !target.ssh.empty()))
      throw GraphError(target.declared_at,
                       fmt::format("{} is a {}, which has one thread and no ssh", subject, target.kind));
    check_way(target, *entry.value);
  }

  void read_way(const std::string& key, const Yaml& value, MappedTarget& target) {
    const std::string setting = target.name + "." + key;
    const std::string& text = value.as_text(setting);
    if (text.empty()) throw GraphError(value.at, setting + " is empty");
    if (key == "ssh") target.ssh = text;
    else if (key == "tcp") target.tcp = read_listening(text, value.at);
    else if (key == "rank") target.rank = whole(value, setting, INT32_MAX - 1);
    else if (key == "serial") target.serial = text;
    else if (key == "baud") target.baud = whole(value, setting, INT32_MAX);
    else if (key == "flash") target.flash = text;
    else if (key == "board") target.board = text;
    else target.timeout = parse_duration(text, value.at);
    if (target.ssh.starts_with('-'))
      throw GraphError(value.at, setting + " would be read as an option", "write user@host");
    if (target.timeout && (*target.timeout < 1 || *target.timeout > 86400))
      throw GraphError(value.at, setting + " must be from 1 s to a day");
  }

  /// `HOST:PORT`, a host alone, or a port alone, which is on loopback.
  static MappedTarget::Listening read_listening(const std::string& text, const Location& at) {
    const std::size_t colon = text.rfind(':');
    const bool port_alone = text.find_first_not_of("0123456789") == std::string::npos;
    const bool host_alone = !port_alone && (colon == std::string::npos || text.ends_with(']'));
    std::string host = port_alone ? "127.0.0.1" : text.substr(0, host_alone ? text.size() : colon);
    const std::optional<int> port = host_alone ? 0 : member_index(":" + text.substr(colon + 1), ":");
    const bool bracketed = host.starts_with('[') && host.ends_with(']');
    if (!port || *port > UINT16_MAX || host.empty() || (!bracketed && host.find(':') != std::string::npos))
      throw GraphError(at, fmt::format("{} is not an address to listen on", quote(text)),
                       "write the target's name or address, with a port if it must be a certain one: radio:5000");
    return {bracketed ? host.substr(1, host.size() - 2) : host, *port};
  }

  void check_way(const MappedTarget& target, const Yaml& settings) const {
    const auto refuse_if = [&](const char* key, bool wrong, const std::string& why, const char* help = "") {
      if (const Yaml* value = settings.find(key); value != nullptr && wrong)
        throw GraphError(value->at, fmt::format("the target {} has {}", target.name, why), help);
    };
    for (const auto& [key, other] : {std::pair{"ssh", "serial"}, {"ssh", "rank"}, {"tcp", "rank"}})
      refuse_if(key, settings.find(other) != nullptr, fmt::format("both {} and {}", key, other),
                "give one way to reach it");
    for (const char* key : {"tcp", "rank"})
      refuse_if(key, !runs_linux(target.kind), fmt::format("{}, which needs Linux", key));
    refuse_if("serial", !target.kind.starts_with("cortex"), "serial, which is for a Cortex-M", "reach Linux by ssh");
    for (const char* key : {"baud", "flash", "board"})
      refuse_if(key, target.serial.empty(), fmt::format("{} but no serial", key),
                "add the device, as in serial: /dev/ttyACM0");
    refuse_if("rank", std::ranges::count(mapping_.targets, target.rank, &MappedTarget::rank) > 1,
              "the rank of another");
  }

  static std::string read_kind(const Yaml& value, bool host) {
    const std::string& kind = value.as_text("kind");
    if (host && kind != "host")
      throw GraphError(value.at, "the target host is this machine", "give the other one another name");
    if (std::ranges::count(target_kinds(), kind) == 0)
      throw GraphError(value.at, fmt::format("there is no kind of target {}", quote(kind)),
                       advise_name(kind, target_kinds(), "kinds"));
    return kind;
  }

  /// The nodes that a pattern names, with all those inside the graphs that it names.
  std::vector<int> find_nodes(std::string_view pattern, const Location& at) const {
    const std::vector<std::string_view> wanted = split(pattern, "/");
    const auto star = pattern.find('*');
    const std::string prefix =
        star == std::string_view::npos ? std::string(pattern) + "/" : std::string(pattern.substr(0, star));
    std::vector<int> found;
    if (const auto exact = nodes_.find(pattern); exact != nodes_.end()) found.push_back(exact->second);
    for (auto node = nodes_.lower_bound(prefix); node != nodes_.end() && node->first.starts_with(prefix); ++node) {
      const std::vector<std::string_view> parts = split(node->first, "/");
      if (parts.size() >= wanted.size() &&
          std::equal(parts.begin(), parts.begin() + std::ssize(wanted), wanted.begin(), matches))
        found.push_back(node->second);
    }
    if (!found.empty()) return found;
    std::vector<std::string> names;
    for (const GraphNode& node : graph_.nodes) {
      const std::string_view outer = split(node.name, "/")[0];
      if (outer.ends_with('0')) names.push_back(std::string(outer.substr(0, outer.size() - 1)) + "*");
      if (names.empty() || outer != node.name) names.emplace_back(outer);
      if (names.back() != node.name) names.push_back(node.name);
    }
    throw GraphError(at, fmt::format("the graph has no box {}", quote(pattern)), advise_name(pattern, names, "boxes"));
  }

  Placement read_where(const Yaml::Entry& entry) const {
    const Location& at = entry.value->at;
    const std::string& text = entry.value->as_text("the place of " + entry.key->text);
    const std::string name(split(text, ".")[0]);
    const auto found = targets_.find(name);
    if (found == targets_.end()) {
      std::vector<std::string> names;
      names.reserve(targets_.size());
      for (const MappedTarget& target : mapping_.targets) names.push_back(target.name);
      throw GraphError(at, fmt::format("{} is placed on {}, which is not in targets", entry.key->text, quote(name)),
                       advise_name(name, names, "targets"));
    }
    Placement placement{.target = found->second, .declared_at = entry.key->at};
    if (name == text) return placement;
    const MappedTarget& target = mapping_.targets[placement.target];
    const int unstated = runs_linux(target.kind) ? limits::threads : 1;
    const int threads = target.threads > 0 ? target.threads : unstated;
    placement.thread = member_index(text, name + ".").value_or(threads);
    if (placement.thread >= threads)
      throw GraphError(at,
                       fmt::format("{} is placed on {}, and {} has no such thread", entry.key->text, quote(text), name),
                       fmt::format("its threads are {0}.0 to {0}.{1}", name, threads - 1));
    return placement;
  }

  /// Where entries overlap, the one that names the box more closely wins, and then the later one.
  void read_place(const Yaml& place) {
    std::map<int, std::pair<int, Placement>> best;
    for (const Yaml::Entry& entry : place.as_map("place", "{select: host.1}")) {
      const std::string& pattern = entry.key->text;
      const std::vector<int> nodes = find_nodes(pattern, entry.key->at);
      Placement placement = read_where(entry);
      int closeness = 0;
      for (const std::string_view part : split(pattern, "/"))
        closeness += part == "*" ? 1 : part.ends_with('*') ? 2 : 3;
      for (const int node : nodes) {
        placement.node = node;
        if (auto& kept = best[node]; kept.first <= closeness) kept = {closeness, placement};
      }
    }
    for (const auto& [node, kept] : best) mapping_.place.push_back(kept.second);
  }

  void read_queues(const Yaml& queues) {
    std::map<std::pair<int, int>, int64> capacities;
    for (const auto& [key, value] : queues.as_map("queues", "{join.in0: 4096}")) {
      const std::string_view name = key->text;
      const auto dot = name.find('.');
      const int64 tokens = whole(*value, "the queue " + key->text, INT32_MAX);
      for (const int node : find_nodes(name.substr(0, dot), key->at)) {
        std::vector<std::string> inputs;
        bool found = false;
        for (const GraphPort& input : graph_.nodes[node].inputs) {
          if (dot == std::string_view::npos ? inputs.empty() : matches(input.name, name.substr(dot + 1))) {
            capacities[{node, inputs.size()}] = tokens;
            found = true;
          }
          inputs.push_back(input.name);
        }
        if (!found)
          throw GraphError(
              key->at, fmt::format("{} is not an input of {}", quote(name), graph_.nodes[node].name),
              "a queue is named by the input that reads it; " + advise_name(name.substr(dot + 1), inputs, "inputs"));
      }
    }
    for (const auto& [input, tokens] : capacities) mapping_.queues.push_back({{input.first, input.second}, tokens});
  }

  const Graph& graph_;
  std::map<std::string_view, int> nodes_;
  std::map<std::string, int> targets_ = {{"host", 0}};
  Evaluation evaluation_;
  Scope no_parameters_;
  Mapping mapping_;
};

}  // namespace

std::vector<std::string> target_kinds() {
  return {"host", "linux-x86_64", "linux-arm64", "linux-armhf", "cortex-m4", "cortex-m7", "cortex-m55", "hexagon"};
}

bool runs_linux(std::string_view kind) { return kind == "host" || kind.starts_with("linux-"); }

Mapping load_mapping(const std::string& path, const Graph& graph) {
  Mapping mapping = MappingReader(graph).read(read_source(path));
  FileGuard(graph.files).reads(path, "the mapping");
  return mapping;
}

Mapping load_mapping_text(const std::string& text, const std::string& name, const Graph& graph) {
  return MappingReader(graph).read(make_source(name, text));
}

}  // namespace weir
