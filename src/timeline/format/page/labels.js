// Short forms of names, which keep what tells each from the others.

/** A compiler names a lambda by its file's whole path. Folders stay only where two names need them. */
function withoutFolders(names) {
  const brief = names.map(name => name.replace(/(lambda at )(?:(?!:\d+:\d+\)).)*\//g, '$1'));
  const counts = new Map();
  for (const name of brief) counts.set(name, (counts.get(name) ?? 0) + 1);
  return brief.map((name, index) => counts.get(name) > 1 ? names[index] : name);
}

class Labels {
  constructor(names) {
    this.whole = names;
    this.names = withoutFolders(names);
    const root = new Map();
    this.words = this.names.map(name => {
      let choices = root;
      return (name.match(/\p{L}{1,12}|\d{1,12}|[^]/gu) ?? []).map(text => {
        const word = {text, choices};
        if (!choices.has(text)) choices.set(text, new Map());
        choices = choices.get(text);
        return word;
      });
    });
  }

  /** In about `length` characters: each word at which it parts from another name, then its end and start. */
  fitted(index, length) {
    if (this.names[index].length <= length) return this.names[index];
    const words = this.words[index];
    const kept = words.map(word => word.choices.size > 1);
    const text = () => words.map(
                                (word, at) => kept[at]     ? word.text :
                                    (kept[at - 1] ?? true) ? '…' :
                                                             '')
                           .join('');
    const keepWhileRoom = (first, step, room) => {
      for (let at = first; at >= 0 && at < words.length; at += step) {
        if (kept[at]) continue;
        kept[at] = true;
        if (text().length <= room) continue;
        kept[at] = false;
        return;
      }
    };
    keepWhileRoom(words.length - 1, -1, (text().length + length) / 2);
    keepWhileRoom(0, 1, length);
    return shortened(text(), length);
  }
}

/** A merge puts the rank or the file before each device's name. */
function originOf(device) {
  return device.name.slice(0, Math.max(0, device.name.lastIndexOf(': ')));
}

function labelsOf(trace) {
  const origins = trace.devices.map(originOf);
  const areDistinct = origins.every(Boolean) && new Set(origins).size === origins.length;
  const names = trace.devices.map(device => device.name);
  return {
    kernels: new Labels(trace.kernelNames),
    spans: new Labels(trace.spanNames),
    devices: new Labels(names),
    origins: new Labels(areDistinct ? origins : names),
  };
}
