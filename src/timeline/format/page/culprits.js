// Finds the work-groups and the cores behind a launch's figures.

/** Calls `visit(track, index)` for each work-group of the launch. */
function forEachGroup(trace, launch, visit) {
  const {start, duration} = launch.statistics;
  for (const track of trace.tracks) {
    if (track.device !== launch.device || track.holdsSpans) continue;
    for (let at = firstEndingFrom(track, start); at < track.length && track.start[at] <= start + duration;
         ++at) {
      if (track.launch[at] === launch.index) visit(track, at);
    }
  }
}

/** Null for a launch with no record. `unusedCores` has only those that some other launch has shown. */
function culpritsOf(trace, launch) {
  let straggler = null;
  let longest = null;
  const lastEndOfCore = new Map();
  forEachGroup(trace, launch, (track, index) => {
    const {core} = track;
    const end = track.end[index];
    const group = {track, index, core, id: track.workGroup[index], end, duration: end - track.start[index]};
    if (!straggler || end > straggler.end) straggler = group;
    if (!longest || group.duration > longest.duration) longest = group;
    lastEndOfCore.set(core, Math.max(end, lastEndOfCore.get(core) ?? 0));
  });
  if (!straggler) return null;
  const [firstIdleCore] = [...lastEndOfCore].reduce((first, each) => each[1] < first[1] ? each : first);
  const known =
      new Set(trace.tracks.filter(track => track.device === launch.device).map(track => track.core));
  return {
    straggler,
    longest,
    firstIdleCore,
    unusedCores: [...known].filter(core => !lastEndOfCore.has(core))
  };
}
