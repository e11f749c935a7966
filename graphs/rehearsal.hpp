// A box as `Configure` found it, so that its checks can be run again on other values.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "graphs/box_instance.hpp"
#include "graphs/refusing_setup.hpp"

namespace weir {

struct Rehearsal {
  BoxInstance box;
  std::vector<std::vector<Stream>> streams;  ///< For each port or family, in the order of WEIR_MEMBERS.
  std::vector<std::string> given;            ///< The parameters that were set.
  double sample_rate = 0;
};

/// Runs a box's `Configure` on other values, and drops what it makes. It keeps its memory from one run to the next, so
/// only the first allocates, and one that refuses.
class Rehearser final : public RefusingSetup {
 public:
  Rehearser(std::shared_ptr<const Rehearsal> rehearsal, std::string box_name);

  /// The box as it was first found, for its parameters to be changed.
  BoxInstance& rewind();
  /// From now on, this parameter counts as set.
  void give(const std::string& parameter) { given_.push_back(parameter); }
  /// Throws GraphError if the box refuses.
  void run();

 private:
  struct Memory {
    std::shared_ptr<byte> start;
    std::size_t bytes = 0;
  };

  Stream& operator[](const Port& port) override;
  double sample_rate() override;
  void resize(PortFamily& family, int ports) override;
  void reads(Text) override {}
  void writes(Text) override {}
  bool is_given(const void* address) override;
  void* allocate(Array& array, int64 count, std::size_t item_bytes) override;
  GraphError error_at(const void* address, const std::string& message, const std::string& help) const override;
  void* memory_for(const void* member, std::size_t bytes);

  std::shared_ptr<const Rehearsal> rehearsal_;
  std::string name_;
  BoxInstance box_;
  std::vector<std::vector<Stream>> streams_;
  std::vector<std::string> given_;
  std::map<const void*, Memory> memory_;
};

}  // namespace weir
