#pragma once

#include <QImage>
#include <QOpenGLExtraFunctions>

#include <array>

namespace sounder {

/// The textures that a view is drawn into. They are made, used and destroyed with the context
/// current. Each has its top row first and its bytes in the order of a window's, which lets
/// software OpenGL copy and blend them several times faster.
class GlLayers : private QOpenGLExtraFunctions {
 public:
  /// `picture` is the finished view: the backdrop, the images, the marks, and what changes with
  /// every frame.
  enum class Layer { picture, backdrop, marks };

  explicit GlLayers(QSize size);
  ~GlLayers();
  GlLayers(const GlLayers&) = delete;
  GlLayers& operator=(const GlLayers&) = delete;

  QSize size() const { return size_; }
  GLuint texture(Layer layer) { return target(layer).texture; }

  /// Directs drawing to a layer. The stencil buffer is optional, since QPainter needs it but
  /// software OpenGL blends slowly with it.
  void bind(Layer layer, bool with_stencil);
  void clear(Layer layer);
  void copy(Layer from, Layer to);
  /// Copies the picture into a window's framebuffer, in which `corner` counts from the bottom left.
  void show(GLuint framebuffer, QPoint corner);
  QImage read_picture();

 private:
  struct Target {
    GLuint texture = 0;
    /// Without and with the stencil buffer.
    std::array<GLuint, 2> framebuffers{};
  };

  /// Made on first use.
  const Target& target(Layer layer);

  QSize size_;
  GLuint stencil_ = 0;
  std::array<Target, 3> targets_;
};

}  // namespace sounder
