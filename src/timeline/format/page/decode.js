// Reads the trace that page.cpp wrote. Fields are listed in the order in which they were written.

/** Returns a function that yields the next number each time it is called. */
function numberReader(text) {
  const digits = 'ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/';
  const valueOfCode = Uint8Array.from({length: 128}, (_, code) => digits.indexOf(String.fromCharCode(code)));
  let position = 0;
  return () => {
    // Times outgrow the 32 bits that shifts work on.
    for (let number = 0, weight = 1;; weight *= 32) {
      const digit = valueOfCode[text.charCodeAt(position++)];
      number += (digit & 31) * weight;
      if (!(digit & 32)) return number;
    }
  };
}

function readStatistics(next) {
  return {
    workGroups: next(),
    cores: next(),
    coresUsed: next(),
    start: next(),
    duration: next(),
    utilisation: next() / 1000,
    tail: next(),
    balanceSaving: next(),
    unsplitSaving: next(),
  };
}

function readTrack(next, launches) {
  const [device, core, slot, depth, length] = [next(), next(), next(), next(), next()];
  const holdsSpans = depth > 0;
  const start = new Float64Array(length);
  const end = new Float64Array(length);
  const workGroup = new Float64Array(length);
  const launch = new Uint32Array(length);
  const name = new Uint32Array(length);
  // Running totals of the time before and after first ends, so that any run of slices sums in one step.
  const runningBefore = new Float64Array(length + 1);
  const finishingBefore = new Float64Array(length + 1);
  for (let i = 0, time = 0; i < length; ++i) {
    start[i] = time += next();
    end[i] = time += next();
    launch[i] = next();
    workGroup[i] = next();
    name[i] = holdsSpans ? next() : launches[launch[i]].kernel;
    const finishing = holdsSpans ? 0 : next();
    runningBefore[i + 1] = runningBefore[i] + (end[i] - start[i] - finishing);
    finishingBefore[i + 1] = finishingBefore[i] + finishing;
  }
  return {
    device,
    core,
    slot,
    holdsSpans,
    length,
    start,
    end,
    workGroup,
    launch,
    name,
    runningBefore,
    finishingBefore
  };
}

function decodeTrace(namesText, numbersText) {
  const names = JSON.parse(namesText);
  const next = numberReader(numbersText);
  const dropped = {workGroups: next(), spans: next()};
  const devices = names.devices.map(name => ({name, clockStep: next(), statistics: readStatistics(next)}));
  const readLaunch = (_, index) =>
      ({index, kernel: next(), device: next(), workGroupSize: next(), statistics: readStatistics(next)});
  const launches = Array.from({length: next()}, readLaunch);
  const tracks = Array.from({length: next()}, () => readTrack(next, launches));
  return {kernelNames: names.kernels, spanNames: names.spans, dropped, devices, launches, tracks};
}

function firstEnd(track, index) {
  return track.end[index] - (track.finishingBefore[index + 1] - track.finishingBefore[index]);
}

function sliceName(trace, track, index) {
  return (track.holdsSpans ? trace.spanNames : trace.kernelNames)[track.name[index]];
}

/** The first slice from index `low` on that ends at or after `time`, or the track's length. */
function firstEndingFrom(track, time, low = 0) {
  // The answer is usually close to `low`, so gallop before bisecting.
  let high = low;
  for (let stride = 1; high < track.length && track.end[high] < time; stride *= 2) {
    low = high + 1;
    high = Math.min(high + stride, track.length);
  }
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (track.end[middle] < time) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  return low;
}
