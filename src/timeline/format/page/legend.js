// What the colours mean. It keeps its size as the view changes, so the plot does too.

function showLegend(trace, theme) {
  const entry = (colour, text) => element('span', '', swatch(colour), text);
  const stripes = palette => {
    const used = palette.slice(0, clamp(trace.kernelNames.length, 1, 3));
    return `linear-gradient(90deg, ${
        used.map((colour, at) => `${colour} 0 ${100 * (at + 1) / used.length}%`)})`;
  };
  const distinctlyColoured = trace.spanNames.slice(0, theme.spans.length);
  byId('legend').replaceChildren(
      entry(stripes(theme.kernels), 'Work-group'),
      entry(stripes(theme.finishing), 'After its first item ended'), entry(theme.busy, 'Core busy'),
      ...distinctlyColoured.map(
          (_, index) => entry(theme.spans[index], titled(trace.labels.spans, index, 30))),
      ...(trace.tracks.some(track => track.holdsSpans) ? [element('i', '', 'Taller rows show spans')] : []));
}
