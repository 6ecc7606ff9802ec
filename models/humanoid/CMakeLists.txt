wriggle_builtin(humanoid
  SOURCES bvh_reader.cpp hand.cpp humanoid.cpp pieces.cpp plugin.cpp smart_object.cpp
  LINK wriggle_envelope wriggle_figure wriggle_mesh wriggle_model_parts wriggle_text fmt::fmt)
