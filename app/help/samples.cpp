#include "app/help/samples.h"

#include <cstdlib>
#include <filesystem>

#include "app/help/manual.h"

namespace sounder {

std::string sample_folder() {
  const char* chosen = std::getenv("SOUNDER_SAMPLES");
  return chosen != nullptr ? chosen : "/usr/share/ferret-vis/data";
}

std::vector<SampleFile> samples() {
  const std::string folder = sample_folder() + "/";
  const std::string practice = manual_folder().toStdString() + "/practice/";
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
