// The statistics in words. Every figure comes from summary.cpp.

function figure(title, value, fraction, colour, sentences) {
  const bar = element('div', '');
  Object.assign(bar.style, {width: `${100 * fraction}%`, background: `var(--${colour})`});
  const heading = element('h3', '', `${title} `, element('b', '', value));
  const words = element('p', '', sentences.filter(Boolean).join(' '));
  return element('section', 'figure', heading, element('div', 'meter', bar), words);
}

function unusedWords(count, known) {
  if (count === 0) return '';
  const named = known.slice(0, 4);
  const ids = named.length === 0 ?
      '' :
      `${named.length < count ? ', among them' : ':'} ${named.map(core => `core ${core}`).join(', ')}`;
  return `${counted(count, 'core')} ran nothing${ids}.`;
}

function limitWords(unsplitSaving, longest) {
  const limit = longest ? `work-group ${longest.id} alone takes ${formatDuration(longest.duration)}` :
                          'long work-groups are the limit';
  const saving = unsplitSaving === 0 ? 'nothing' : `at most ${formatDuration(unsplitSaving)}`;
  return `But ${limit}, so moving whole work-groups saves ${saving}. Split the work more finely.`;
}

/** `culprits` is null for several launches. */
function balanceFigures(statistics, culprits) {
  const {cores, coresUsed, duration, utilisation, tail, balanceSaving, unsplitSaving} = statistics;
  if (duration === 0) return [element('p', '', 'That is too short for the clock to show the balance.')];
  const {straggler, longest, firstIdleCore, unusedCores = []} = culprits ?? {};
  const idleCore = culprits && tail > 0 ? `core ${firstIdleCore}` : 'the first core';
  return [
    figure(
        'Utilisation', formatPercent(utilisation), utilisation, 'accent',
        [
          `On average, ${(utilisation * cores).toFixed(1)} of ${counted(cores, 'core')} had work.`,
          unusedWords(cores - coresUsed, unusedCores),
        ]),
    figure(
        'Tail', formatDuration(tail), tail / duration, 'tail',
        [
          `${formatPercent(tail / duration)} of the time passed after ${idleCore} ran out of work${
              culprits ? '' : ' in each launch'}.`,
          straggler && `Work-group ${straggler.id}, on core ${straggler.core}, ended last.`,
        ]),
    figure(
        'Perfect balance saves', formatDuration(balanceSaving), balanceSaving / duration, 'muted',
        [
          `Spread evenly, the work would take ${formatDuration(duration - balanceSaving)}, or ${
              formatPercent(balanceSaving / duration)} less.`,
          unsplitSaving < balanceSaving && limitWords(unsplitSaving, longest),
        ]),
  ];
}

function clockWords(device) {
  return element('p', '', `The clock ticks in steps of ${formatDuration(device.clockStep)}.`);
}

function launchReport(trace, {index, kernel, device: deviceIndex, workGroupSize, statistics}, culprits) {
  const device = trace.devices[deviceIndex];
  const introduction = `Launch ${index} ran ${counted(statistics.workGroups, 'work-group')} of ` +
      `${counted(workGroupSize, 'item')} in ${formatDuration(statistics.duration)} on ${device.name}.`;
  return [
    element('h2', '', titled(trace.labels.kernels, kernel, Infinity)),
    element('p', '', introduction),
    ...(culprits ? balanceFigures(statistics, culprits) : []),
    clockWords(device),
  ];
}

function worstLaunches(launches, onChoose) {
  const lead = (words, figureName) => {
    const worst = launches.reduce(
        (most, each) => each.statistics[figureName] > most.statistics[figureName] ? each : most);
    const button = element('button', 'lead', `launch ${worst.index}`);
    button.addEventListener('click', () => onChoose(worst));
    return element('p', '', `${words}: `, button, `, ${formatDuration(worst.statistics[figureName])}.`);
  };
  return [lead('Longest', 'duration'), lead('Most waste', 'balanceSaving')];
}

function deviceReport(trace, device, index, onChoose) {
  const {workGroups, duration} = device.statistics;
  if (workGroups === 0) return [];
  const launches = trace.launches.filter(launch => launch.device === index);
  const areSeveral = launches.length > 1;
  const introduction =
      `${counted(launches.length, 'launch', 'launches')} ran ${counted(workGroups, 'work-group')} ` +
      `in ${formatDuration(duration)}${areSeveral ? ', not counting the time between launches' : ''}.`;
  return [
    element('h2', '', device.name),
    element('p', '', introduction),
    ...(areSeveral ? worstLaunches(launches, onChoose) : []),
    ...balanceFigures(device.statistics, areSeveral ? null : culpritsOf(trace, launches[0])),
    clockWords(device),
  ];
}

/** Describes the chosen launch, or else each device's whole run. */
function showSummary(trace, {launch, culprits}, onChoose) {
  const parts = launch ? launchReport(trace, launch, culprits) : [
    ...comparison(trace),
    ...trace.devices.flatMap((device, index) => deviceReport(trace, device, index, onChoose)),
  ];
  if (parts.length === 0) parts.push(element('h2', '', 'No work-groups were recorded.'));
  const {workGroups, spans} = trace.dropped;
  if (workGroups + spans > 0) {
    const warning =
        `A full buffer dropped ${counted(workGroups, 'work-group')} and ${counted(spans, 'span')}, ` +
        'which the timeline leaves out.';
    parts.unshift(element('p', 'warning', warning));
  }
  byId('summary').replaceChildren(...parts);
  byId('summary').scrollTop = 0;
}
