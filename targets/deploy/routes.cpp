#include "targets/deploy/routes.hpp"

#include <fmt/core.h>

#include <sstream>

#include "graphs/text.hpp"
#include "primitives/io/system/sockets.hpp"
#include "targets/build/image.hpp"
#include "targets/build/kinds.hpp"
#include "targets/codegen/part_source.hpp"
#include "targets/deploy/ports.hpp"
#include "targets/deploy/ranks.hpp"
#include "targets/deploy/shell.hpp"
#include "targets/deploy/stream.hpp"
#include "targets/host/resources.hpp"
#include "targets/links/listener.hpp"
#include "targets/toolchain/process.hpp"

namespace weir::deploy {
namespace {

namespace fs = std::filesystem;
using links::Route;

/// Leaves time to stop the rest within five seconds of a cut.
constexpr int default_timeout_ms = 3500;
constexpr int default_baud = 115200;

int baud_of(const MappedTarget& target) { return target.baud > 0 ? target.baud : default_baud; }

const char* main_source(const MappedTarget& target) {
  if (runs_linux(target.kind)) return "targets/links/linux_main.cpp";
  return target.serial.empty() ? "targets/links/board_main.cpp" : "targets/links/serial_main.cpp";
}

/// A board that Weir ships is named without a folder.
fs::path board_folder(const MappedTarget& target) {
  if (target.board.empty()) return {};
  const fs::path own = fs::path(target.declared_at.file->path).parent_path() / target.board;
  const fs::path shipped = host::resource_folder() / "targets/cortex_m" / target.board;
  return !fs::exists(own) && fs::exists(shipped) ? shipped : own;
}

/// Starts the part as a process here, or through ssh.
std::unique_ptr<Stream> launch(const MappedTarget& target, Words command, const fs::path& image, const links::Log& log,
                               const Words& environment = {}) {
  if (!environment.empty()) command.insert(command.begin(), environment.begin(), environment.end());
  if (target.ssh.empty()) return std::make_unique<Stream>(std::make_unique<Child>(command, log), true);
  auto stream = std::make_unique<Stream>(std::make_unique<Child>(over_ssh(target, command), log, true), false);
  stream->send(parcel(image), login_ms);
  return stream;
}

std::unique_ptr<Stream> launch_listener(const MappedTarget& target, const Words& command, const fs::path& image,
                                        const links::Log& log) {
  const std::string address = numeric_address(target.tcp->host);
  auto stream = launch(target, command, image, log,
                       {"env", fmt::format("{}={} {}", links::listen_variable, address, target.tcp->port)});
  std::string word, port, key;
  while (word != links::listening_word) std::istringstream(stream->read_line(login_ms)) >> word >> port >> key;
  stream->move_to(io::connect_tcp({"tcp", address + ":" + port}));
  stream->send(key, login_ms);
  return stream;
}

void route_to_process(const MappedTarget& target, const fs::path& image, Route& route) {
  const bool is_here = target.ssh.empty();
  const Words command = is_here ? build::emulator_command(target.kind, image) : receive_and_run();
  if (is_here) {
    route.link = "pipe to " + fs::path(command[0]).filename().string();
    route.patience_ms = route.timeout_ms;
    route.pace.timeout_ms = 0;  // It cannot outlive this process, and may be left waiting while that is suspended.
  } else {
    over_ssh(target, command);
    route.link = "ssh " + target.ssh;
  }
  if (target.tcp)
    route.link =
        fmt::format("tcp {}{}", target.tcp->host, target.tcp->port == 0 ? "" : fmt::format(":{}", target.tcp->port));
  route.connect = [=](const links::Log& log) {
    return target.tcp ? launch_listener(target, command, image, log) : launch(target, command, image, log);
  };
}

void route_to_serial(const MappedTarget& target, Route& route) {
  route.link = "serial " + target.serial;
  route.pace = {
      .most_payload = 256, .window = links::uart_buffer_bytes, .quiet_ms = 20, .timeout_ms = route.timeout_ms};
  // A board may first have to find that an earlier run has gone.
  route.patience_ms = route.timeout_ms + 1000;
  route.advice = "\n  help: weir deploy flashes it, by the mapping's flash:; check the cable, and baud:";
  route.timed_calls = max(baud_of(target) / 4000, 1);
  route.connect = [=](const links::Log&) {
    return std::make_unique<Stream>(open_serial(target.serial, baud_of(target)));
  };
}

void flash(const MappedTarget& target, const fs::path& image) {
  const toolchain::Finished done = toolchain::run_program({"env", "image=" + image.string(), "sh", "-c", target.flash});
  if (done.status != 0)
    throw std::runtime_error(
        fmt::format("{}: the flash command ended with status {}:\n{}", target.name, done.status, trim(done.output)));
}

}  // namespace

std::vector<Route> prepare_routes(const Graph& graph, const Mapping& mapping, const plan::Plan& plan,
                                  const Options& options) {
  const auto tell = [&](const std::string& text) {
    if (options.on_progress) options.on_progress(text);
  };
  std::vector<Route> routes;
  std::vector<fs::path> images;
  const std::shared_ptr<Ranks> ranks = Ranks::of(mapping);
  for (int p = plan.threads; p < std::ssize(plan.parts); ++p) {
    if (plan.parts[p].nodes.empty()) continue;
    const MappedTarget& target = mapping.targets[plan.parts[p].target];
    if (std::ssize(codegen::channels_of(plan.parts[p])) > links::most_edges)
      throw GraphError(target.declared_at,
                       fmt::format("more than {} streams cross the link to {}", links::most_edges, target.name));
    tell(fmt::format("{}: building for {}", target.name, target.kind));
    const build::Image image =
        build::build_image(graph, plan,
                           {.kind = target.kind,
                            .part = p,
                            .main = main_source(target),
                            .wire = target.serial.empty() ? build::Wire::semihosting : build::Wire::uart,
                            .baud = baud_of(target),
                            .board = board_folder(target)});
    const int timeout_ms = target.timeout ? static_cast<int>(*target.timeout * 1000) : default_timeout_ms;
    Route& route = routes.emplace_back(Route{.part = p,
                                             .fingerprint = image.fingerprint,
                                             .pace = {.timeout_ms = timeout_ms},
                                             .timeout_ms = timeout_ms,
                                             .patience_ms = login_ms,
                                             .timed_calls = 2000,
                                             .queues_grow = runs_linux(target.kind) && target.memory == 0});
    images.push_back(image.file);
    if (!target.serial.empty()) route_to_serial(target, route);
    else if (target.rank > 0) ranks->route_to(target.rank, image.file, route);
    else route_to_process(target, image.file, route);
  }
  for (std::size_t r = 0; r < routes.size(); ++r) {
    const MappedTarget& target = mapping.targets[plan.parts[routes[r].part].target];
    if (options.flash && !target.flash.empty()) {
      tell(target.name + ": flashing");
      flash(target, images[r]);
    }
    tell(fmt::format("{}: starting over {}", target.name, routes[r].link));
  }
  return routes;
}

}  // namespace weir::deploy
