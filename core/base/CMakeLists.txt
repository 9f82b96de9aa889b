add_library(sounder_base STATIC
  file_io.cpp memory_plan.cpp plugin.cpp scratch_file.cpp staged_file.cpp text.cpp)
target_link_libraries(sounder_base PUBLIC fmt::fmt Threads::Threads)
