// Where devices, cores and tracks go on the canvas, in whole device pixels so that thin rows stay crisp.

/** Gathers the tracks into a section for each device that did something, and a row for each core. */
function buildSections(trace) {
  const sections = trace.devices.map((device, index) => ({device, index, slotCount: 1, rows: []}));
  for (const track of trace.tracks) {
    const section = sections[track.device];
    if (section.rows.at(-1)?.core !== track.core) section.rows.push({core: track.core, slots: []});
    const slot = section.rows.at(-1).slots[track.slot] ??= {groups: [], spans: []};
    (track.holdsSpans ? slot.spans : slot.groups).push(track);
    section.slotCount = Math.max(section.slotCount, track.slot + 1);
  }
  const used = sections.filter(section => section.rows.length > 0);
  for (const {rows, device} of used) {
    // Cores that ran nothing count against utilisation, so they get rows, though their ids are unknown.
    while (rows.length < device.statistics.cores) rows.push({core: null, slots: []});
  }
  return used;
}

/** Shares `height` among `count` layers. Layers that get less than a pixel share a band. */
function divide(layers, count, top, height) {
  const bands = [];
  const gap = height / count >= 5 ? 1 : 0;
  layers.forEach((layer, index) => {
    const from = top + Math.floor(index * height / count);
    const to = top + Math.floor((index + 1) * height / count);
    if (bands.at(-1)?.top !== from) bands.push({top: from, height: Math.max(1, to - from - gap), layers: []});
    bands.at(-1).layers.push(layer);
  });
  return bands;
}

/** The bands of one row, each with the tracks to blend into it. Spans appear once their slot has room. */
function bandsOf(row, slotCount, top, height, hasRoomForSpans, scale) {
  return divide(row.slots, slotCount, top, height).flatMap(band => {
    const groups = {top: band.top, height: band.height, tracks: band.layers.flatMap(slot => slot.groups)};
    const {spans} = band.layers[0];
    if (!hasRoomForSpans || spans.length === 0) return [groups];
    const spansHeight = Math.floor(Math.min(0.6 * band.height, spans.length * 26 * scale));
    groups.height -= spansHeight + (band.height >= 12 ? 1 : 0);
    const spanBands = divide(spans, spans.length, band.top + band.height - spansHeight, spansHeight);
    return [groups, ...spanBands.map(({top, height, layers}) => ({top, height, tracks: layers}))];
  });
}

/** For a plot `height` pixels high. `scale` is the device pixel ratio. */
function measure(sections, extent, height, scale) {
  // The headings of many ranks would leave the rows no room.
  const headingAt = length => Math.floor(Math.min(24 * scale, height / 2 / sections.length / length));
  const rowCount = sections.reduce((count, section) => count + section.rows.length, 0);
  const pitch = Math.min((height - sections.length * headingAt(1)) / rowCount, 170 * scale) / extent.length;
  const headingHeight = headingAt(extent.length);
  return {pitch, headingHeight, fullHeight: sections.length * headingHeight + rowCount * pitch};
}

/** Scrolls to the device's section, or if that does not fit to one core's row, unless it is in sight. */
function reveal(sections, extent, height, scale, device, core) {
  const {pitch, headingHeight, fullHeight} = measure(sections, extent, height, scale);
  if (fullHeight <= height || extent.length >= 1) return;
  let top = 0;
  const section = sections.find(each => each.index === device);
  for (const each of sections.slice(0, sections.indexOf(section)))
    top += headingHeight + each.rows.length * pitch;
  let size = headingHeight + section.rows.length * pitch;
  if (size > height) {
    top += headingHeight + section.rows.findIndex(row => row.core === core) * pitch;
    size = pitch;
  }
  const pixelsPerUnit = (fullHeight - height) / (1 - extent.length);
  const scrolled = extent.from * pixelsPerUnit;
  if (top < scrolled || top + size > scrolled + height)
    extent.show((top + (size - height) / 2) / pixelsPerUnit, extent.length);
}

/** Places what is visible. */
function layOut(sections, extent, height, scale) {
  const {pitch, headingHeight, fullHeight} = measure(sections, extent, height, scale);
  const gap = pitch < 3 ? 0 : clamp(Math.round(pitch / 16), 1, Math.round(10 * scale));
  const scrolled = extent.length < 1 ? extent.from / (1 - extent.length) : 0;

  let y = -scrolled * Math.max(0, fullHeight - height);
  const placed = {pitch, headingHeight, sections: [], rows: [], bottom: Math.min(height, y + fullHeight)};
  for (const section of sections) {
    placed.sections.push(
        {section, top: Math.round(y), bottom: y + headingHeight + section.rows.length * pitch});
    y += headingHeight;
    const hasRoomForSpans = (pitch - gap) / section.slotCount >= 6;
    section.rows.forEach((row, index) => {
      const top = Math.round(y);
      y += pitch;
      const bottom = Math.max(top + 1, Math.round(y));
      if (bottom <= 0 || top >= height) return;
      const filled = bottom - top - gap;
      const bands = bandsOf(row, section.slotCount, top, filled, hasRoomForSpans, scale);
      placed.rows.push({core: row.core, index, top, bottom, height: filled, bands});
    });
  }
  return placed;
}
