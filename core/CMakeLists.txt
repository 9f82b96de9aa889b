add_subdirectory(base)
add_subdirectory(data)
add_subdirectory(io)
