// Paints slices into pixels. A frame's cost is bounded by its pixels and tracks, not by the number of slices:
// all the slices within one pixel are summed in one step.

function channelsOf(colour) {
  return [1, 3, 5].map(offset => parseInt(colour.slice(offset, offset + 2), 16));
}

/** One line of pixels, in which colours add up by the share of each pixel that they cover. */
class Scanline {
  constructor(width) {
    this.width = width;
    this.sums = new Float32Array(4 * width);
    this.pixels = new Uint8ClampedArray(4 * width);
  }

  add(x, weight, colour) {
    const sums = this.sums;
    sums[4 * x] += weight * colour[0];
    sums[4 * x + 1] += weight * colour[1];
    sums[4 * x + 2] += weight * colour[2];
    sums[4 * x + 3] += weight;
  }

  cover(from, to, colour) {
    const left = Math.max(from, 0);
    const right = Math.min(to, this.width);
    if (right <= left) return;
    for (let x = Math.floor(left); x < right; ++x)
      this.add(x, Math.min(x + 1, right) - Math.max(x, left), colour);
  }

  /**
   * Turns the sums of `trackCount` tracks into pixels, marks in `covered` where any fell, and clears them.
   */
  resolve(trackCount, covered) {
    const {sums, pixels} = this;
    // Without a floor, one straggler among a core's 32 slots would be invisible.
    const leastOpacity = 0.4;
    pixels.fill(0);
    for (let at = 0; at < sums.length; at += 4) {
      const weight = sums[at + 3];
      if (weight === 0) continue;
      const share = 1 / weight;
      pixels[at] = sums[at] * share;
      pixels[at + 1] = sums[at + 1] * share;
      pixels[at + 2] = sums[at + 2] * share;
      pixels[at + 3] = 255 * (leastOpacity + (1 - leastOpacity) * weight / trackCount);
      covered[at >> 2] = 1;
    }
    sums.fill(0);
    return pixels;
  }
}

class Raster {
  constructor(width, height, theme) {
    this.image = new ImageData(width, height);
    this.line = new Scanline(width);
    this.kernels = theme.kernels.map(channelsOf);
    this.spans = theme.spans.map(channelsOf);
    this.finishing = theme.finishing.map(channelsOf);
  }

  clear() {
    this.image.data.fill(0);
  }

  /** Paints a row, and returns a flag for each column that says whether the core held anything there. */
  paintRow(row, time) {
    const {data, width, height} = this.image;
    const covered = new Uint8Array(width);
    for (const band of row.bands) {
      const top = Math.max(band.top, 0);
      const bottom = Math.min(band.top + band.height, height);
      for (const track of band.tracks) this.addTrack(track, time, band.height >= 3);
      const pixels = this.line.resolve(band.tracks.length, covered);
      for (let y = top; y < bottom; ++y) data.set(pixels, 4 * width * y);
    }
    return covered;
  }

  addTrack(track, time, separateSlices) {
    const line = this.line;
    const origin = time.from;
    const perNanosecond = line.width / time.length;
    const palette = track.holdsSpans ? this.spans : this.kernels;
    let index = firstEndingFrom(track, origin);
    while (index < track.length) {
      const left = (track.start[index] - origin) * perNanosecond;
      if (left >= line.width) break;
      const right = (track.end[index] - origin) * perNanosecond;
      const colour = colourOf(palette, track.name[index]);
      const laterColour = colourOf(this.finishing, track.name[index]);
      const x = Math.floor(left);
      if (x >= 0 && right < x + 1) {
        const after = firstEndingFrom(track, origin + (x + 1) / perNanosecond, index + 1);
        const running = track.runningBefore[after] - track.runningBefore[index];
        const finishing = track.finishingBefore[after] - track.finishingBefore[index];
        // Slices of no length still leave a mark.
        line.add(x, running + finishing > 0 ? running * perNanosecond : 0.5, colour);
        line.add(x, finishing * perNanosecond, laterColour);
        index = after;
      } else {
        const drawnRight = separateSlices && right - left >= 4 ? Math.round(right) - 1 : right;
        const middle = Math.min((firstEnd(track, index) - origin) * perNanosecond, drawnRight);
        line.cover(left, middle, colour);
        line.cover(middle, drawnRight, laterColour);
        ++index;
      }
    }
  }
}
