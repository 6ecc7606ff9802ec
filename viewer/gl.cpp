#include "viewer/gl.h"

#include <fmt/format.h>

#include <array>
#include <cstddef>
#include <string>

#include "runner/error.h"

namespace wriggle::viewer::gl {
namespace {

using Log = std::array<char, 2048>;

void attach(GLuint program, GLenum stage, std::initializer_list<std::string_view> pieces) {
  std::string source = "#version 330 core\n";
  for (const std::string_view piece : pieces) source += piece;
  const char* text = source.c_str();
  const GLuint shader = glCreateShader(stage);
  glShaderSource(shader, 1, &text, nullptr);
  glCompileShader(shader);
  glAttachShader(program, shader);
  glDeleteShader(shader);  // It lives on for as long as the program does.

  GLint compiled = 0;
  glGetShaderiv(shader, GL_COMPILE_STATUS, &compiled);
  if (compiled) return;
  Log log{};
  glGetShaderInfoLog(shader, log.size(), nullptr, log.data());
  throw Error(fmt::format("the graphics driver refused a shader: {}", log.data()));
}

/// OpenGL takes offsets into a buffer in the guise of pointers.
const void* offset(std::size_t bytes) {
  return reinterpret_cast<const void*>(bytes);  // NOLINT(performance-no-int-to-ptr)
}

template <class T>
void fill(GLenum target, const std::vector<T>& items) {
  glBufferData(target, static_cast<GLsizeiptr>(items.size() * sizeof(T)), items.data(),
               GL_DYNAMIC_DRAW);
}

}  // namespace

Object::Object(Kind kind) : kind_(kind) {
  // clang-format off
  switch (kind_) {
    case Kind::buffer:       glGenBuffers(1, &name_); break;
    case Kind::vertex_array: glGenVertexArrays(1, &name_); break;
    case Kind::texture:      glGenTextures(1, &name_); break;
    case Kind::renderbuffer: glGenRenderbuffers(1, &name_); break;
    case Kind::framebuffer:  glGenFramebuffers(1, &name_); break;
    case Kind::program:      name_ = glCreateProgram(); break;
  }
  // clang-format on
}

Object::~Object() {
  // clang-format off
  switch (kind_) {
    case Kind::buffer:       glDeleteBuffers(1, &name_); break;
    case Kind::vertex_array: glDeleteVertexArrays(1, &name_); break;
    case Kind::texture:      glDeleteTextures(1, &name_); break;
    case Kind::renderbuffer: glDeleteRenderbuffers(1, &name_); break;
    case Kind::framebuffer:  glDeleteFramebuffers(1, &name_); break;
    case Kind::program:      glDeleteProgram(name_); break;
  }
  // clang-format on
}

Program::Program(std::initializer_list<std::string_view> vertex,
                 std::initializer_list<std::string_view> fragment) {
  attach(name_, GL_VERTEX_SHADER, vertex);
  attach(name_, GL_FRAGMENT_SHADER, fragment);
  glLinkProgram(name_);
  GLint linked = 0;
  glGetProgramiv(name_, GL_LINK_STATUS, &linked);
  if (linked) return;
  Log log{};
  glGetProgramInfoLog(name_, log.size(), nullptr, log.data());
  throw Error(fmt::format("the graphics driver refused a shader program: {}", log.data()));
}

void Program::set(const char* name, int value) const {
  glUniform1i(glGetUniformLocation(name_, name), value);
}

void Program::set(const char* name, double value) const {
  glUniform1f(glGetUniformLocation(name_, name), static_cast<float>(value));
}

void Program::set(const char* name, const Vec3& value) const {
  glUniform3fv(glGetUniformLocation(name_, name), 1, floats(value).data());
}

void Program::set(const char* name, const Floats4& value) const {
  glUniform4fv(glGetUniformLocation(name_, name), 1, value.data());
}

void Program::set(const char* name, const Pose& value) const {
  const Quat& q = value.orientation;
  const std::array columns{q * Vec3{1, 0, 0}, q * Vec3{0, 1, 0}, q * Vec3{0, 0, 1}, value.position};
  std::array<float, 16> matrix{};
  for (int column = 0; column < 4; ++column) {
    for (int row = 0; row < 3; ++row) {
      matrix[4 * column + row] = static_cast<float>(columns[column][row]);
    }
  }
  matrix.back() = 1;
  glUniformMatrix4fv(glGetUniformLocation(name_, name), 1, GL_FALSE, matrix.data());
}

Batch::Batch() {
  glBindVertexArray(array_);
  glBindBuffer(GL_ARRAY_BUFFER, vertices_);
  glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, indices_);
  const auto attribute = [](GLuint index, int count, std::size_t bytes) {
    glEnableVertexAttribArray(index);
    glVertexAttribPointer(index, count, GL_FLOAT, GL_FALSE, sizeof(Vertex), offset(bytes));
  };
  attribute(0, 3, offsetof(Vertex, position));
  attribute(1, 3, offsetof(Vertex, normal));
  attribute(2, 4, offsetof(Vertex, colour));
}

void Batch::upload(const Triangles& triangles) {
  glBindVertexArray(array_);
  glBindBuffer(GL_ARRAY_BUFFER, vertices_);
  fill(GL_ARRAY_BUFFER, triangles.vertices);
  fill(GL_ELEMENT_ARRAY_BUFFER, triangles.indices);
  size_ = triangles.indices.size();
}

void Batch::draw(std::size_t first_index, std::size_t indices) const {
  if (indices == 0) return;
  glBindVertexArray(array_);
  glDrawElements(GL_TRIANGLES, static_cast<GLsizei>(indices), GL_UNSIGNED_INT,
                 offset(first_index * sizeof(std::uint32_t)));
}

Target::Target(int width, int height, int samples) {
  glBindFramebuffer(GL_FRAMEBUFFER, framebuffer_);
  const auto add = [&](GLuint buffer, GLenum format, GLenum attachment) {
    glBindRenderbuffer(GL_RENDERBUFFER, buffer);
    glRenderbufferStorageMultisample(GL_RENDERBUFFER, samples, format, width, height);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, attachment, GL_RENDERBUFFER, buffer);
  };
  add(colour_, GL_SRGB8_ALPHA8, GL_COLOR_ATTACHMENT0);
  add(depth_, GL_DEPTH_COMPONENT24, GL_DEPTH_ATTACHMENT);
  if (glCheckFramebufferStatus(GL_FRAMEBUFFER) != GL_FRAMEBUFFER_COMPLETE) {
    throw Error(
        fmt::format("the graphics driver cannot draw a picture of {}x{} pixels: try a "
                    "smaller size",
                    width, height));
  }
}

}  // namespace wriggle::viewer::gl
