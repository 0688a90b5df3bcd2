// Turns the mouse and fingers on the plot into changes of the view. Each then calls `changed`.

function bindWheel(plot, changed) {
  const {time, rows} = plot.view;
  plot.canvas.addEventListener('wheel', event => {
    event.preventDefault();
    const {x, y} = plot.pointOf(event);
    const pixelsPerUnit = event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : 30;
    const [across, down] = [event.deltaX * pixelsPerUnit, event.deltaY * pixelsPerUnit];
    const factor = distance => Math.exp(-distance / 400);
    if (event.shiftKey) {
      // Some systems report a shifted wheel as horizontal.
      rows.zoom(factor(down || across), clamp(y / plot.layout.bottom, 0, 1));
    } else if (Math.abs(across) > Math.abs(down)) {
      time.pan(across * plot.scale / plot.width);
    } else {
      time.zoom(factor(down), clamp(x / plot.width, 0, 1));
    }
    changed();
  }, {passive: false});
}

function panningDrag(plot, origin, changed) {
  let previous = origin;
  return {
    move(point) {
      plot.view.time.pan((previous.x - point.x) / plot.width);
      plot.view.rows.pan((previous.y - point.y) / plot.height);
      previous = point;
      changed();
    },
    finish() {},
  };
}

function zoomingDrag(plot, origin, changed) {
  const {width, layout: {bottom}} = plot;
  // A drag that stays nearly level selects time alone.
  const boxTo = point => {
    const ordered = (a, b, most) => [Math.min(a, b), Math.max(a, b)].map(value => clamp(value, 0, most));
    const selectsRows = Math.abs(point.y - origin.y) > 30 * plot.scale;
    return [
      ...ordered(origin.x, point.x, width),
      ...(selectsRows ? ordered(origin.y, point.y, bottom) : [0, bottom])
    ];
  };
  return {
    move(point) {
      const [left, right, upper, lower] = boxTo(point);
      plot.overlay(byId('selection'), left, upper, right - left, lower - upper);
    },
    finish(point) {
      const [left, right, upper, lower] = boxTo(point);
      if (right - left < 4 * plot.scale) return;
      plot.view.time.zoomTo(left / width, right / width);
      if (lower > upper) plot.view.rows.zoomTo(upper / bottom, lower / bottom);
      changed();
    },
  };
}

/** Fingers that are apart along an axis zoom it. `before` and `after` each have both fingers' points. */
function pinch(plot, before, after) {
  for (const [extent, axis, size] of [
           [plot.view.time, 'x', plot.width], [plot.view.rows, 'y', plot.layout.bottom]]) {
    const spread = ([a, b]) => Math.abs(a[axis] - b[axis]);
    const middle = ([a, b]) => (a[axis] + b[axis]) / 2 / size;
    if (Math.min(spread(before), spread(after)) > 30 * plot.scale)
      extent.zoom(spread(after) / spread(before), clamp(middle(before), 0, 1));
    extent.pan(middle(before) - middle(after));
  }
}

/** A bar of the chosen launch shows its details, which a finger cannot get by hovering. */
function tap(plot, event, changed) {
  const found = plot.sliceAt(plot.pointOf(event));
  const launch = found && plot.trace.launches[found.track.launch[found.index]];
  if (!launch || launch === plot.view.launch) return showTooltip(plot, event);
  plot.view.chooseFromPlot(launch);
  changed();
}

function bindPointer(plot, changed) {
  const {canvas} = plot;
  const pressed = new Map();  // The latest point of each pointer.
  let drag = null;
  let tapOrigin = null;
  canvas.addEventListener('pointerdown', event => {
    if (event.button > 1) return;
    const point = plot.pointOf(event);
    pressed.set(event.pointerId, point);
    const isAlone = pressed.size === 1;
    const pans = event.shiftKey || event.button === 1 || event.pointerType === 'touch';
    drag = isAlone ? (pans ? panningDrag : zoomingDrag)(plot, point, changed) : null;
    tapOrigin = isAlone && event.button === 0 ? point : null;
    canvas.setPointerCapture(event.pointerId);
    hideTooltip();
  });
  canvas.addEventListener('pointermove', event => {
    if (!pressed.has(event.pointerId)) return showTooltip(plot, event);
    const point = plot.pointOf(event);
    const before = [...pressed.values()];
    pressed.set(event.pointerId, point);
    const slack = (event.pointerType === 'touch' ? 8 : 4) * plot.scale;
    if (tapOrigin && Math.hypot(point.x - tapOrigin.x, point.y - tapOrigin.y) < slack) return;
    tapOrigin = null;
    if (pressed.size !== 2) return drag?.move(point);
    pinch(plot, before, [...pressed.values()]);
    changed();
  });
  const release = event => {
    pressed.delete(event.pointerId);
    drag = tapOrigin = null;
    byId('selection').hidden = true;
  };
  canvas.addEventListener('pointerup', event => {
    tapOrigin ? tap(plot, event, changed) : drag?.finish(plot.pointOf(event));
    release(event);
  });
  canvas.addEventListener('pointercancel', release);
  canvas.addEventListener('pointerleave', event => event.pointerType === 'touch' || hideTooltip());
}
