#include "labs/lab.hpp"

#include <algorithm>

#include "graphs/text.hpp"
#include "graphs/yaml.hpp"
#include "targets/host/resources.hpp"

namespace weir::labs {
namespace {

namespace fs = std::filesystem;

fs::path handouts(const Lab& lab) { return host::resource_folder() / "labs" / "files" / lab.name; }

}  // namespace

std::vector<Lab> all_labs() {
  return {{"f_umerge", "Write a box that merges two streams as their tokens arrive (45 minutes)", f_umerge_exam},
          {"branch_c", "Write a box that sends each token one way or the other (20 minutes)", branch_c_exam},
          {"merge_c", "Write the box that joins those ways again (30 minutes)", merge_c_exam},
          {"deadlock", "Mend a graph from its stall report (20 minutes)"}};
}

Lab lab_named(const std::string& name) {
  std::vector<std::string> names;
  for (const Lab& lab : all_labs()) {
    if (lab.name == name || lab.name + "/" == name) return lab;
    names.push_back(lab.name);
  }
  throw GraphError({}, "there is no lab named " + quote(name), advise_name(name, names, "labs"));
}

std::string Lab::original(const std::string& file) const { return read_source(handouts(*this) / file)->text; }

std::string Lab::solution() const {
  return read_source(host::resource_folder() / "labs" / "solutions" /
                     (name + fs::path(work_file()).extension().string()))
      ->text;
}

std::vector<std::string> Lab::lay_out(const fs::path& folder) const {
  std::error_code error;
  fs::create_directories(folder, error);
  if (error) throw std::system_error(error, folder.string());
  std::vector<std::string> kept;
  for (const fs::path& source : fs::directory_iterator(handouts(*this))) {
    const fs::path copy = folder / source.filename();
    if (fs::copy_file(source, copy, fs::copy_options::skip_existing))
      fs::permissions(copy, fs::perms::owner_write, fs::perm_options::add);
    else kept.push_back(source.filename());
  }
  std::ranges::sort(kept);
  return kept;
}

fs::path Lab::find_work() const {
  if (fs::exists(fs::path(name) / work_file())) return name;
  // Every lab has a graph of the same name, so that alone does not show whose folder this is.
  if (fs::exists(work_file()) && (exam != nullptr || fs::current_path().filename() == name)) return "";
  throw GraphError({}, "there is no " + name + "/" + work_file() + " to check",
                   "lay the lab out first, with: weir lab " + name);
}

}  // namespace weir::labs
