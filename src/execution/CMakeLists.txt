target_sources(metamorph_core PRIVATE executor.cc posix.cc process_executor.cc serialization.cc
               termination_handlers.cc thread_executor.cc tracked_thread.cc watchdog.cc
               worker_process.cc)
