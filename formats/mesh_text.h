// assimp drops a vertex that is written `.5`, refuses a mesh for a fault in its normals or
// materials, and cannot name a line. So it is given only the positions and faces of OBJ and STL
// files.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace wriggle {

/// Each gives an OBJ text of plain `v` and `f` lines, or none if there is no face. `file` is for
/// messages. They throw FormatError.
std::optional<std::string> faces_of_obj(const std::string& text, const std::string& file);
std::optional<std::string> faces_of_ascii_stl(const std::string& text, const std::string& file);

/// assimp crashes on a glTF whose parts do not fit each other, so this throws FormatError first.
/// False for another version than 2, which it cannot judge.
bool check_gltf(std::string_view bytes, const std::string& file);

}  // namespace wriggle
