#include "scheduler/plan/split.hpp"

#include <algorithm>
#include <map>

namespace weir::plan {
namespace {

using Kind = Actor::Kind;

/// Enough that neither thread waits for the other between batches.
constexpr int batches_in_channel = 8;
/// A fast network stays busy with this many channels' worth of tokens on their way.
constexpr int channels_on_network = 16;

Outlet plain_copy(const Outlet& outlet) {
  return {.name = outlet.name, .token_bytes = outlet.token_bytes, .traffic = outlet.traffic};
}

Actor bridge_end(Kind kind, int bridge, const Actor& beside, int batch) {
  return {.name = beside.name,
          .kind = kind,
          .bridge = bridge,
          .batch = batch,
          .granularity = batch,
          .target = beside.target,
          .thread = beside.thread};
}

Inlet bridge_inlet(const Inlet& served, PortRef from) {
  return {.name = served.name, .origin = served.origin, .from = from, .finite = false};
}

/// A run's actors between two that the farm plays.
Network replica_of(const Network& network, const Run& run) {
  const Actor& first = network.actors[run.actors.first];
  const Actor& last = network.actors[run.actors.last - 1];
  const int64 periods = run.job + run.warm_up + 2;
  Network replica;
  if (!first.inputs.empty()) {
    replica.actors.push_back(bridge_end(Kind::outside, none, first, static_cast<int>(periods * run.period_in)));
    replica.actors[0].outputs = {plain_copy(network.outlet(first.inputs[0].from))};
  }
  for (const int a : run.actors) {
    Actor actor = network.actors[a];
    actor.steered |= actor.inputs.empty();
    for (Inlet& inlet : actor.inputs) {
      inlet.from = {replica.size() - 1, 0};
      inlet.backlog = int64{inlet.options.rate} + inlet.options.lookahead - 1;
      inlet.delay = 0;
    }
    replica.actors.push_back(std::move(actor));
  }
  Actor end = bridge_end(Kind::outside, none, last, 1);
  end.inputs = {bridge_inlet(network.inlet(last.outputs[0].readers[0]), {replica.size() - 1, 0})};
  end.inputs[0].backlog = periods * run.period_out;
  replica.actors.push_back(std::move(end));
  replica.link();
  return replica;
}

/// Collects in place of the run's last actor, and scatters to it from a new one, which is returned.
int replace_with_farm(Network& network, const Run& run, int farm, const Allowance& allowance) {
  const Actor first = network.actors[run.actors.first];
  Actor& last = network.actors[run.actors.last - 1];
  Actor collect = bridge_end(Kind::collect, farm, last, firings_in(allowance.batch_bytes, last.outputs[0].token_bytes));
  collect.outputs = {plain_copy(last.outputs[0])};
  collect.outputs[0].readers = last.outputs[0].readers;
  if (first.inputs.empty() && first.conduct.firings != endless)
    collect.conduct.expected_firings =
        static_cast<int64>(std::min(static_cast<double>(first.conduct.firings) / static_cast<double>(run.period_in) *
                                        static_cast<double>(run.period_out),
                                    1e18));
  last = std::move(collect);
  if (first.inputs.empty()) return none;

  Actor scatter = bridge_end(Kind::scatter, farm, first, static_cast<int>(run.job * run.period_in));
  scatter.inputs = {bridge_inlet(first.inputs[0], first.inputs[0].from)};
  scatter.inputs[0].options.history = static_cast<int>((run.warm_up + 1) * run.period_in);
  scatter.inputs[0].delay = first.inputs[0].delay;
  scatter.inputs[0].backlog = network.initial_tokens(first.inputs[0]);
  network.actors.push_back(std::move(scatter));
  return network.size() - 1;
}

Network with_farms(Network network, const std::vector<Run>& runs, const Allowance& allowance, Plan& plan) {
  for (const Run& run : runs)
    plan.farms.push_back({run, 3 * plan.threads, {.name = "each replica", .network = replica_of(network, run)}});
  std::vector<int> kept;
  int farm = 0;
  for (int a = 0, count = network.size(); a < count; ++a) {
    if (farm < std::ssize(runs) && a == runs[farm].actors.first) {
      if (const int scatter = replace_with_farm(network, runs[farm], farm, allowance); scatter != none)
        kept.push_back(scatter);
      a = runs[farm++].actors.last - 1;
    }
    kept.push_back(a);
  }
  return select(network, kept);
}

class Splitter {
 public:
  Splitter(Network network, const std::vector<Allowance>& allowances, Plan& plan)
      : network_(std::move(network)),
        allowances_(allowances),
        plan_(plan),
        before_(network_.size()),
        after_(network_.size()) {}

  void run() {
    const int count = network_.size();
    for (int a = 0; a < count; ++a) {
      if (network_.actors[a].is_port()) open_port(a);
      for (int port = 0; port < std::ssize(network_.actors[a].outputs); ++port) cross({a, port});
    }
    std::vector<std::vector<int>> members(plan_.parts.size());
    for (int a = 0; a < count; ++a) {
      auto& list = members[part_of(a)];
      list.insert(list.end(), before_[a].begin(), before_[a].end());
      list.push_back(a);
      list.insert(list.end(), after_[a].begin(), after_[a].end());
    }
    int vertices = 0;
    for (std::size_t p = 0; p < members.size(); ++p) {
      plan_.parts[p].network = select(network_, members[p]);
      plan_.parts[p].first_vertex = vertices;
      vertices += static_cast<int>(members[p].size());
    }
  }

 private:
  int part_of(int a) const {
    const Actor& actor = network_.actors[a];
    return actor.target == 0 ? actor.thread : plan_.threads + actor.target - 1;
  }
  int batch_for(int a, int token_bytes) const {
    return firings_in(allowances_[network_.actors[a].target].batch_bytes, token_bytes);
  }

  int add_channel(const std::string& name, int from, int to, int token_bytes) {
    int capacity = INT32_MAX;
    for (const int a : {from, to}) {
      if (a == none) continue;
      const Allowance& allowance = allowances_[network_.actors[a].target];
      const int roomy = std::max(firings_in(int64{allowance.batch_bytes} * batches_in_channel, token_bytes), 2);
      capacity = std::min(capacity, allowance.lavish ? roomy : 2 * batch_for(a, token_bytes));
    }
    plan_.channels.push_back(
        {name, from == none ? none : part_of(from), to == none ? none : part_of(to), token_bytes, capacity});
    return static_cast<int>(plan_.channels.size()) - 1;
  }

  void open_port(int a) {
    Actor& actor = network_.actors[a];
    actor.bridge = actor.kind == Kind::receive
                       ? add_channel(actor.name, none, a, actor.outputs[0].token_bytes)
                       : add_channel(actor.name, a, none, network_.outlet(actor.inputs[0].from).token_bytes);
    int& capacity = plan_.channels[actor.bridge].capacity;
    capacity = std::max(capacity, static_cast<int>(actor.ring));
  }

  /// One channel to each other part that reads this output.
  void cross(PortRef from) {
    const Outlet outlet = network_.outlet(from);
    std::map<int, int> receivers;
    for (const PortRef reader : outlet.readers) {
      if (part_of(reader.node) == part_of(from.node)) continue;
      const auto [found, is_new] = receivers.try_emplace(part_of(reader.node), network_.size());
      if (is_new) {
        const int channel = add_channel(network_.inlet(reader).name, from.node, reader.node, outlet.token_bytes);
        Actor receive = bridge_end(Kind::receive, channel, network_.actors[reader.node],
                                   batch_for(reader.node, outlet.token_bytes));
        receive.outputs = {plain_copy(outlet)};
        Actor send =
            bridge_end(Kind::send, channel, network_.actors[from.node], batch_for(from.node, outlet.token_bytes));
        send.inputs = {bridge_inlet(network_.inlet(reader), from)};
        send.inputs[0].backlog = outlet.options.initial;
        receive.cycle = send.cycle = crosses_in_cycle(from.node, reader.node) ? network_.actors[from.node].cycle : none;
        before_[edge_of_cycle(reader.node, -1)].push_back(network_.size());
        network_.actors.push_back(std::move(receive));
        after_[edge_of_cycle(from.node, 1)].push_back(network_.size());
        network_.actors.push_back(std::move(send));
      }
      network_.actors[reader.node].inputs[reader.port].from = {found->second, 0};
    }
  }

  bool crosses_in_cycle(int a, int b) const { return network_.actors[a].cycle == network_.actors[b].cycle; }

  /// Bridges go outside a cycle, so that its actors stay consecutive and can be looped.
  int edge_of_cycle(int a, int step) const {
    const auto joins = [&](int b) {
      return b >= 0 && b < std::ssize(before_) && crosses_in_cycle(a, b) && part_of(b) == part_of(a);
    };
    while (network_.actors[a].cycle != none && joins(a + step)) a += step;
    return a;
  }

  Network network_;
  const std::vector<Allowance>& allowances_;
  Plan& plan_;
  std::vector<std::vector<int>> before_;
  std::vector<std::vector<int>> after_;
};

run::Vertex::Role role_of(const Actor& actor) {
  using Role = run::Vertex::Role;
  if (!actor.outputs.empty() || actor.origin == none) return Role::box;
  if (!actor.conduct.only_discards) return Role::sink;
  return actor.discards_endless ? Role::endless_discard : Role::finite_discard;
}

void deepen_network_channels(const std::vector<Allowance>& allowances, Plan& plan) {
  const auto allowance = [&](int part) { return allowances[plan.parts[part].target]; };
  std::map<int, std::vector<ChannelPlan*>> links;
  for (ChannelPlan& channel : plan.channels) {
    if (channel.from == none || channel.to == none || !allowance(channel.from).lavish || !allowance(channel.to).lavish)
      continue;
    const int far = allowance(channel.to).is_on_network ? channel.to : channel.from;
    if (allowance(far).is_on_network && channel.capacity > 2) links[far].push_back(&channel);
  }
  for (const auto& [part, channels] : links)
    for (ChannelPlan* channel : channels)
      channel->capacity *= std::max(channels_on_network / static_cast<int>(channels.size()), 1);
}

void draw_topology(Plan& plan) {
  std::map<std::pair<Kind, int>, int> ends;
  for (const PartPlan& part : plan.parts)
    for (const int a : part.network.all())
      ends[{part.network.actors[a].kind, part.network.actors[a].bridge}] = part.first_vertex + a;
  const std::map<Kind, Kind> opposite{{Kind::send, Kind::receive},
                                      {Kind::receive, Kind::send},
                                      {Kind::scatter, Kind::collect},
                                      {Kind::collect, Kind::scatter}};
  const auto edge_count = [&] { return static_cast<int>(plan.edges.size()); };

  for (const PartPlan& part : plan.parts)
    for (const Actor& actor : part.network.actors) {
      run::Vertex vertex{.role = role_of(actor)};
      if (actor.kind != Kind::box)
        if (const auto peer = ends.find({opposite.at(actor.kind), actor.bridge}); peer != ends.end())
          vertex.peer = peer->second;
      if (actor.kind == Kind::send) vertex.bridge_capacity = plan.channels[actor.bridge].capacity;
      if (actor.kind == Kind::scatter) vertex.bridge_capacity = plan.farms[actor.bridge].replicas;

      vertex.feeds.first = edge_count();
      for (const Inlet& inlet : actor.inputs) plan.edges.push_back(part.first_vertex + inlet.from.node);
      if (vertex.peer != none && actor.inputs.empty()) plan.edges.push_back(vertex.peer);
      vertex.feeds.last = vertex.readers.first = edge_count();
      for (const Outlet& outlet : actor.outputs)
        for (const PortRef reader : outlet.readers) plan.edges.push_back(part.first_vertex + reader.node);
      if (vertex.peer != none && actor.outputs.empty()) plan.edges.push_back(vertex.peer);
      vertex.readers.last = edge_count();
      plan.vertices.push_back(vertex);
    }
}

}  // namespace

void split(Network network, const std::vector<Run>& runs, const std::vector<Allowance>& allowances, Plan& plan) {
  if (!runs.empty()) network = with_farms(std::move(network), runs, allowances[0], plan);
  Splitter(std::move(network), allowances, plan).run();
  deepen_network_channels(allowances, plan);
  draw_topology(plan);
}

}  // namespace weir::plan
