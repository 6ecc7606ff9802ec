add_subdirectory(channel)
add_subdirectory(forward)
add_subdirectory(sampling)
add_subdirectory(sequencing)
