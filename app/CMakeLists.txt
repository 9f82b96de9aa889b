find_package(nlohmann_json REQUIRED)
find_package(CLI11 REQUIRED)
add_compile_definitions(SOUNDER_VERSION="${PROJECT_VERSION}")
# Nothing here is hot, and this builds faster.
add_compile_options($<$<CONFIG:Release>:-O1>)

add_library(sounder_window STATIC
  backends.cpp change/change_form.cpp change/change_jobs.cpp change/change_panel.cpp
  change/change_results.cpp change/finding_table.cpp cluster/cluster_bar.cpp cluster/cluster_dialog.cpp
  cluster/open_anywhere.cpp cluster/process.cpp figure/animation_dialog.cpp
  figure/export_pictures.cpp figure/figure_dialog.cpp figure/page_form.cpp figure/page_preview.cpp
  figure/panel_list.cpp filters/filter_dialog.cpp filters/preview.cpp filters/recipes.cpp
  help/command_list.cpp help/command_palette.cpp help/help_menu.cpp help/manual.cpp
  help/page_view.cpp help/samples.cpp help/welcome.cpp program/code_editor.cpp
  program/completion.cpp program/examples.cpp program/highlighter.cpp program/parameter_panel.cpp
  program/program_menu.cpp program/program_panel.cpp spectra/desk.cpp spectra/endmember_table.cpp
  spectra/extraction_page.cpp spectra/library_page.cpp spectra/maps_page.cpp
  spectra/wavelength_controls.cpp window/activity_bar.cpp window/appearance.cpp
  window/application.cpp window/banner.cpp window/exporter.cpp window/file_information.cpp
  window/file_menu.cpp window/main_window.cpp window/menu_maker.cpp window/menus.cpp
  window/message_bar.cpp window/navigation.cpp window/opener.cpp window/recent.cpp
  window/selection_panel.cpp window/slider_panel.cpp window/source_dialog.cpp
  window/statistics_panel.cpp window/tiling.cpp window/variable_panel.cpp
  window/view_area.cpp workspace/keeper.cpp workspace/opening.cpp workspace/question.cpp
  workspace/recovery.cpp)
target_link_libraries(sounder_window PUBLIC sounder_views sounder_cpu sounder_gpu sounder_io sounder_workspace)
target_precompile_headers(sounder_window PRIVATE <QBoxLayout> <QLabel> <QMainWindow> <any> <thread>)

file(GLOB examples CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}
     ${PROJECT_SOURCE_DIR}/resources/examples/*.scout)
sounder_embed(sounder_window example_files ${examples})

add_executable(sounder
  main.cpp cli/absorption.cpp cli/call.cpp cli/change.cpp cli/command_line.cpp cli/components.cpp
  cli/correlate.cpp cli/endmembers.cpp cli/eval.cpp cli/figure.cpp cli/hist.cpp cli/info.cpp
  cli/iso.cpp cli/lags.cpp cli/map.cpp cli/match.cpp cli/page.cpp cli/reduce.cpp cli/reference.cpp
  cli/render.cpp cli/run.cpp cli/saved.cpp cli/select.cpp cli/spectral.cpp cli/split.cpp
  cli/split_job.cpp cli/split_lines.cpp cli/stats.cpp cli/unmix.cpp cli/values.cpp)
sounder_embed(sounder reference_files packaging/reference/sounder.bash packaging/reference/sounder.fish
              packaging/reference/sounder.man packaging/reference/sounder.zsh)
target_link_libraries(sounder PRIVATE sounder_window nlohmann_json::nlohmann_json CLI11::CLI11)
if(TARGET sounder_gdal)
  add_dependencies(sounder sounder_gdal)
endif()
find_package(TBB REQUIRED)
target_link_libraries(sounder_window PUBLIC sounder_cluster PRIVATE TBB::tbb)
if(TARGET sounder_mpi)
  add_dependencies(sounder sounder_mpi)
endif()

add_executable(sounder_practice practice/main.cpp practice/minerals.cpp practice/vegetation.cpp)
target_link_libraries(sounder_practice PRIVATE fmt::fmt)
add_custom_command(TARGET sounder_practice POST_BUILD
                   COMMAND sounder_practice ${PROJECT_BINARY_DIR}/manual/practice)
add_dependencies(sounder sounder_practice)
