// Stands in the run for a part that is another program, and drives its link on a thread of its own.
#pragma once

#include <deque>
#include <latch>
#include <thread>

#include "primitives/io/system/file.hpp"
#include "targets/host/meter.hpp"
#include "targets/host/supervisor.hpp"
#include "targets/links/ledger.hpp"
#include "targets/links/route.hpp"

namespace weir::host {

class RemotePart final : links::Hearer {
 public:
  /// `channels` are all of the plan's. With `measures`, it keeps a meter.
  RemotePart(const plan::Plan& plan, links::Route route, std::deque<run::Channel>& channels, Supervisor& supervisor,
             bool measures, bool traces);
  ~RemotePart() { join(); }

  /// Starts the part, and waits until its boxes have been reset or the run has failed.
  void connect();
  void join();

  // What a finished run leaves to be read.
  const plan::PartPlan& plan() const { return plan_; }
  const links::Ledger& ledger() const { return ledger_; }
  const std::vector<BoundPart::Sample>& samples() const { return samples_; }
  const Meter* meter() const { return meter_.get(); }

 private:
  struct Bell : Doorbell {
    io::File event;
  };
  struct Order {
    links::Frame kind;
    int node = 0;
  };

  void attend();
  void converse(links::Connection& connection);
  void give_orders();
  bool heed_stop();
  void sleep(links::Connection& connection);
  bool hear(links::Frame kind, links::Bytes payload) override;
  void greet(const links::Offer& offer);
  void act_on_ledger();
  std::string describe(links::Trouble trouble, links::Connection* connection) const;
  void fail(const std::string& text);
  void become_ready();

  const plan::PartPlan& plan_;
  links::Route route_;
  Supervisor& supervisor_;
  std::vector<links::Edge> edges_;
  std::optional<links::Endpoint> endpoint_;
  links::Ledger ledger_;
  std::vector<BoundPart::Sample> samples_;
  std::unique_ptr<Meter> meter_;
  Bell bell_;
  std::deque<Order> orders_;
  int nodes_ordered_ = 0;
  int64 started_at_ = 0;
  bool is_ready_ = false;
  bool is_over_ = false;
  bool stopped_ = false;
  bool halted_ = false;
  std::latch ready_{1};
  std::thread thread_;
};

}  // namespace weir::host
