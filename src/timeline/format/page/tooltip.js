// The details of the slice under the pointer.

function sliceDetails(trace, track, index) {
  const launch = trace.launches[track.launch[index]];
  const [start, end] = [track.start[index], track.end[index]];
  const instant = time => formatInstant(time, 1, end);
  const common = [
    ['Launch', `${launch.index}`],
    ['Work-group', `${track.workGroup[index]}`],
    ['Core', `${track.core}`],
    ['Start', instant(start)],
    ['Duration', formatInstant(end - start)],
  ];
  if (track.holdsSpans) {
    return [['Kernel', shortened(trace.kernelNames[launch.kernel], 200)], ...common, ['End', instant(end)]];
  }
  return [...common, ['First end', instant(firstEnd(track, index))], ['Last end', instant(end)]];
}

function hideTooltip() {
  byId('tooltip').hidden = byId('highlight').hidden = true;
}

function showTooltip(plot, event) {
  const found = plot.sliceAt(plot.pointOf(event));
  if (!found) return hideTooltip();
  const {band, track, index} = found;
  const [left, right] = [track.start, track.end].map(times => clamp(plot.xOf(times[index]), 0, plot.width));
  plot.overlay(byId('highlight'), left, band.top, Math.max(1, right - left), band.height);

  const tooltip = byId('tooltip');
  const details = sliceDetails(plot.trace, track, index);
  const cells = details.flatMap(([term, value]) => [element('dt', '', term), element('dd', '', value)]);
  const title = element('b', '', shortened(sliceName(plot.trace, track, index), 400));
  tooltip.replaceChildren(title, element('dl', '', ...cells));
  tooltip.hidden = false;
  const beside = (pointer, size, limit) =>
      `${Math.max(0, pointer + 16 + size < limit ? pointer + 16 : pointer - 16 - size)}px`;
  tooltip.style.left = beside(event.clientX, tooltip.offsetWidth, innerWidth);
  tooltip.style.top = beside(event.clientY, tooltip.offsetHeight, innerHeight);
}
