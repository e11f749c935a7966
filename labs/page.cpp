#include "labs/page.hpp"

#include <fmt/format.h>

#include "labs/isolation.hpp"
#include "labs/session.hpp"
#include "targets/host/json_files.hpp"
#include "targets/views/http_server.hpp"
#include "targets/views/page.hpp"

namespace weir::labs {
namespace {

using host::json_string;
using views::Reply;
using views::Request;

template <class Items, class Write> std::string list_of(const Items& items, Write write) {
  std::vector<std::string> each;
  each.reserve(items.size());
  for (const auto& item : items) each.push_back(write(item));
  return fmt::format("[{}]", fmt::join(each, ","));
}

/// Of queues, or of a step's moves.
template <class Ports> std::string tokens_json(const Ports& ports) {
  return list_of(ports, [](const auto& each) {
    return fmt::format(R"({{"port":{},"tokens":{}}})", json_string(each.port),
                       list_of(each.tokens, [](double token) { return json_string(spell({token})); }));
  });
}

std::string step_json(const Step& step) {
  constexpr const char* kinds[] = {"arrival", "fired", "waiting", "notice", "failed"};
  return fmt::format(R"({{"kind":"{}","text":{},"produced":{},"depths":{}}})", kinds[static_cast<int>(step.kind)],
                     json_string(step.text), tokens_json(step.produced),
                     list_of(step.queues, [](const Queue& queue) { return std::to_string(queue.depth()); }));
}

class LabPage {
 public:
  LabPage(const Flowgraph& graph, int granularity) : graph_(graph), first_granularity_(granularity) { restart(); }

  Reply page() const {
    const std::string buttons = list_of(session_->buttons(), [](const Button& button) {
      return fmt::format(R"({{"key":{},"port":{},"gives":{}}})", json_string({button.key}), json_string(button.port),
                         json_string(button.gives));
    });
    return views::page_reply(views::make_page("lab", host::outline_of(graph_.model(), graph_.plan()), buttons));
  }

  Reply act(const Request& request) {
    const auto button = request.index("button", session_->buttons().size());
    const auto granularity = request.index("to", Session::greatest_granularity + 1);
    if (request.action == "POST /press" && button) keep(session_->press(session_->buttons()[*button].key));
    else if (request.action == "POST /granularity" && granularity) keep(session_->set_granularity(*granularity));
    else if (request.action == "POST /end") keep(session_->end_input());
    else if (request.action == "POST /restart") restart();
    else if (request.action != "GET /state") return views::refusal(404, "There is no such thing here.\n");
    return {fmt::format(R"({{"granularity":{},"over":{},"queues":{},"steps":[{}]}})", session_->granularity(),
                        session_->over(), tokens_json(session_->queues()), fmt::join(steps_, ","))};
  }

 private:
  void keep(const std::vector<Step>& steps) {
    for (const Step& step : steps) steps_.push_back(step_json(step));
  }

  void restart() {
    steps_.clear();
    session_.emplace(graph_.model(), first_granularity_);
    for (const char key : session_->script()) keep(session_->press(key));
  }

  const Flowgraph& graph_;
  int first_granularity_;
  std::optional<Session> session_;
  std::vector<std::string> steps_;
};

}  // namespace

int serve(const Flowgraph& graph, int granularity, int port, const std::function<void(const std::string&)>& announce) {
  views::HttpServer server(port);
  const Outcome outcome = run_isolated([&](Watch& watch) {
    watch.begin("in Reset");
    LabPage lab(graph, granularity);
    watch.end();
    announce(server.url());
    server.run([&](const Request& request) {
      if (request.action == "GET /") return lab.page();
      watch.begin("after the last button");
      const std::shared_ptr<Watch> ends(&watch, std::mem_fn(&Watch::end));
      return lab.act(request);
    });
    return 0;
  });
  if (!outcome.accident.empty()) throw std::runtime_error(outcome.where + ": " + outcome.accident);
  return outcome.status;
}

}  // namespace weir::labs
