set(MPI_CXX_SKIP_MPICXX ON)
find_package(MPI QUIET COMPONENTS CXX)
if(MPI_CXX_FOUND)
  metamorph_add_library(mpi exchange.cc listeners.cc rank_executor.cc)
  target_link_libraries(metamorph_mpi PUBLIC metamorph::metamorph
                        PRIVATE MPI::MPI_CXX $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>)
  # Linking is all that a user does, so nothing else would pull the initialiser from the archive.
  target_link_options(metamorph_mpi INTERFACE
                      LINKER:-u,$<$<PLATFORM_ID:Darwin>:_>metamorph_mpi_is_linked)
endif()
