// Owners of OpenGL 3.3 objects. Each lives and dies while one and the same context is current.
#pragma once

#include <epoxy/gl.h>

#include <initializer_list>
#include <string_view>

#include "viewer/tessellate.h"

namespace wriggle::viewer::gl {

/// The name of an object that is made and deleted with this.
class Object {
 public:
  enum class Kind { buffer, vertex_array, texture, renderbuffer, framebuffer, program };

  explicit Object(Kind kind);
  Object(const Object&) = delete;
  Object& operator=(const Object&) = delete;
  ~Object();

  operator GLuint() const { return name_; }

 private:
  Kind kind_;
  GLuint name_ = 0;
};

class Program {
 public:
  /// Each shader is the concatenation of its pieces. Throws `Error` with the driver's log.
  Program(std::initializer_list<std::string_view> vertex,
          std::initializer_list<std::string_view> fragment);

  /// Makes this the program that draws, and the one that `set` may be called on.
  void use() const { glUseProgram(name_); }

  // A uniform that the program lacks is passed over.
  void set(const char* name, int value) const;
  void set(const char* name, double value) const;
  void set(const char* name, const Vec3& value) const;
  void set(const char* name, const Floats4& value) const;
  void set(const char* name, const Pose& value) const;  ///< As a mat4.

 private:
  Object name_{Object::Kind::program};
};

/// Triangles on the graphics card. Attributes 0, 1 and 2 are the members of `Vertex`.
class Batch {
 public:
  Batch();

  void upload(const Triangles& triangles);
  void draw() const { draw(0, size_); }
  void draw(std::size_t first_index, std::size_t indices) const;

 private:
  Object array_{Object::Kind::vertex_array};
  Object vertices_{Object::Kind::buffer};
  Object indices_{Object::Kind::buffer};
  std::size_t size_ = 0;
};

/// An sRGB picture with depth, to draw into.
class Target {
 public:
  /// `samples` is 0 for none. Throws `Error` if the driver cannot make it.
  Target(int width, int height, int samples);

  [[nodiscard]] GLuint framebuffer() const { return framebuffer_; }

 private:
  Object framebuffer_{Object::Kind::framebuffer};
  Object colour_{Object::Kind::renderbuffer};
  Object depth_{Object::Kind::renderbuffer};
};

}  // namespace wriggle::viewer::gl
