// Turns keys and buttons into changes of the view. Each then calls `changed`.

function bindCommands(view, launchList, changed) {
  const reset = () => {
    view.reset();
    launchList.clearFilter();
  };
  const commands = [
    {keys: ['+', '='], button: 'zoom-in', run: () => view.time.zoom(2)},
    {keys: ['-'], button: 'zoom-out', run: () => view.time.zoom(1 / 2)},
    {keys: [']'], button: 'taller', run: () => view.rows.zoom(2)},
    {keys: ['['], button: 'shorter', run: () => view.rows.zoom(1 / 2)},
    {keys: ['0', 'Escape'], button: 'reset', run: reset},
    {keys: ['ArrowLeft'], run: () => view.time.pan(-0.2)},
    {keys: ['ArrowRight'], run: () => view.time.pan(0.2)},
    {keys: ['ArrowUp'], run: () => view.rows.pan(-0.2)},
    {keys: ['ArrowDown'], run: () => view.rows.pan(0.2)},
    {keys: ['n', 'N'], run: () => launchList.step(1)},
    {keys: ['p', 'P'], run: () => launchList.step(-1)},
  ];
  const perform = command => {
    command.run();
    changed();
  };
  for (const command of commands) {
    if (command.button) byId(command.button).addEventListener('click', () => perform(command));
  }
  // Two taps are not meant as one, since the second asks for a bar's details.
  let isTouch = false;
  byId('plot').addEventListener('pointerdown', event => isTouch = event.pointerType === 'touch');
  byId('plot').addEventListener('dblclick', () => isTouch || perform({run: reset}));
  addEventListener('keydown', event => {
    // Many keyboards type brackets with AltGr, which some systems report as Ctrl and Alt together.
    const isBrowserShortcut = event.metaKey || (event.ctrlKey && !event.altKey);
    const command = commands.find(({keys}) => keys.includes(event.key));
    const isOfControl = event.target === byId('filter') ?
        event.key !== 'Escape' :
        event.target === byId('order') && event.key.startsWith('Arrow');
    if (!command || isBrowserShortcut || isOfControl) return;
    event.preventDefault();
    perform(command);
  });
}
