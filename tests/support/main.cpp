#include <gmock/gmock.h>

#include <cstdlib>

int main(int argc, char** argv) {
  // Property tests repeat exactly, unless the caller chooses another seed.
  setenv("RC_PARAMS", "seed=1 max_success=60", 0);
  testing::InitGoogleMock(&argc, argv);
  return RUN_ALL_TESTS();
}
