// Decodes the trace and connects the parts of the page.

function main() {
  const trace = decodeTrace(byId('names').textContent, byId('numbers').textContent);
  byId('numbers').remove();
  trace.labels = labelsOf(trace);
  const sections = buildSections(trace);
  const view = new View(trace, sections.reduce((count, section) => count + section.rows.length, 0));
  const plot = new Plot(byId('plot'), trace, sections, view);
  const launchList = new LaunchList(trace, choose, changed);
  const address = new Address(trace, view, launchList);

  let describedLaunch;
  let frameIsPending = false;

  function draw() {
    frameIsPending = false;
    plot.draw();
    byId('legend').classList.toggle('spans-in-sight', plot.showsSpans());
    byId('range').value = sections.length > 0 ? `${formatDuration(view.time.length)} in view` : '';
    if (describedLaunch !== view.launch) {
      describedLaunch = view.launch;
      showSummary(trace, view, choose);
      launchList.mark(view.launch);
    }
  }

  function changed() {
    hideTooltip();
    address.saveSoon();
    if (!frameIsPending) requestAnimationFrame(draw);
    frameIsPending = true;
  }

  function choose(launch) {
    view.choose(launch);
    plot.revealLaunch();
    changed();
  }

  function configure() {
    const theme = readTheme();
    showLegend(trace, theme);
    plot.configure(theme);
    launchList.configure(theme);
    draw();
  }

  function restore() {
    address.restore();
    if (!location.hash.includes('rows=')) plot.revealLaunch();
    draw();
  }

  configure();
  restore();
  addEventListener('hashchange', restore);
  addEventListener('resize', configure);
  matchMedia('(prefers-color-scheme: dark)').addEventListener('change', configure);
  bindWheel(plot, changed);
  bindPointer(plot, changed);
  bindCommands(view, launchList, changed);
}

main();
