add_subdirectory(base)
add_subdirectory(data)
add_subdirectory(geo)
add_subdirectory(io)
add_subdirectory(lang)
add_subdirectory(compute)
add_subdirectory(change)
add_subdirectory(spectral)
add_subdirectory(cpu)
add_subdirectory(state)
add_subdirectory(analysis)
add_subdirectory(workspace)
add_subdirectory(cluster)

sounder_precompile(sounder_base sounder_data sounder_geo sounder_io sounder_writers sounder_lang
                   sounder_compute sounder_change sounder_spectral sounder_state sounder_analysis
                   sounder_cluster)
