find_package(yaml-cpp CONFIG REQUIRED)
find_package(nlohmann_json CONFIG REQUIRED)
find_package(TBB CONFIG REQUIRED)
pkg_check_modules(muparser REQUIRED IMPORTED_TARGET muparser)

wriggle_library(wriggle_runner
  SOURCES
    files.cpp host.cpp parallel.cpp
    checking/determinism.cpp checking/expectations.cpp checking/reference.cpp
    cluster/scoring.cpp cluster/shipping.cpp cluster/team.cpp
    audit/accounts.cpp audit/claims.cpp jobs/audit.cpp
    document/document.cpp document/formula.cpp document/path.cpp document/value.cpp
    document/writers.cpp document/yaml_reader.cpp
    environment/environments.cpp environment/groups.cpp environment/table_steps.cpp
    jobs/archive.cpp jobs/export_c.cpp jobs/front.cpp jobs/scenes.cpp
    jobs/check.cpp jobs/evolve.cpp jobs/export_bvh.cpp jobs/export_mjcf.cpp
    jobs/inspect.cpp
    jobs/inspect_file.cpp jobs/plan.cpp
    jobs/plugins.cpp jobs/run.cpp jobs/searches.cpp jobs/sweep.cpp
    jobs/sweep_report.cpp jobs/watch.cpp
    output/c_source.cpp output/plot.cpp output/recording.cpp output/result_folder.cpp
    output/statistics.cpp output/stored.cpp output/trace.cpp
    planning/forward_model.cpp planning/goal_gauge.cpp planning/handling.cpp
    planning/itinerary.cpp planning/meeting.cpp planning/validation.cpp planning/task.cpp
    scene/binding.cpp scene/description.cpp scene/draw.cpp scene/reader.cpp scene/scene.cpp
    scene/scene_keys.cpp scene/schema.cpp
    search/evolution.cpp search/fitness.cpp search/genes.cpp search/lane_body.cpp
    search/gpu_rollout.cpp search/gpu_scoring.cpp search/lane_rollout.cpp
    search/scorer.cpp search/sensor_statistics.cpp
    simulation/plugin_errors.cpp simulation/built_models.cpp simulation/channels.cpp simulation/signal_graph.cpp
    simulation/control_loop.cpp simulation/futures.cpp simulation/lockstep.cpp
    simulation/measures.cpp simulation/prediction.cpp
    simulation/simulation.cpp simulation/snapshot.cpp simulation/tuning.cpp
    simulation/vehicle_channels.cpp
    watching/file_watch.cpp watching/folder_contents.cpp watching/knobs.cpp watching/live_scene.cpp
    watching/search_process.cpp watching/timeline.cpp
  PUBLIC wriggle_catalogue wriggle_physics wriggle_text fmt::fmt
  PRIVATE wriggle_bvh wriggle_gpu ${YAML_CPP_LIBRARIES} Boost::headers nlohmann_json::nlohmann_json TBB::tbb
          PkgConfig::muparser ${CMAKE_DL_LIBS})
wriggle_compile_by_folder(wriggle_runner)
set_source_files_properties(simulation/control_loop.cpp simulation/measures.cpp
  PROPERTIES COMPILE_OPTIONS "-O3;-Wno-psabi")  # No block of lanes is passed between libraries by value.

file(RELATIVE_PATH program /${CMAKE_INSTALL_LIBDIR} /${CMAKE_INSTALL_BINDIR})
file(RELATIVE_PATH data /${CMAKE_INSTALL_LIBDIR} /${WRIGGLE_DATA_DIR})
set_property(SOURCE host.cpp PROPERTY COMPILE_DEFINITIONS
  WRIGGLE_VERSION="${PROJECT_VERSION}"
  WRIGGLE_PROGRAM_FROM_LIBRARIES="${program}" WRIGGLE_DATA_FROM_LIBRARIES="${data}")

if(WRIGGLE_MPI)
  set(MPI_CXX_SKIP_MPICXX ON)
  find_package(MPI COMPONENTS CXX)
endif()
if(WRIGGLE_MPI AND MPI_FOUND)
  add_library(wriggle_mpi MODULE cluster/mpi_module.cpp)
  target_link_libraries(wriggle_mpi PRIVATE MPI::MPI_CXX)
  install(TARGETS wriggle_mpi DESTINATION ${CMAKE_INSTALL_LIBDIR})
  add_dependencies(wriggle_builtins wriggle_mpi)
endif()
