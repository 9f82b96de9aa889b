#include "app/cluster/open_anywhere.h"

#include "core/base/error.h"
#include "core/cluster/connection.h"

namespace sounder {

std::vector<Input> open_anywhere(std::vector<Input> inputs, const std::stop_token& stop,
                                 const std::function<void(double)>& progress) {
  using cluster::Catalogue;
  check_input_names(inputs);
  const auto closed = static_cast<double>(std::ranges::count(inputs, nullptr, &Input::opened));
  double done = 0;
  const auto report = [&](double share) {
    if (progress) progress((done + share) / closed);
  };
  for (Input& input : inputs) {
    if (input.opened) continue;
    const Source& source = input.source;
    input.opened = source.launcher.empty() ? Catalogue::enter(cluster::Origin::of(source),
                                                              open_dataset(source, stop, report))
                                           : cluster::open_remote(source, stop);
    ++done;
  }
  qualify(inputs);
  for (std::size_t n = 1; n < inputs.size(); ++n)
    inputs[n].data = Catalogue::enter_renamed(*inputs[n].opened, inputs[n].data);
  return inputs;
}

}  // namespace sounder
