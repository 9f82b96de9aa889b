#pragma once

#include <QOpenGLFunctions>
#include <QOpenGLShaderProgram>
#include <QOpenGLVertexArrayObject>

#include "core/compute/picture.h"
#include "views/widget/workbench.h"

namespace sounder {

struct Stage;
class StageRenderer;

/// A blank texture in the current context: RGBA if CUDA is to fill it, and else BGRA.
GLuint make_texture(PixelSize size, bool for_device);

/// Draws a view's images as textures, into a framebuffer that has its top row first. It is made,
/// used and destroyed with its context current.
class GlImages : private QOpenGLFunctions {
 public:
  /// How the last image reached OpenGL.
  enum class Route { host, interop, device_through_host };

  explicit GlImages(GlInterop sharers);
  ~GlImages();
  GlImages(const GlImages&) = delete;
  GlImages& operator=(const GlImages&) = delete;

  /// `slot` numbers the images of a frame; each has a texture that is refilled only when its
  /// image changes. Throws DeviceError.
  void load(std::size_t slot, const Image& image);
  /// Loads the image and draws it. Rectangles are in the pixels of a surface of that size.
  void draw(std::size_t slot, const Image& image, const QRectF& target, const QRect& clip,
            QSize surface);

  /// Has VTK draw a stage, with that many samples along each side of a pixel. Throws what
  /// StageRenderer throws.
  void draw(const Stage& stage, int samples, const QRectF& target, const QRect& clip,
            QSize surface);

  /// Draws any texture of premultiplied colours over what is there.
  void blend(GLuint texture, const QRectF& target, const QRect& clip, QSize surface);

  Route route() const { return route_; }

 private:
  struct Texture {
    GLuint name = 0;
    PixelSize size;
    bool on_device = false;
    std::uint64_t contents = 0;
    /// Registered once for each size; empty if the texture can't be shared.
    std::optional<GlUploader> filler;
  };

  void resize(Texture& texture, PixelSize size, bool on_device);
  void fill(Texture& texture, const Buffer& pixels);

  GlInterop sharers_;
  std::unique_ptr<StageRenderer> stages_;
  QOpenGLShaderProgram program_;
  QOpenGLVertexArrayObject vertices_;
  std::vector<Texture> textures_;
  Route route_ = Route::host;
};

}  // namespace sounder
