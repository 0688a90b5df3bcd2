// Draws the canvas: axis, rows, labels and the chosen launch's tail. Coordinates are device pixels from the
// top left of the rows' area.

/** The least of 1, 2, 5, 10, 20 and so on that is at least `least`. */
function roundStep(least) {
  const power = 10 ** Math.floor(Math.log10(Math.max(least, 1)));
  return power * [1, 2, 5, 10].find(multiple => multiple * power >= least);
}

class Plot {
  constructor(canvas, trace, sections, view) {
    Object.assign(this, {canvas, trace, sections, view, context: canvas.getContext('2d')});
    this.layer = document.createElement('canvas');
  }

  /** Call before the first drawing, and when the size or the theme changes. */
  configure(theme) {
    const {canvas, layer} = this;
    const scale = devicePixelRatio;
    canvas.width = Math.round(canvas.clientWidth * scale);
    canvas.height = Math.round(canvas.clientHeight * scale);
    Object.assign(this, {theme, scale, left: Math.round(52 * scale), top: Math.round(24 * scale)});
    this.width = layer.width = Math.max(1, canvas.width - this.left - Math.round(16 * scale));
    this.height = layer.height = Math.max(1, canvas.height - this.top);
    this.raster = new Raster(this.width, this.height, theme);
  }

  xOf(time) {
    return (time - this.view.time.from) / this.view.time.length * this.width;
  }

  pointOf(event) {
    return {x: event.offsetX * this.scale - this.left, y: event.offsetY * this.scale - this.top};
  }

  /** Lays an element of the stage over a rectangle of the plot. */
  overlay(node, left, top, width, height) {
    placeBox(node, ...[left + this.left, top + this.top, width, height].map(length => length / this.scale));
  }

  revealLaunch() {
    const {launch, culprits, rows} = this.view;
    if (culprits)
      reveal(this.sections, rows, this.height, this.scale, launch.device, culprits.straggler.core);
  }

  showsSpans() {
    return this.layout.rows.some(row => row.bands.some(band => band.tracks[0]?.holdsSpans));
  }

  draw() {
    const {context, canvas} = this;
    this.layout = layOut(this.sections, this.view.rows, this.height, this.scale);
    context.setTransform(1, 0, 0, 1, 0, 0);
    this.fill(this.theme.paper, 0, 0, canvas.width, canvas.height);
    context.translate(this.left, this.top);
    context.textBaseline = 'middle';
    if (this.sections.length === 0) {
      this.setText(this.theme.muted, 'center', 15);
      context.fillText('No work-groups were recorded.', this.width / 2, this.height / 2);
      return;
    }
    this.drawAxis();
    this.clipped(-this.left, () => this.drawCoreLabels());
    this.clipped(0, () => {
      this.drawRows();
      this.drawSliceLabels();
      this.drawHeadings();
      this.drawTail();
      this.outlineStraggler();
    });
  }

  fill(colour, left, top, width, height) {
    this.context.fillStyle = colour;
    this.context.fillRect(left, top, width, height);
  }

  setText(colour, textAlign, size = 11, weight = 400) {
    const font = `${weight} ${size * this.scale}px ${this.theme.fontFamily}`;
    Object.assign(this.context, {fillStyle: colour, textAlign, font});
  }

  clipped(left, drawInside) {
    this.context.save();
    this.context.beginPath();
    this.context.rect(left, 0, this.width - left, this.height);
    this.context.clip();
    drawInside();
    this.context.restore();
  }

  drawAxis() {
    const {context, scale, theme, view: {time}} = this;
    const last = time.at(1);
    this.setText(theme.muted, 'center');
    const labelWidth = context.measureText(formatInstant(last, time.length / 20)).width;
    const step = roundStep((labelWidth + 40 * scale) / this.width * time.length);
    const firstTick = Math.max(0, Math.ceil(time.from / step));
    for (let count = 0; count <= time.length / step; ++count) {
      const instant = (firstTick + count) * step;
      const x = Math.round(this.xOf(instant));
      if (x > this.width) break;
      this.fill(theme.rule, x, -5 * scale, 1, this.layout.bottom + 5 * scale);
      context.fillStyle = theme.muted;
      const centre = Math.min(x, this.canvas.width - this.left - labelWidth / 2);
      context.fillText(formatInstant(instant, step, last), centre, -14 * scale);
    }
  }

  drawCoreLabels() {
    const {context, scale, layout} = this;
    const stride = 2 ** Math.max(0, Math.ceil(Math.log2(15 * scale / layout.pitch)));
    this.setText(this.theme.muted, 'right');
    const write = (text, y) => context.fillText(text, -8 * scale, y, this.left - 10 * scale);
    for (const {top} of this.legibleSections()) write('core', top + layout.headingHeight / 2);
    for (const row of layout.rows) {
      if (row.index % stride === 0) write(row.core ?? 'unused', row.top + row.height / 2);
    }
  }

  drawRows() {
    const {raster, theme} = this;
    raster.clear();
    for (const row of this.layout.rows) {
      const covered = raster.paintRow(row, this.view.time);
      this.fill(theme.idle, 0, row.top, this.width, row.height);
      this.context.fillStyle = theme.busy;
      for (let from = covered.indexOf(1); from >= 0;) {
        const gap = covered.indexOf(0, from);
        const to = gap < 0 ? this.width : gap;
        this.context.fillRect(from, row.top, to - from, row.height);
        from = covered.indexOf(1, to);
      }
    }
    this.layer.getContext('2d').putImageData(raster.image, 0, 0);
    this.context.drawImage(this.layer, 0, 0);
  }

  drawSliceLabels() {
    for (const band of this.layout.rows.flatMap(row => row.bands)) {
      if (band.height >= 12 * this.scale && band.tracks.length === 1) this.labelBand(band, band.tracks[0]);
    }
  }

  labelBand(band, track) {
    const {context, scale, theme, view: {time}} = this;
    const padding = 4 * scale;
    const narrowest = 30 * scale;
    this.setText(theme.labelOnPale, 'left');
    // A slice wide enough for a label must cross one of these sample points.
    let next = 0;
    for (let x = 0; x < this.width; x += narrowest) {
      const index = firstEndingFrom(track, time.at(x / this.width), next);
      if (index === track.length) return;
      const left = Math.max(0, this.xOf(track.start[index]));
      if (left > x) continue;
      next = index + 1;
      // The label goes on the longer of the slice's two colours.
      const right = Math.min(this.width, this.xOf(track.end[index]));
      const middle = clamp(this.xOf(firstEnd(track, index)), left, right);
      const onFinishing = right - middle > middle - left;
      const room = Math.max(right - middle, middle - left) - 2 * padding;
      if (room < narrowest) continue;
      context.fillStyle = track.holdsSpans ? theme.labelOnPale :
          onFinishing                      ? theme.labelOnFinishing :
                                             theme.labelOnDeep;
      const text = this.labelOf(track, index, Math.floor(room / (6 * scale)));
      context.fillText(text, (onFinishing ? middle : left) + padding, band.top + band.height / 2, room);
    }
  }

  labelOf(track, index, characters) {
    const {kernels, spans} = this.trace.labels;
    if (track.holdsSpans) return spans.fitted(track.name[index], characters);
    const id = `group ${track.workGroup[index]}`;
    const rest = characters - id.length - 3;
    if (rest >= 6) return `${id} · ${kernels.fitted(track.name[index], rest)}`;
    return id.length <= characters ? id : '';
  }

  legibleSections() {
    return this.layout.headingHeight >= 12 * this.scale ? this.layout.sections : [];
  }

  headingOf(section) {
    return this.trace.labels.devices.fitted(
        section.index, Math.min(80, Math.floor(this.width / this.scale / 7.5)));
  }

  drawHeadings() {
    this.setText(this.theme.ink, 'left', 12, 600);
    for (const {section, top} of this.legibleSections()) {
      this.context.fillText(this.headingOf(section), 0, top + this.layout.headingHeight / 2);
    }
  }

  outlineStraggler() {
    const {context, scale, view: {launch, culprits}} = this;
    if (!culprits || launch.statistics.tail === 0) return;
    const {track, index} = culprits.straggler;
    const band = this.layout.rows.flatMap(row => row.bands).find(each => each.tracks.includes(track));
    if (!band) return;
    const [left, right] =
        [track.start, track.end].map(times => clamp(this.xOf(times[index]), -9, this.width + 9));
    Object.assign(context, {strokeStyle: this.theme.tail, lineWidth: scale});
    context.strokeRect(left - scale / 2, band.top - scale / 2, right - left + scale, band.height + scale);
  }

  drawTail() {
    const {context, scale, theme, layout, view: {launch}} = this;
    if (!launch || launch.statistics.tail === 0) return;
    const {start, duration, tail} = launch.statistics;
    const {section, top, bottom} = layout.sections.find(placed => placed.section.index === launch.device);
    const [left, right] = [start + duration - tail, start + duration].map(
        time => Math.round(clamp(this.xOf(time), -10 * scale, this.width + 10 * scale)));
    const rule = top + layout.headingHeight - Math.round(4 * scale);
    const thickness = Math.max(1, Math.round(scale));
    this.fill(theme.tail, left, rule, right - left, thickness);
    for (const x of [left, right]) this.fill(theme.tail, x, rule, thickness, bottom - rule);

    this.setText(theme.tail, 'right', 12, 600);
    const text = `tail ${formatDuration(tail)}`;
    const labelRight = Math.min(right, this.width);
    const taken = context.measureText(`${this.headingOf(section)}  ${text}`).width;
    if (left < this.width && labelRight > taken) context.fillText(text, labelRight, rule - 9 * scale);
  }

  /** The slice nearest to a point and within a few pixels of it, or null. */
  sliceAt({x, y}) {
    const row = this.layout.rows.find(row => y >= row.top && y < row.bottom);
    if (!row || x < 0 || x > this.width || y < 0) return null;
    const time = this.view.time.at(x / this.width);
    let nearest = null;
    let leastDistance = 6 * this.scale;
    for (const band of row.bands) {
      const down = Math.max(0, band.top - y, y - (band.top + band.height - 1));
      for (const track of band.tracks) {
        const next = firstEndingFrom(track, time);
        for (const index of [next - 1, next].filter(index => index >= 0 && index < track.length)) {
          const across = Math.max(0, this.xOf(track.start[index]) - x, x - this.xOf(track.end[index]));
          if (across + down >= leastDistance) continue;
          leastDistance = across + down;
          nearest = {band, track, index};
        }
      }
    }
    return nearest;
  }
}
