#include "app/help/samples.h"

#include <filesystem>

#include "core/base/installation.h"

namespace sounder {

std::vector<SampleFile> samples() {
  const std::string folder = sample_folder() + "/";
  const std::string practice = shared_folder("manual") + "/practice/";
  std::vector<SampleFile> all{
      {"Levitus Ocean",
       "Temperature and salinity",
       folder + "levitus_climatology.cdf",
       "sample-levitus.png",
       {{"TEMP", SeawaterKind::in_situ}}},
      {"COADS Climate", "Seven fields by month", folder + "coads_climatology.cdf",
       "sample-coads.png"},
      {"Practice Minerals", "A simulated cube", practice + "minerals.hdr", "sample-minerals.png"},
      {"Practice Vegetation", "Simulated NDVI, 8 years", practice + "vegetation.hdr",
       "sample-vegetation.png"}};
  std::erase_if(all, [](const SampleFile& sample) {
    std::error_code unreadable;
    return !std::filesystem::exists(sample.path, unreadable);
  });
  return all;
}

}  // namespace sounder
