add_subdirectory(deferred)
