#pragma once

// Marching cubes on bits. Each row of points is cut into words of 32, and a cube or an edge is
// represented by the bit of its lowest point. Only the first step reads the field; the others skip
// a word at a time where the surface isn't. The steps run in the order in which they stand here.

#include "core/kernel/points.h"

namespace sounder::kernel {

SOUNDER_SHARED U32 count_bits(U32 bits) {
#ifdef __CUDA_ARCH__
  return __popc(bits);
#else
  return __builtin_popcount(bits);
#endif
}

SOUNDER_SHARED U32 lowest_bit(U32 bits) {
#ifdef __CUDA_ARCH__
  return __ffs(bits) - 1;
#else
  return __builtin_ctz(bits);
#endif
}

constexpr int kWordBits = 32;

struct alignas(8) Signs {
  /// A bit for each point whose value is at or above the level.
  U32 above;
  U32 present;
};

/// For one word of points, a bit for each edge along each axis, and for each cube, that the surface
/// passes through.
struct alignas(16) Cuts {
  U32 edges[3];
  U32 cubes;
};

struct alignas(8) Counts {
  U32 vertices;
  U32 triangles;
};

/// Sums stop at the largest number, so that a mesh that is too large shows as such.
struct AddCounts {
  SOUNDER_SHARED Counts operator()(Counts a, Counts b) const {
    const U32 vertices = a.vertices + b.vertices;
    const U32 triangles = a.triangles + b.triangles;
    return {vertices < a.vertices ? ~0U : vertices, triangles < a.triangles ? ~0U : triangles};
  }
};

/// Where a vertex lies: `share` of the way from a point to the next one along an axis.
struct alignas(16) Edge {
  /// The number of the edge's first point within its plane of the lattice.
  U32 point;
  U32 plane : 30;
  U32 axis : 2;
  double share;
};

/// The triangles of a cube whose corners above the level are the bits x + 2y + 4z of the index.
/// Each takes three of the low nibbles, which are edges, and the highest nibble counts them. Edge
/// 4a + u + 2v runs along axis a, at u and v on the next two axes.
using CubeCase = U64;
constexpr int kCaseCountShift = 60;

struct Words {
  Points points;
  U32 per_row;
  const CubeCase* cases;
  Signs* signs;
  Cuts* cuts;
  /// At first each word's numbers of vertices and triangles; after the prefix sum, the totals of
  /// all words before it.
  Counts* counts;

  struct Place {
    U32 word;
    int j;
    int k;
  };
  SOUNDER_SHARED Place place(long long at) const {
    const U32 row = static_cast<U32>(at) / per_row;
    const U32 k = row / points.size[1];
    return {static_cast<U32>(at) - row * per_row, static_cast<int>(row - k * points.size[1]),
            static_cast<int>(k)};
  }
  SOUNDER_SHARED long long per_plane() const {
    return static_cast<long long>(per_row) * points.size[1];
  }
  /// The signs of a word and of the first points of the next.
  SOUNDER_SHARED void window(long long at, bool last, U64& above, U64& there) const {
    const Signs own = signs[at];
    const Signs next = last ? Signs{0, 0} : signs[at + 1];
    above = own.above | U64(next.above) << kWordBits;
    there = own.present | U64(next.present) << kWordBits;
  }
  /// Calls `window` for the four rows of points at the corners of a word's cubes, with y varying
  /// before z.
  SOUNDER_SHARED void rows(long long at, bool last, U64* above, U64& all_present) const {
    all_present = ~U64(0);
    for (int r = 0; r < 4; ++r) {
      U64 there = 0;
      window(at + (r & 1) * per_row + (r >> 1) * per_plane(), last, above[r], there);
      all_present &= there;
    }
  }
  SOUNDER_SHARED CubeCase case_at(const U64* above, U32 bit) const {
    return cases[(above[0] >> bit & 3) | (above[1] >> bit & 3) << 2 | (above[2] >> bit & 3) << 4 |
                 (above[3] >> bit & 3) << 6];
  }
};

/// Fills `signs`. Each back end has its own way to turn values into bits.
struct Classify {
  Words words;
  /// In the field's working type.
  double level;
};

/// Finds the cubes with corners on both sides and none missing, and counts their triangles.
struct FindCubes {
  Words words;

  SOUNDER_SHARED void operator()(long long at) const {
    const Words::Place place = words.place(at);
    U32 cubes = 0;
    U32 triangles = 0;
    if (place.j + 1 < words.points.size[1] && place.k + 1 < words.points.size[2]) {
      U64 above[4];
      U64 whole = 0;
      words.rows(at, place.word + 1 == words.per_row, above, whole);
      const U64 any = above[0] | above[1] | above[2] | above[3];
      const U64 all = above[0] & above[1] & above[2] & above[3];
      cubes = static_cast<U32>(whole & whole >> 1 & (any | any >> 1) & ~(all & all >> 1));
      for (U32 left = cubes; left != 0; left &= left - 1) {
        triangles += static_cast<U32>(words.case_at(above, lowest_bit(left)) >> kCaseCountShift);
      }
    }
    words.cuts[at].cubes = cubes;
    words.counts[at].triangles = triangles;
  }
};

/// Finds, in the cubes from FindCubes, the edges that the surface cuts. Each is one vertex.
struct FindEdges {
  Words words;

  SOUNDER_SHARED void operator()(long long at) const {
    const Words::Place place = words.place(at);
    const long long row = words.per_row;
    const long long plane = words.per_plane();
    U32 used[3] = {0, 0, 0};
    for (int r = 0; r < 4; ++r) {
      const int back = r & 1;
      const int below = r >> 1;
      if (place.j < back || place.k < below) continue;
      const long long other = at - back * row - below * plane;
      const U32 cubes = words.cuts[other].cubes;
      const U32 carried = place.word > 0 ? words.cuts[other - 1].cubes >> (kWordBits - 1) : 0;
      used[0] |= cubes;
      if (back == 0) used[1] |= cubes | cubes << 1 | carried;
      if (below == 0) used[2] |= cubes | cubes << 1 | carried;
    }
    U64 above = 0;
    U64 there = 0;
    words.window(at, place.word + 1 == words.per_row, above, there);
    used[0] &= static_cast<U32>(above ^ above >> 1);
    if (used[1] != 0) used[1] &= static_cast<U32>(above) ^ words.signs[at + row].above;
    if (used[2] != 0) used[2] &= static_cast<U32>(above) ^ words.signs[at + plane].above;
    for (int axis = 0; axis < 3; ++axis) words.cuts[at].edges[axis] = used[axis];
    words.counts[at].vertices = count_bits(used[0]) + count_bits(used[1]) + count_bits(used[2]);
  }
};

/// Lists each word's edges, axis by axis, and its triangles, once the counts are summed.
struct ListTriangles {
  Words words;
  /// The word of item 0, from which the counts were summed.
  long long first_word;
  /// The whole mesh's number for the first of `edges`.
  U32 first_vertex;
  Edge* edges;
  U32* corners;

  SOUNDER_SHARED void operator()(long long item) const {
    const long long at = first_word + item;
    const Cuts own = words.cuts[at];
    if ((own.edges[0] | own.edges[1] | own.edges[2] | own.cubes) == 0) return;
    const Counts before = words.counts[at];
    const Words::Place place = words.place(at);
    const U32 first = place.j * words.points.size[0] + place.word * kWordBits;
    const auto plane = static_cast<U32>(words.points.first + place.k);
    Edge* edge = edges + before.vertices;
    for (U32 axis = 0; axis < 3; ++axis) {
      for (U32 left = own.edges[axis]; left != 0; left &= left - 1) {
        *edge++ = {first + lowest_bit(left), plane, axis, 0};
      }
    }
    if (own.cubes == 0) return;
    U64 above[4];
    U64 whole = 0;
    words.rows(at, place.word + 1 == words.per_row, above, whole);
    U32* corner = corners + 3LL * before.triangles;
    for (U32 left = own.cubes; left != 0; left &= left - 1) {
      const U32 bit = lowest_bit(left);
      CubeCase triangles = words.case_at(above, bit);
      for (U32 n = 3 * static_cast<U32>(triangles >> kCaseCountShift); n > 0; --n) {
        *corner++ = first_vertex + vertex_on(at, bit, triangles & 15);
        triangles >>= 4;
      }
    }
  }

 private:
  SOUNDER_SHARED U32 vertex_on(long long at, U32 bit, U32 edge) const {
    const U32 axis = edge >> 2;
    const U32 turned = (edge & 3) << (axis + 1);
    const U32 start = turned | turned >> 3;  // its lower corner, in the low three bits
    bit += start & 1;
    at += bit / kWordBits + (start >> 1 & 1) * words.per_row + (start >> 2 & 1) * words.per_plane();
    const Cuts cuts = words.cuts[at];
    const U32 earlier = (1U << bit % kWordBits) - 1;
    return words.counts[at].vertices + count_bits(cuts.edges[0] & (axis == 0 ? earlier : ~0U)) +
           count_bits(cuts.edges[1] & (axis == 1 ? earlier : 0U - (axis >> 1))) +
           count_bits(cuts.edges[2] & (axis == 2 ? earlier : 0U));
  }
};

}  // namespace sounder::kernel
