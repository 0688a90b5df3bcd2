// The devices of a merged timeline side by side, each beside the first.

function table(headings, rows) {
  const line = (tag, cells) => element('tr', '', ...cells.map(cell => element(tag, '', cell)));
  return element('table', '', line('th', headings), ...rows.map(cells => line('td', cells)));
}

function formatRatio(time, first) {
  return time > 0 && first > 0 ? `${(time / first).toFixed(2)}×` : '';
}

function timesByKernel(trace, devices) {
  const times = trace.kernelNames.map(() => devices.map(() => 0));
  for (const {kernel, device, statistics} of trace.launches) {
    if (devices.includes(device)) times[kernel][devices.indexOf(device)] += statistics.duration;
  }
  return times;
}

function kernelComparison(trace, devices, origin) {
  const mostKernels = 8;
  const longest = [...timesByKernel(trace, devices).entries()]
                      .sort(([, a], [, b]) => Math.max(...b) - Math.max(...a))
                      .slice(0, mostKernels);
  return longest.map(([kernel, times]) => {
    const rows = times.map(
        (time, at) =>
            [origin(devices[at]), time > 0 ? formatDuration(time) : 'not run', formatRatio(time, times[0])]);
    const made = table([titled(trace.labels.kernels, kernel, 30)], rows);
    made.rows[0].cells[0].colSpan = 3;
    return made;
  });
}

/** Nothing if fewer than two devices did anything. */
function comparison(trace) {
  const devices = [...trace.devices.keys()].filter(index => trace.devices[index].statistics.workGroups > 0);
  if (devices.length < 2) return [];
  const origin = index => titled(trace.labels.origins, index, 18);
  const first = trace.devices[devices[0]].statistics.duration;
  const rows = devices.map(index => {
    const {duration, utilisation} = trace.devices[index].statistics;
    return [
      origin(index), formatDuration(duration), formatRatio(duration, first),
      `${Math.round(100 * utilisation)}%`
    ];
  });
  const mostDevicesByKernel = 4;
  return [
    element('h2', '', 'Side by side'),
    table(['', 'Time', 'Ratio', 'Busy'], rows),
    ...(devices.length <= mostDevicesByKernel ? kernelComparison(trace, devices, origin) : []),
  ];
}
