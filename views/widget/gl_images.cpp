#include "views/widget/gl_images.h"

#include "core/base/embedded.h"
#include "views/stage/stage_renderer.h"

namespace sounder {

const std::vector<EmbeddedFile>& shader_files();

GLuint make_texture(PixelSize size, bool for_device) {
  QOpenGLFunctions& gl = *QOpenGLContext::currentContext()->functions();
  GLuint name = 0;
  gl.glGenTextures(1, &name);
  gl.glBindTexture(GL_TEXTURE_2D, name);
  gl.glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
  gl.glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
  gl.glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
  gl.glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
  // Mesa stores an unsized format in the order given, and blends that one three times as fast.
  gl.glTexImage2D(GL_TEXTURE_2D, 0, for_device ? GL_RGBA8 : GL_RGBA, size.width, size.height, 0,
                  for_device ? GL_RGBA : GL_BGRA, GL_UNSIGNED_BYTE, nullptr);
  return name;
}

GlImages::GlImages(GlInterop sharers) : sharers_(std::move(sharers)) {
  initializeOpenGLFunctions();
  program_.addShaderFromSourceCode(QOpenGLShader::Vertex,
                                   text_of(shader_files(), "shaders/image.vert"));
  program_.addShaderFromSourceCode(QOpenGLShader::Fragment,
                                   text_of(shader_files(), "shaders/image.frag"));
  program_.link();
  vertices_.create();
}

GlImages::~GlImages() {
  for (Texture& texture : textures_) {
    texture.filler.reset();
    glDeleteTextures(1, &texture.name);
  }
}

void GlImages::load(std::size_t slot, const Image& image) {
  if (slot >= textures_.size()) textures_.resize(slot + 1);
  Texture& texture = textures_[slot];
  glActiveTexture(GL_TEXTURE0);
  const bool on_device = image.pixels->location() == Buffer::Location::device;
  if (texture.size != image.size || texture.on_device != on_device)
    resize(texture, image.size, on_device);
  if (texture.contents != image.pixels->id()) fill(texture, *image.pixels);
}

void GlImages::draw(std::size_t slot, const Image& image, const QRectF& target, const QRect& clip,
                    QSize surface) {
  load(slot, image);
  blend(textures_[slot].name, target, clip, surface);
}

void GlImages::draw(const Stage& stage, int samples, const QRectF& target, const QRect& clip,
                    QSize surface) {
  if (!stages_) {
    report_vtk_to([](const char* text) { qWarning("%s", text); });
    stages_ = std::make_unique<StageRenderer>(sharers_.buffer);
  }
  const GLuint texture = stages_->render(stage, samples);
  const bool on_device = !stage.solids.empty() &&
                         stage.solids[0].mesh->vertices->location() == Buffer::Location::device;
  route_ = stages_->is_shared() ? Route::interop
           : on_device          ? Route::device_through_host
                                : Route::host;
  glActiveTexture(GL_TEXTURE0);
  glBindTexture(GL_TEXTURE_2D, texture);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
  blend(texture, QRectF(target.bottomLeft(), target.topRight()), clip, surface);
}

void GlImages::blend(GLuint texture, const QRectF& target, const QRect& clip, QSize surface) {
  const auto x = [&](double pixel) { return static_cast<float>(2 * pixel / surface.width() - 1); };
  const auto y = [&](double pixel) { return static_cast<float>(2 * pixel / surface.height() - 1); };
  glViewport(0, 0, surface.width(), surface.height());
  glEnable(GL_SCISSOR_TEST);
  glScissor(clip.x(), clip.y(), clip.width(), clip.height());
  glEnable(GL_BLEND);
  glActiveTexture(GL_TEXTURE0);
  glBlendFunc(GL_ONE, GL_ONE_MINUS_SRC_ALPHA);
  glBindTexture(GL_TEXTURE_2D, texture);
  program_.bind();
  program_.setUniformValue("corners", x(target.left()), y(target.top()), x(target.right()),
                           y(target.bottom()));
  vertices_.bind();
  glDrawArrays(GL_TRIANGLE_STRIP, 0, 4);
  vertices_.release();
  program_.release();
  glDisable(GL_SCISSOR_TEST);
}

void GlImages::resize(Texture& texture, PixelSize size, bool on_device) {
  texture.filler.reset();
  glDeleteTextures(1, &texture.name);
  texture = {make_texture(size, on_device), size, on_device};
}

void GlImages::fill(Texture& texture, const Buffer& pixels) {
  const bool on_device = texture.on_device;
  if (on_device && !texture.filler) texture.filler = sharers_.texture(texture.name, texture.size);
  if (on_device && *texture.filler) {
    (*texture.filler)(pixels);
    route_ = Route::interop;
  } else {
    const std::vector<Rgba> fetched = on_device ? pixels.to_vector<Rgba>() : std::vector<Rgba>();
    glBindTexture(GL_TEXTURE_2D, texture.name);
    glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, texture.size.width, texture.size.height, GL_RGBA,
                    GL_UNSIGNED_BYTE, on_device ? fetched.data() : pixels.data());
    route_ = on_device ? Route::device_through_host : Route::host;
  }
  texture.contents = pixels.id();
}

}  // namespace sounder
