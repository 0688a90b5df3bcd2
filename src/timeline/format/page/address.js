// Keeps the view in the page's address, so that a reload or a link brings it back.

class Address {
  constructor(trace, view, launchList) {
    Object.assign(this, {trace, view, launchList});
    addEventListener('beforeunload', () => this.save());
  }

  /** Browsers refuse an address that changes in every frame. */
  saveSoon() {
    clearTimeout(this.timer);
    this.timer = setTimeout(() => this.save(), 200);
  }

  save() {
    const {view, launchList} = this;
    const text = extent => extent.isWhole() ? '' : `${extent.from}_${extent.length}`;
    const state = Object.entries({
      launch: view.launch === view.wholeRunLaunch ? '' : view.launch.index,
      time: text(view.time),
      rows: text(view.rows),
      ...launchList.choices(),
    });
    history.replaceState(null, '', `#${new URLSearchParams(state.filter(([, value]) => value !== ''))}`);
  }

  /** What makes no sense for this trace is left out. */
  restore() {
    const {trace, view, launchList} = this;
    const state = new URLSearchParams(location.hash.slice(1));
    view.reset();
    const launch = trace.launches[parseInt(state.get('launch'))];
    if (launch) view.choose(launch);
    for (const name of ['time', 'rows']) {
      const numbers = state.get(name)?.split('_').map(parseFloat) ?? [];
      if (numbers.length === 2 && numbers.every(Number.isFinite)) view[name].show(...numbers);
    }
    launchList.setChoices({filter: state.get('filter') ?? '', order: state.get('order') ?? ''});
  }
}
