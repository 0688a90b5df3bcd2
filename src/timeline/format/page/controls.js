// Turns the wheel, the pointer, keys and buttons into changes of the view. Each then calls `changed`.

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

function bindPointer(plot, changed) {
  const {canvas} = plot;
  let drag = null;
  canvas.addEventListener('pointerdown', event => {
    if (event.button > 1) return;
    const pans = event.shiftKey || event.button === 1;
    drag = (pans ? panningDrag : zoomingDrag)(plot, plot.pointOf(event), changed);
    canvas.setPointerCapture(event.pointerId);
    hideTooltip();
  });
  canvas.addEventListener(
      'pointermove', event => drag ? drag.move(plot.pointOf(event)) : showTooltip(plot, event));
  canvas.addEventListener('pointerup', event => drag?.finish(plot.pointOf(event)));
  canvas.addEventListener('lostpointercapture', () => {
    drag = null;
    byId('selection').hidden = true;
  });
  canvas.addEventListener('pointerleave', hideTooltip);
  canvas.addEventListener('dblclick', () => {
    plot.view.reset();
    changed();
  });
}

function bindCommands(view, launchList, changed) {
  const commands = [
    {keys: ['+', '='], button: 'zoom-in', run: () => view.time.zoom(2)},
    {keys: ['-'], button: 'zoom-out', run: () => view.time.zoom(1 / 2)},
    {keys: [']'], button: 'taller', run: () => view.rows.zoom(2)},
    {keys: ['['], button: 'shorter', run: () => view.rows.zoom(1 / 2)},
    {keys: ['0', 'Escape'], button: 'reset', run: () => view.reset()},
    {keys: ['ArrowLeft'], run: () => view.time.pan(-0.2)},
    {keys: ['ArrowRight'], run: () => view.time.pan(0.2)},
    {keys: ['ArrowUp'], run: () => view.rows.pan(-0.2)},
    {keys: ['ArrowDown'], run: () => view.rows.pan(0.2)},
    {keys: ['n', 'N'], run: () => launchList.step(1)},
    {keys: ['p', 'P'], run: () => launchList.step(-1)},
  ];
  const perform = command => {
    command.run();
    changed();
  };
  for (const command of commands) {
    if (command.button) byId(command.button).addEventListener('click', () => perform(command));
  }
  addEventListener('keydown', event => {
    // Many keyboards type brackets with AltGr, which some systems report as Ctrl and Alt together.
    const isBrowserShortcut = event.metaKey || (event.ctrlKey && !event.altKey);
    const command = commands.find(({keys}) => keys.includes(event.key));
    if (!command || isBrowserShortcut || event.target === byId('filter')) return;
    event.preventDefault();
    perform(command);
  });
}
