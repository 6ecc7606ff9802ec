// assimp is slow to load, so it sits in a module that `read_mesh` opens on first use.
#pragma once

#include <wriggle/rigged.h>
#include <wriggle/shape.h>

#include <functional>
#include <string>
#include <vector>

/// Appends three corners for each triangle in `bytes`, or sets `error`. `read_buffer` gives
/// the bytes of a file that the mesh names, or null.
extern "C" __attribute__((visibility("default"))) void wriggle_import_triangles(
    const std::string& bytes, const std::string& extension,
    const std::function<const std::string*(const std::string&)>& read_buffer,
    std::vector<wriggle::Vec3>& corners, std::string& error);

/// The same for a skeleton and its skin. `textured` says whether textures were left out.
extern "C" __attribute__((visibility("default"))) void wriggle_import_rig(
    const std::string& bytes, const std::string& extension,
    const std::function<const std::string*(const std::string&)>& read_buffer, wriggle::Rig& rig,
    bool& textured, std::string& error);
