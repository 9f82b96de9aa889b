#include "views/stage/gl_buffer.h"

#include <new>

#include "views/stage/opengl.h"

namespace sounder {

GlBuffer::~GlBuffer() {
  filler_ = nullptr;
  if (name_ != 0) glDeleteBuffers(1, &name_);
}

void GlBuffer::bind(unsigned target, const Buffer& contents, const BufferSharer& sharer) {
  if (name_ == 0) glGenBuffers(1, &name_);
  glBindBuffer(target, name_);
  if (contents.id() == contents_) return;
  const bool on_device = contents.location() == Buffer::Location::device;
  const std::size_t bytes = contents.bytes();
  if (bytes > room_ || bytes < room_ / 8 || (filler_ && !on_device)) {
    filler_ = nullptr;
    room_ = 0;
    // With room to spare, since registering it again costs far more than a copy.
    const std::size_t wanted = bytes + bytes / 2;
    glBufferData(target, static_cast<GLsizeiptr>(wanted), nullptr, GL_DYNAMIC_DRAW);
    if (glGetError() == GL_OUT_OF_MEMORY) throw std::bad_alloc();
    room_ = wanted;
    if (on_device && sharer) filler_ = sharer(name_);
  }
  if (filler_) {
    filler_(contents);
  } else {
    const std::vector<char> fetched = on_device ? contents.to_vector<char>() : std::vector<char>();
    glBufferSubData(target, 0, static_cast<GLsizeiptr>(bytes),
                    on_device ? fetched.data() : contents.data());
  }
  contents_ = contents.id();
}

}  // namespace sounder
