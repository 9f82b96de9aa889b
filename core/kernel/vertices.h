#pragma once

#include "core/kernel/cubes.h"

#ifdef __CUDACC__
#define SOUNDER_UNROLL  // nvcc does so unasked
#else
#define SOUNDER_UNROLL _Pragma("GCC unroll 3")
#endif

namespace sounder::kernel {

struct alignas(8) Vertex {
  float position[3];
  /// Of unit length, towards lower values.
  float normal[3];
};

/// Atomically keeps in `nearest` the least distance, which isn't negative, in the high 32 bits,
/// with its `number` in the low 32. `nearest` must start as all ones.
SOUNDER_SHARED void keep_nearest(U64* nearest, float distance, U32 number) {
#ifdef __CUDA_ARCH__
  atomicMin(nearest, U64(__float_as_uint(distance)) << 32 | number);
#else
  U32 bits = 0;
  __builtin_memcpy(&bits, &distance, sizeof bits);
  const U64 found = U64(bits) << 32 | number;
  U64 known = __atomic_load_n(nearest, __ATOMIC_RELAXED);
  while (found < known && !__atomic_compare_exchange_n(nearest, &known, found, true,
                                                       __ATOMIC_RELAXED, __ATOMIC_RELAXED)) {
  }
#endif
}

/// The indices of an edge's two ends among `points`.
SOUNDER_SHARED void ends_of(const Points& points, const Edge& edge, int* from, int* to) {
  points.locate(edge.point, static_cast<int>(edge.plane) - points.first, from);
  for (U32 d = 0; d < 3; ++d) to[d] = from[d] + (d == edge.axis ? 1 : 0);
}

/// Finds where on its edge each vertex lies, and the field's gradient there.
struct PlaceVertices {
  Points points;
  Coordinate coordinates[3];
  double level;
  Edge* edges;
  Vertex* vertices;

  SOUNDER_SHARED void operator()(long long at) const {
    if (points.element == Element::f32) {
      place<float>(at);
    } else {
      place<double>(at);
    }
  }

 private:
  template <class T>
  SOUNDER_SHARED T value(int i, int j, int k) const {
    return points.value<T>(i, j, k);
  }

  template <class T>
  SOUNDER_SHARED void place(long long at) const {
    int from[3];
    int to[3];
    ends_of(points, edges[at], from, to);
    const double first = value<T>(from[0], from[1], from[2]);
    const double rise = value<T>(to[0], to[1], to[2]) - first;
    const double share = (level - first) / rise;
    edges[at].share = share;

    const auto weight = static_cast<float>(share);
    const auto unit = static_cast<T>(1 / fabs(rise));
    float slope[3] = {0, 0, 0};
    add_gradient(from, unit, 1 - weight, slope);
    add_gradient(to, unit, weight, slope);
    const float scale = -1 / sqrtf(slope[0] * slope[0] + slope[1] * slope[1] + slope[2] * slope[2]);
    const bool known = scale < 0 && present(finite_or_missing(scale));
    Vertex vertex;
    for (int c = 0; c < 3; ++c) {
      const float start = *coordinates[c].at(from);
      vertex.position[c] = start + weight * (*coordinates[c].at(to) - start);
      vertex.normal[c] = known ? slope[c] * scale : static_cast<float>(c == 2);
    }
    vertices[at] = vertex;
  }

  /// Adds `weight` times the gradient at point `p` to `sum`. It uses differences along the
  /// lattice's axes, which are centred where both neighbours are present.
  template <class T>
  SOUNDER_SHARED void add_gradient(const int* p, T unit, float weight, float* sum) const {
    const T own = value<T>(p[0], p[1], p[2]);
    const float* here[3] = {coordinates[0].at(p), coordinates[1].at(p), coordinates[2].at(p)};
    float rise[3];
    float run[3][3];
    SOUNDER_UNROLL
    for (int d = 0; d < 3; ++d) {
      const int x = d == 0 ? 1 : 0;
      const int y = d == 1 ? 1 : 0;
      const int z = d == 2 ? 1 : 0;
      const T before = p[d] > 0 ? value<T>(p[0] - x, p[1] - y, p[2] - z) : missing<T>();
      const T after =
          p[d] + 1 < points.size[d] ? value<T>(p[0] + x, p[1] + y, p[2] + z) : missing<T>();
      rise[d] = static_cast<float>(
          ((present(after) ? after : own) - (present(before) ? before : own)) * unit);
      for (int c = 0; c < 3; ++c) {
        const int stride = coordinates[c].stride[d];
        run[d][c] = here[c][present(after) ? stride : 0] - here[c][present(before) ? -stride : 0];
      }
    }
    // Cramer's rule.
    float across[3][3];
    SOUNDER_UNROLL
    for (int d = 0; d < 3; ++d) {
      const float* a = run[(d + 1) % 3];
      const float* b = run[(d + 2) % 3];
      across[d][0] = a[1] * b[2] - a[2] * b[1];
      across[d][1] = a[2] * b[0] - a[0] * b[2];
      across[d][2] = a[0] * b[1] - a[1] * b[0];
    }
    const float volume =
        run[0][0] * across[0][0] + run[0][1] * across[0][1] + run[0][2] * across[0][2];
    if (volume == 0) return;
    const float scale = weight / volume;
    for (int c = 0; c < 3; ++c) {
      sum[c] += scale * (rise[0] * across[0][c] + rise[1] * across[1][c] + rise[2] * across[2][c]);
    }
  }
};

/// Joins the pieces of a mesh.
struct CopyWords {
  const U32* from;
  U32* to;

  SOUNDER_SHARED void operator()(long long at) const { to[at] = from[at]; }
};

/// For each plane, how many of `count` edges start in the planes before it.
struct FindPlanes {
  const Edge* edges;
  U32 count;
  U32* starts;

  SOUNDER_SHARED void operator()(long long plane) const {
    U32 low = 0;
    for (U32 high = count; low < high;) {
      const U32 middle = low + (high - low) / 2;
      if (edges[middle].plane < plane) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    starts[plane] = low;
  }
};

/// Another field's values at the vertices, in its own type.
struct Interpolate {
  Points points;
  const Edge* edges;
  void* out;
  /// Takes the value at the nearer end of each edge instead.
  bool nearest;

  SOUNDER_SHARED void operator()(long long at) const {
    const Edge edge = edges[at];
    int from[3];
    int to[3];
    ends_of(points, edge, from, to);
    const double first = points.at(from);
    const double second = points.at(to);
    const double nearer = edge.share > 0.5 ? second : first;
    const double value =
        nearest ? nearer : finite_or_missing(first + edge.share * (second - first));
    if (points.element == Element::f32) {
      static_cast<float*>(out)[at] = static_cast<float>(value);
    } else {
      static_cast<double*>(out)[at] = value;
    }
  }
};

/// Finds the triangle that a line of sight meets first, and of its corners the nearest.
struct PickVertex {
  const Vertex* vertices;
  const U32* corners;
  /// Gives a position's two offsets from the line, and its distance along it.
  float sight[3][4];
  /// What has a larger z is cut off.
  float deepest;
  /// Gets the distance and number of the vertex, packed by `keep_nearest`.
  U64* nearest;

  SOUNDER_SHARED void operator()(long long triangle) const {
    const U32* own = corners + 3 * triangle;
    float seen[3][3];
    for (int v = 0; v < 3; ++v) {
      const float* p = vertices[own[v]].position;
      for (int c = 0; c < 3; ++c) {
        seen[v][c] = sight[c][0] * p[0] + sight[c][1] * p[1] + sight[c][2] * p[2] + sight[c][3];
      }
    }
    float weights[3];
    for (int v = 0; v < 3; ++v) {
      const float* a = seen[(v + 1) % 3];
      const float* b = seen[(v + 2) % 3];
      weights[v] = a[0] * b[1] - a[1] * b[0];
    }
    const float sum = weights[0] + weights[1] + weights[2];
    float distance = 0;
    float z = 0;
    int best = 0;
    for (int v = 0; v < 3; ++v) {
      weights[v] /= sum;
      if (!(weights[v] >= 0)) return;
      distance += weights[v] * seen[v][2];
      z += weights[v] * vertices[own[v]].position[2];
      if (weights[v] > weights[best]) best = v;
    }
    if (distance >= 0 && z <= deepest) keep_nearest(nearest, distance, own[best]);
  }
};

}  // namespace sounder::kernel
