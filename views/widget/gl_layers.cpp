#include "views/widget/gl_layers.h"

#include "views/widget/gl_images.h"

namespace sounder {

GlLayers::GlLayers(QSize size) : size_(size) {
  initializeOpenGLFunctions();
  glGenRenderbuffers(1, &stencil_);
  glBindRenderbuffer(GL_RENDERBUFFER, stencil_);
  glRenderbufferStorage(GL_RENDERBUFFER, GL_DEPTH24_STENCIL8, size.width(), size.height());
}

GlLayers::~GlLayers() {
  for (const Target& own : targets_) {
    glDeleteFramebuffers(2, own.framebuffers.data());
    glDeleteTextures(1, &own.texture);
  }
  glDeleteRenderbuffers(1, &stencil_);
}

const GlLayers::Target& GlLayers::target(Layer layer) {
  Target& own = targets_.at(static_cast<std::size_t>(layer));
  if (own.texture != 0) return own;
  own.texture = make_texture({size_.width(), size_.height()}, false);
  glGenFramebuffers(2, own.framebuffers.data());
  for (const GLuint framebuffer : own.framebuffers) {
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, own.texture, 0);
  }
  glFramebufferRenderbuffer(GL_FRAMEBUFFER, GL_DEPTH_STENCIL_ATTACHMENT, GL_RENDERBUFFER, stencil_);
  return own;
}

void GlLayers::bind(Layer layer, bool with_stencil) {
  glBindFramebuffer(GL_FRAMEBUFFER, target(layer).framebuffers.at(with_stencil ? 1 : 0));
  glDisable(GL_SCISSOR_TEST);
}

void GlLayers::clear(Layer layer) {
  bind(layer, false);
  glClearColor(0, 0, 0, 0);
  glClear(GL_COLOR_BUFFER_BIT);
}

void GlLayers::copy(Layer from, Layer to) {
  const GLuint source = target(from).framebuffers[0];
  bind(to, false);
  glBindFramebuffer(GL_READ_FRAMEBUFFER, source);
  glBlitFramebuffer(0, 0, size_.width(), size_.height(), 0, 0, size_.width(), size_.height(),
                    GL_COLOR_BUFFER_BIT, GL_NEAREST);
}

void GlLayers::show(GLuint framebuffer, QPoint corner) {
  bind(Layer::picture, false);
  glBindFramebuffer(GL_DRAW_FRAMEBUFFER, framebuffer);
  glBlitFramebuffer(0, size_.height(), size_.width(), 0, corner.x(), corner.y(),
                    corner.x() + size_.width(), corner.y() + size_.height(), GL_COLOR_BUFFER_BIT,
                    GL_NEAREST);
}

QImage GlLayers::read_picture() {
  QImage image(size_, QImage::Format_RGBA8888_Premultiplied);
  bind(Layer::picture, false);
  glReadPixels(0, 0, size_.width(), size_.height(), GL_RGBA, GL_UNSIGNED_BYTE, image.bits());
  return image.convertToFormat(QImage::Format_RGB32);
}

}  // namespace sounder
