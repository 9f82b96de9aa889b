#include "views/stage/solids_prop.h"

#include <vtkCamera.h>
#include <vtkLight.h>
#include <vtkLightCollection.h>
#include <vtkOpenGLRenderWindow.h>
#include <vtkOpenGLShaderCache.h>
#include <vtkOpenGLState.h>
#include <vtkRenderer.h>
#include <vtkShaderProgram.h>

#include "core/base/embedded.h"
#include "views/stage/opengl.h"

namespace sounder {

const std::vector<EmbeddedFile>& stage_shaders();

namespace {

/// The locations in shaders/solid.vert.
enum Input { position, normal, color };

constexpr float kFaintest = 0.02F;
constexpr float kOpaque = 0.98F;

void set_view(vtkShaderProgram& program, vtkRenderer& renderer, const Stage& stage) {
  vtkCamera* camera = renderer.GetActiveCamera();
  program.SetUniformMatrix("camera", camera->GetCompositeProjectionTransformMatrix(
                                         renderer.GetTiledAspectRatio(), -1, 1));
  program.SetUniform3f("toward", camera->GetViewPlaneNormal());
  program.SetUniform3f("scale", stage.scale.data());
  program.SetUniform3f("shift", stage.shift.data());
  program.SetUniformf("bottom", static_cast<float>(stage.bottom));
  program.SetUniformf("ambient", kAmbientLight);
  std::vector<float> lights;
  renderer.GetLights()->InitTraversal();
  while (vtkLight* light = renderer.GetLights()->GetNextItem()) {
    const double* from = light->GetPosition();
    lights.insert(lights.end(), from, from + 3);
    lights.push_back(static_cast<float>(light->GetIntensity()));
  }
  program.SetUniform4fv("lights", static_cast<int>(lights.size() / 4), lights.data());
}

}  // namespace

SolidsProp::Slot::Slot() { glGenVertexArrays(1, &array); }

SolidsProp::Slot::~Slot() { glDeleteVertexArrays(1, &array); }

void SolidsProp::load(const Stage& stage, const BufferSharer& sharer) {
  stage_ = &stage;
  while (slots_.size() > stage.solids.size()) slots_.pop_back();
  for (std::size_t s = 0; s < stage.solids.size(); ++s) {
    const Solid& solid = stage.solids[s];
    Slot& slot = s < slots_.size() ? slots_[s] : slots_.emplace_back();
    glBindVertexArray(slot.array);
    slot.corners.bind(GL_ELEMENT_ARRAY_BUFFER, *solid.mesh->corners, sharer);
    slot.vertices.bind(GL_ARRAY_BUFFER, *solid.mesh->vertices, sharer);
    for (const auto& [input, offset] : {std::pair(position, offsetof(kernel::Vertex, position)),
                                        {normal, offsetof(kernel::Vertex, normal)}}) {
      glEnableVertexAttribArray(input);
      glVertexAttribPointer(input, 3, GL_FLOAT, GL_FALSE, sizeof(kernel::Vertex),
                            reinterpret_cast<void*>(offset));  // NOLINT(performance-no-int-to-ptr)
    }
    slot.colors.bind(GL_ARRAY_BUFFER, *solid.colors, sharer);
    glEnableVertexAttribArray(color);
    glVertexAttribPointer(color, 4, GL_UNSIGNED_BYTE, GL_TRUE, 0, nullptr);
  }
  glBindVertexArray(0);
  glBindBuffer(GL_ARRAY_BUFFER, 0);
}

int SolidsProp::RenderOpaqueGeometry(vtkViewport* viewport) {
  auto& renderer = static_cast<vtkRenderer&>(*viewport);
  auto& window = static_cast<vtkOpenGLRenderWindow&>(*renderer.GetRenderWindow());
  vtkShaderProgram* program = window.GetShaderCache()->ReadyShaderProgram(
      text_of(stage_shaders(), "shaders/solid.vert"),
      text_of(stage_shaders(), "shaders/solid.frag"), "");
  if (program == nullptr) return 0;
  set_view(*program, renderer, *stage_);
  vtkOpenGLState& state = *window.GetState();
  state.vtkglDisable(GL_CULL_FACE);
  state.vtkglDepthMask(GL_TRUE);
  state.vtkglDepthFunc(GL_LEQUAL);
  for (std::size_t s = 0; s < slots_.size(); ++s) {
    const Solid& solid = stage_->solids[s];
    const auto draw = [&](float least, float most, GLboolean seen) {
      state.vtkglColorMask(seen, seen, seen, seen);
      program->SetUniform2f("alphas", std::array{least, most}.data());
      glDrawElements(GL_TRIANGLES, static_cast<GLsizei>(3 * solid.mesh->triangle_count),
                     GL_UNSIGNED_INT, nullptr);
    };
    glBindVertexArray(slots_[s].array);
    draw(kOpaque, 2, GL_TRUE);
    if (!solid.translucent) continue;
    // Depth first, so that the order of the triangles doesn't show.
    draw(kFaintest, kOpaque, GL_FALSE);
    draw(kFaintest, kOpaque, GL_TRUE);
  }
  glBindVertexArray(0);
  return 1;
}

void SolidsProp::ReleaseGraphicsResources(vtkWindow* /*window*/) { slots_.clear(); }

}  // namespace sounder
