// The list of launches. Only the entries in sight exist as elements, as there may be very many.

class LaunchList {
  constructor(trace, onChoose, onRearrange) {
    Object.assign(this, {trace, onChoose, matching: trace.launches, chosen: null});
    this.namesOrigins = trace.devices.length > 1;
    this.entryHeight = this.namesOrigins ? 62 : 46;
    this.scroller = byId('launches');
    this.entries = new Map();
    this.scroller.addEventListener('scroll', () => this.render());
    for (const control of [byId('filter'), byId('order')]) {
      control.addEventListener('input', () => {
        this.arrange();
        onRearrange();
      });
    }
    byId('filter').addEventListener('keydown', event => {
      if (event.key === 'Enter' && this.matching.length > 0) onChoose(this.matching[0]);
    });
  }

  configure(theme) {
    this.theme = theme;
    this.rebuild();
  }

  choices() {
    return {filter: byId('filter').value, order: byId('order').value};
  }

  setChoices({filter, order}) {
    byId('filter').value = filter;
    byId('order').value = order;
    if (byId('order').selectedIndex < 0) byId('order').selectedIndex = 0;
    this.arrange();
    this.mark(this.chosen);
  }

  clearFilter() {
    if (byId('filter').value !== '') this.setChoices({...this.choices(), filter: ''});
  }

  /** The launch of that number comes first, and then those whose kernel or origin has the text. */
  arrange() {
    const {launches, kernelNames, devices} = this.trace;
    const {filter, order} = this.choices();
    const text = filter.trim().toLowerCase();
    const has = name => name.toLowerCase().includes(text);
    const [kernels, origins] = [kernelNames.map(has), devices.map(originOf).map(has)];
    const numbered = launches[parseInt(text.match(/^(?:launch|#)?\s*(\d[\d,]*)$/)?.[1].replaceAll(',', ''))];
    this.matching =
        launches.filter(each => each !== numbered && (kernels[each.kernel] || origins[each.device]));
    if (order) this.matching.sort((a, b) => b.statistics[order] - a.statistics[order]);
    if (numbered) this.matching.unshift(numbered);
    byId('no-match').hidden = this.matching.length > 0 || text === '';
    byId('no-match').textContent = `No launch has the number or the name “${filter.trim()}”.`;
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
    const top = this.matching.indexOf(launch) * this.entryHeight;
    // The list stays still under a pointer, or a second click would be on another entry.
    if (top >= 0 && launch !== this.clicked) {
      scroller.scrollTop = clamp(scroller.scrollTop, top + this.entryHeight - scroller.clientHeight, top);
    }
    this.clicked = null;
    this.render();
  }

  rebuild() {
    this.entries.clear();
    byId('launch-rows').replaceChildren();
    byId('launch-rows').style.height = `${this.matching.length * this.entryHeight}px`;
    this.render();
  }

  // Entries that stay in sight are kept, so that they keep the keyboard's focus.
  render() {
    const {scrollTop, clientHeight} = this.scroller;
    const first = Math.max(0, Math.floor(scrollTop / this.entryHeight) - 1);
    const end = Math.min(this.matching.length, Math.ceil((scrollTop + clientHeight) / this.entryHeight) + 1);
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
    const {duration, utilisation, balanceSaving} = launch.statistics;
    const {kernels, origins} = this.trace.labels;
    const characters = Math.floor((this.scroller.clientWidth - 52) / 7.2);
    const facts = [`Launch ${launch.index}`, formatDuration(duration)];
    if (duration > 0) {
      const isByWaste = this.choices().order === 'balanceSaving';
      facts.push(
          isByWaste ? `${formatDuration(balanceSaving)} wasted` : `${Math.round(100 * utilisation)}% busy`);
    }
    const lines = [
      element(
          'div', '', swatch(colourOf(this.theme.kernels, launch.kernel)),
          titled(kernels, launch.kernel, characters)),
      element('div', '', facts.join(' · ')),
    ];
    if (this.namesOrigins) lines.push(element('div', '', titled(origins, launch.device, characters)));
    const entry = element('button', 'launch', ...lines);
    entry.style.top = `${position * this.entryHeight}px`;
    entry.style.height = `${this.entryHeight}px`;
    entry.addEventListener('click', () => this.onChoose(this.clicked = launch));
    return entry;
  }
}
