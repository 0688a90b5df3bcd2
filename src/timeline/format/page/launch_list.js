// The list of launches. Only the entries in sight exist as elements, as there may be very many.

class LaunchList {
  static entryHeight = 46;

  constructor(trace, onChoose) {
    Object.assign(this, {trace, onChoose, matching: trace.launches, chosen: null});
    this.scroller = byId('launches');
    this.entries = new Map();
    this.scroller.addEventListener('scroll', () => this.render());
    byId('filter').addEventListener('input', event => this.filter(event.target.value.toLowerCase()));
  }

  configure(theme) {
    this.theme = theme;
    this.rebuild();
  }

  filter(text) {
    const matches = this.trace.kernelNames.map(name => name.toLowerCase().includes(text));
    this.matching = this.trace.launches.filter(launch => matches[launch.kernel]);
    this.scroller.scrollTop = 0;
    this.rebuild();
  }

  /** Chooses the launch `offset` entries from the chosen one. */
  step(offset) {
    const position = clamp(this.matching.indexOf(this.chosen) + offset, 0, this.matching.length - 1);
    if (this.matching.length > 0) this.onChoose(this.matching[position]);
  }

  mark(launch) {
    this.chosen = launch;
    const {scroller} = this;
    const top = this.matching.indexOf(launch) * LaunchList.entryHeight;
    if (top >= 0) {
      scroller.scrollTop =
          clamp(scroller.scrollTop, top + LaunchList.entryHeight - scroller.clientHeight, top);
    }
    this.render();
  }

  rebuild() {
    this.entries.clear();
    byId('launch-rows').replaceChildren();
    byId('launch-rows').style.height = `${this.matching.length * LaunchList.entryHeight}px`;
    this.render();
  }

  // Entries that stay in sight are kept, so that they keep the keyboard's focus.
  render() {
    const {scrollTop, clientHeight} = this.scroller;
    const first = Math.max(0, Math.floor(scrollTop / LaunchList.entryHeight) - 1);
    const end =
        Math.min(this.matching.length, Math.ceil((scrollTop + clientHeight) / LaunchList.entryHeight) + 1);
    for (const [position, entry] of this.entries) {
      if (position >= first && position < end) continue;
      entry.remove();
      this.entries.delete(position);
    }
    for (let position = end - 1; position >= first; --position) {
      if (!this.entries.has(position)) {
        this.entries.set(position, this.makeEntry(position));
        byId('launch-rows').insertBefore(this.entries.get(position), this.entries.get(position + 1) ?? null);
      }
      this.entries.get(position).setAttribute('aria-current', this.matching[position] === this.chosen);
    }
  }

  makeEntry(position) {
    const launch = this.matching[position];
    const {workGroups, duration, utilisation} = launch.statistics;
    const name = this.trace.kernelNames[launch.kernel];
    const facts = [`#${launch.index}`, counted(workGroups, 'group'), formatDuration(duration)];
    if (duration > 0) facts.push(`${Math.round(100 * utilisation)}% busy`);
    // A merge puts the rank before each device's name.
    const [rank, device] = this.trace.devices[launch.device].name.split(': ');
    if (device) facts.splice(1, 0, shortened(rank, 12));
    const title = element('div', '', swatch(colourOf(this.theme.kernels, launch.kernel)), name);
    const entry = element('button', 'launch', title, element('div', '', facts.join(' · ')));
    entry.title = name;
    entry.style.top = `${position * LaunchList.entryHeight}px`;
    entry.style.height = `${LaunchList.entryHeight}px`;
    entry.addEventListener('click', () => this.onChoose(launch));
    return entry;
  }
}
