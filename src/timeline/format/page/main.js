// Decodes the trace and connects the parts of the page.

function main() {
  const trace = decodeTrace(byId('names').textContent, byId('numbers').textContent);
  byId('numbers').remove();
  const sections = buildSections(trace);
  const view = new View(trace, sections.reduce((count, section) => count + section.rows.length, 0));
  const plot = new Plot(byId('plot'), trace, sections, view);
  const launchList = new LaunchList(trace, launch => {
    view.choose(launch);
    changed();
  });

  let describedLaunch;
  let frameIsPending = false;

  function draw() {
    frameIsPending = false;
    plot.draw();
    const holdsSpans = band => band.tracks[0]?.holdsSpans;
    showLegend(trace, plot.theme, plot.layout.rows.some(row => row.bands.some(holdsSpans)));
    byId('range').value = sections.length > 0 ? `${formatDuration(view.time.length)} in view` : '';
    if (describedLaunch !== view.launch) {
      describedLaunch = view.launch;
      showSummary(trace, view.launch);
      launchList.mark(view.launch);
    }
  }

  function changed() {
    hideTooltip();
    if (!frameIsPending) requestAnimationFrame(draw);
    frameIsPending = true;
  }

  function configure() {
    const theme = readTheme();
    plot.configure(theme);
    launchList.configure(theme);
    draw();
  }

  configure();
  addEventListener('resize', configure);
  matchMedia('(prefers-color-scheme: dark)').addEventListener('change', configure);
  bindWheel(plot, changed);
  bindPointer(plot, changed);
  bindCommands(view, launchList, changed);
}

main();
