// Which stretch of time and which rows are on screen. Positions are fractions of the plot's width or height.

/** The visible part of a longer interval. */
class Extent {
  constructor(least, most, shortest) {
    Object.assign(this, {least, most, shortest});
    this.reset();
  }

  reset() {
    this.show(this.least, this.most - this.least);
  }

  show(from, length) {
    this.length = this.allowed(length);
    this.from = clamp(from - (this.length - length) / 2, this.least, this.most - this.length);
  }

  isWhole() {
    return this.length >= this.most - this.least;
  }

  allowed(length) {
    return Math.min(Math.max(length, this.shortest), this.most - this.least);
  }

  at(position) {
    return this.from + position * this.length;
  }

  zoom(factor, fixedPosition = 0.5) {
    const length = this.allowed(this.length / factor);
    this.show(this.at(fixedPosition) - fixedPosition * length, length);
  }

  zoomTo(positionA, positionB) {
    this.show(this.at(Math.min(positionA, positionB)), Math.abs(positionB - positionA) * this.length);
  }

  pan(distance) {
    this.show(this.at(distance), this.length);
  }
}

class View {
  constructor(trace, rowCount) {
    const first = trace.tracks.reduce((time, track) => Math.min(time, track.start[0]), Infinity);
    const last = trace.tracks.reduce((time, track) => Math.max(time, track.end.at(-1)), 0);
    const [from, length] = View.withMargin(Math.min(first, last), Math.max(0, last - first));
    this.time = new Extent(from, from + length, 10);
    this.rows = new Extent(0, 1, 1 / Math.max(1, rowCount));
    this.trace = trace;
    this.wholeRunLaunch = trace.launches.length === 1 ? trace.launches[0] : null;
    this.reset();
  }

  static withMargin(start, duration) {
    const margin = Math.max(duration / 100, 5);
    return [start - margin, duration + 2 * margin];
  }

  reset() {
    this.time.reset();
    this.rows.reset();
    this.select(this.wholeRunLaunch);
  }

  select(launch) {
    this.launch = launch;
    this.culprits = launch && culpritsOf(this.trace, launch);
  }

  /** A view that is already closer than the whole launch stays. */
  chooseFromPlot(launch) {
    this.time.length < launch.statistics.duration ? this.select(launch) : this.choose(launch);
  }

  choose(launch) {
    this.select(launch);
    const {workGroups, start, duration} = launch.statistics;
    if (workGroups > 0) this.time.show(...View.withMargin(start, duration));
  }
}
