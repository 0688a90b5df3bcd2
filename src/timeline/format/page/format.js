// Numbers, names and colours as the reader sees them.

const timeUnits = [[1e9, 's'], [1e6, 'ms'], [1e3, 'µs'], [1, 'ns']];
const countFormat = new Intl.NumberFormat('en');

function unitFor(time) {
  return timeUnits.find(([size]) => time >= Math.max(1, size * 0.9995)) ?? timeUnits.at(-1);
}

/** To three significant figures, with a space that does not break. */
function formatDuration(time) {
  const [size, unit] = unitFor(time);
  const value = time / size;
  return `${size === 1 || value >= 999.5 ? Math.round(value) : value.toPrecision(3)}\u00a0${unit}`;
}

/** In the unit that suits `magnitude`, with the decimals needed to tell apart times `step` apart. */
function formatInstant(time, step = 1, magnitude = time) {
  const [size, unit] = unitFor(magnitude);
  const decimals = Math.max(0, Math.ceil(Math.log10(size / step) - 1e-9));
  return `${(time / size).toFixed(decimals)} ${unit}`;
}

function formatPercent(fraction) {
  return `${(100 * fraction).toFixed(1)}%`;
}

function counted(count, one, several = `${one}s`) {
  return `${countFormat.format(count)} ${count === 1 ? one : several}`;
}

function shortened(text, length) {
  return text.length > length ? `${text.slice(0, Math.max(0, length - 1))}…` : text;
}

function clamp(value, least, most) {
  return Math.max(least, Math.min(most, value));
}

function byId(id) {
  return document.getElementById(id);
}

/** Strings among the children become text nodes, so a name is never parsed as markup. */
function element(tag, className, ...children) {
  const node = document.createElement(tag);
  if (className) node.className = className;
  node.append(...children);
  return node;
}

/** A short name, with the whole of it on hovering. */
function titled(labels, index, length) {
  return Object.assign(element('span', '', labels.fitted(index, length)), {title: labels.whole[index]});
}

function swatch(colour) {
  const node = element('span', 'swatch');
  node.style.background = colour;
  return node;
}

function placeBox(node, left, top, width, height) {
  Object.assign(node.style, {left: `${left}px`, top: `${top}px`, width: `${width}px`, height: `${height}px`});
  node.hidden = false;
}

function readTheme() {
  const style = getComputedStyle(document.body);
  const colour = name => style.getPropertyValue(`--${name}`).trim();
  const plain = ['paper', 'rule', 'ink', 'muted', 'idle', 'busy', 'tail'];
  return {
    ...Object.fromEntries(plain.map(name => [name, colour(name)])),
    labelOnDeep: colour('label-on-deep'),
    labelOnPale: colour('label-on-pale'),
    labelOnFinishing: colour('label-on-finishing'),
    kernels: colour('kernels').split(/\s+/),
    finishing: colour('finishing').split(/\s+/),
    spans: colour('spans').split(/\s+/),
    fontFamily: style.fontFamily,
  };
}

function colourOf(palette, name) {
  return palette[name % palette.length];
}
