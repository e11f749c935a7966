#pragma once

#include <weir/box.hpp>

#include "primitives/frames/split.hpp"

namespace weir::boxes {

/// Where a tile lies in its matrix, in bytes.
struct Tile {
  int offset;
  int row_bytes;
  int rows;
};

struct Tiling : Box {
  Param<int> across;  ///< Tiles side by side. The ports go row by row.
  Constants<Tile> tiles;
  int row_bytes = 0;

 protected:
  /// The bytes from one token to the next, and from one row to the next.
  struct Steps {
    std::ptrdiff_t token, row;
  };

  /// Copies a tile of every token, in as few runs as can be.
  void copy_tiles(byte* to, Steps to_steps, const byte* from, Steps from_steps, Tile tile) const {
    if (granularity > tile.rows) {
      for (int r = 0; r < tile.rows; ++r)
        kernels::copy_strided(to + r * to_steps.row, to_steps.token, from + r * from_steps.row, from_steps.token,
                              tile.row_bytes, granularity);
    } else {
      for (int g = 0; g < granularity; ++g)
        kernels::copy_strided(to + g * to_steps.token, to_steps.row, from + g * from_steps.token, from_steps.row,
                              tile.row_bytes, tile.rows);
    }
  }
  static Shape matrix_shape(Setup& setup, const Port& port) {
    const Shape shape = shape_of(setup, port);
    setup.require(shape.rank >= 2, port, "takes matrices; for vectors use split and concatenate");
    return shape;
  }
  int tiles_down(Setup& setup, const PortFamily& family) const {
    const int count = family.ports.size();
    setup.require(across > 0 && count % across == 0, across, "must divide the %d tiles that are connected", count);
    return count / across;
  }
  void lay_out(Setup& setup, const Port& whole, const PortFamily& family) {
    const auto bytes_of_row = [&](const Port& port) {
      return static_cast<int>(setup[port].token.bytes() / setup[port].token.shape[0]);
    };
    row_bytes = bytes_of_row(whole);
    Tile* tile = setup.fill(tiles, family.ports.size());
    int offset = 0;
    for (int k = 0; k < tiles.size(); ++k) {
      tile[k] = {offset, bytes_of_row(family.ports[k]), setup[family.ports[k]].token.shape[0]};
      offset += tile[k].row_bytes;
      if ((k + 1) % across == 0) offset += (tile[k].rows - 1) * row_bytes;
    }
  }
};

/// Cuts each matrix into a grid of tiles, one for each output, as equal as can be.
///
///   out = [tile for band in array_split(x, n / across) for tile in array_split(band, across, axis=1)]
///
/// Example: {box: split_tiles, across: 2}
struct split_tiles : Tiling {
  Input<any> in;
  Outputs<any> out;
  WEIR_MEMBERS(in, out, across, tiles, row_bytes);

  void Configure(Setup& setup) {
    const Shape shape = matrix_shape(setup, in);
    const int down = tiles_down(setup, out);
    setup.require(down <= shape[0] && across <= shape[1], across,
                  "makes %d by %d tiles, too many for a %d by %d matrix", down, across, shape[0], shape[1]);
    for (int k = 0; k < out.size(); ++k) {
      Shape& tile = setup[out[k]].token.shape;
      tile.axes[0] = fair_share(shape[0], down, k / across);
      tile.axes[1] = fair_share(shape[1], across, k % across);
    }
    lay_out(setup, in, out);
  }
  void Apply() const {
    for (int k = 0; k < out.size(); ++k)
      copy_tiles(out[k], {out[k].width(), tiles[k].row_bytes}, in + tiles[k].offset, {in.width(), row_bytes}, tiles[k]);
  }
};
WEIR_BOX(split_tiles);

/// Puts a matrix together from a grid of tiles, one from each input. It undoes split_tiles.
///
///   y = block([[in0, in1], [in2, in3]])  for across = 2
///
/// Example: {box: join_tiles, across: 2}
struct join_tiles : Tiling {
  Inputs<any> in{{.shape = any_shape}};
  Output<any> out;
  WEIR_MEMBERS(in, out, across, tiles, row_bytes);

  void Configure(Setup& setup) {
    tiles_down(setup, in);
    Shape whole = matrix_shape(setup, in[0]);
    int64 rows = 0;
    int64 columns = 0;
    for (int k = 0; k < in.size(); ++k) {
      const int leftmost = k - k % across;
      const int topmost = k % across;
      Shape fitting = whole;
      fitting.axes[0] = matrix_shape(setup, in[leftmost])[0];
      fitting.axes[1] = matrix_shape(setup, in[topmost])[1];
      setup.require(shape_of(setup, in[k]) == fitting, in[k],
                    "must be %d by %d to fit the grid, and like in0 on any further axes", fitting[0], fitting[1]);
      if (k == leftmost) rows += fitting[0];
      if (k == topmost) columns += fitting[1];
    }
    whole.axes[0] = static_cast<int>(min<int64>(rows, INT32_MAX));
    whole.axes[1] = static_cast<int>(min<int64>(columns, INT32_MAX));
    set_shape(setup, out, whole, across);
    lay_out(setup, out, in);
  }
  void Apply() const {
    for (int k = 0; k < in.size(); ++k)
      copy_tiles(out + tiles[k].offset, {out.width(), row_bytes}, in[k], {in[k].width(), tiles[k].row_bytes}, tiles[k]);
  }
};
WEIR_BOX(join_tiles);

}  // namespace weir::boxes
