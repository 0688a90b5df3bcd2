// The statistics in words, and the legend. Every figure comes from summary.cpp.

function figure(title, value, fraction, colour, sentence) {
  const bar = element('div', '');
  Object.assign(bar.style, {width: `${100 * fraction}%`, background: `var(--${colour})`});
  const heading = element('h3', '', `${title} `, element('b', '', value));
  return element('section', 'figure', heading, element('div', 'meter', bar), element('p', '', sentence));
}

function balanceFigures(statistics, launchCount) {
  const {cores, coresUsed, duration, utilisation, tail, balanceSaving, unsplitSaving} = statistics;
  if (duration === 0) return [element('p', '', 'That is too short for the clock to show the balance.')];
  const unused = coresUsed < cores ? ` ${counted(cores - coresUsed, 'core')} ran nothing.` : '';
  const utilisationWords =
      `On average, ${(utilisation * cores).toFixed(1)} of ${counted(cores, 'core')} had work.${unused}`;
  const tailWords =
      `${formatPercent(tail / duration)} of the time passed after the first core ran out of work` +
      (launchCount > 1 ? ' in each launch.' : '.');
  const unsplit = unsplitSaving < balanceSaving ?
      ` With work-groups kept whole, it saves at most ${formatDuration(unsplitSaving)}.` :
      '';
  const savingWords = `Spread evenly, the work would take ${formatDuration(duration - balanceSaving)}, ` +
      `or ${formatPercent(balanceSaving / duration)} less.${unsplit}`;
  return [
    figure('Utilisation', formatPercent(utilisation), utilisation, 'accent', utilisationWords),
    figure('Tail', formatDuration(tail), tail / duration, 'tail', tailWords),
    figure(
        'Perfect balance saves', formatDuration(balanceSaving), balanceSaving / duration, 'muted',
        savingWords),
  ];
}

function report(title, introduction, statistics, device, launchCount) {
  return [
    element('h2', '', title),
    element('p', '', introduction),
    ...(statistics.workGroups > 0 ? balanceFigures(statistics, launchCount) : []),
    element('p', '', `The clock ticks in steps of ${formatDuration(device.clockStep)}.`),
  ];
}

function launchReport(trace, {index, kernel, device: deviceIndex, workGroupSize, statistics}) {
  const device = trace.devices[deviceIndex];
  const introduction = `Launch ${index} ran ${counted(statistics.workGroups, 'work-group')} of ` +
      `${counted(workGroupSize, 'item')} in ${formatDuration(statistics.duration)} on ${device.name}.`;
  return report(trace.kernelNames[kernel], introduction, statistics, device, 1);
}

function deviceReport(trace, device, index) {
  const {workGroups, duration} = device.statistics;
  if (workGroups === 0) return [];
  const launchCount = trace.launches.filter(launch => launch.device === index).length;
  const introduction =
      `${counted(launchCount, 'launch', 'launches')} ran ${counted(workGroups, 'work-group')} ` +
      `in ${formatDuration(duration)}${launchCount > 1 ? ', not counting the time between launches' : ''}.`;
  return report(device.name, introduction, device.statistics, device, launchCount);
}

/** Describes one launch, or each device's whole run if `launch` is null. */
function showSummary(trace, launch) {
  const parts = launch ? launchReport(trace, launch) :
                         trace.devices.flatMap((device, index) => deviceReport(trace, device, index));
  if (parts.length === 0) parts.push(element('h2', '', 'No work-groups were recorded.'));
  const {workGroups, spans} = trace.dropped;
  if (workGroups + spans > 0) {
    const warning =
        `A full buffer dropped ${counted(workGroups, 'work-group')} and ${counted(spans, 'span')}, ` +
        'which the timeline leaves out.';
    parts.unshift(element('p', 'warning', warning));
  }
  byId('summary').replaceChildren(...parts);
}

function showLegend(trace, theme, spansAreVisible) {
  const entry = (colour, text) => element('span', '', swatch(colour), text);
  const kernels = theme.kernels.slice(0, clamp(trace.kernelNames.length, 1, 3));
  const stripes = kernels.map((colour, index) => `${colour} 0 ${100 * (index + 1) / kernels.length}%`);
  const entries = [
    entry(`linear-gradient(90deg, ${stripes.join()})`, 'Work-group'),
    entry(theme.finishing, 'After its first item ended'),
    entry(theme.busy, 'Core busy'),
  ];
  if (spansAreVisible) {
    const distinctlyColoured = trace.spanNames.slice(0, theme.spans.length);
    entries.push(...distinctlyColoured.map((name, index) => entry(colourOf(theme.spans, index), name)));
  } else if (trace.tracks.some(track => track.holdsSpans)) {
    entries.push(element('span', '', element('i', '', 'Taller rows show spans')));
  }
  byId('legend').replaceChildren(...entries);
}
