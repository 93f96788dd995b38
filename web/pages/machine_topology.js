// The topology as nested boxes. What belongs to one core alone is named once, in a key, so 256 threads fit a screen.
import { el, note } from '../parts/dom.js';
import { bytes, counted, percent } from '../parts/format.js';

/** @import { Component } from 'spmvd-api' */
/** @import { Child } from '../parts/dom.js' */

/** With more cores than this, they are drawn without their own caches. */
const DETAILED_CORES_MAX = 16;

/** @type {Partial<Record<Component['type'], [kind: string, name: string]>>} */
const LOOKS = {
  package: ['package', 'Package'],
  die: ['group', 'Die'],
  group: ['group', 'Group'],
  numa_node: ['memory', 'NUMA node'],
  core: ['core', 'Core'],
  gpu: ['device', 'GPU'],
  network: ['device', 'Network'],
};

/** @param {Component} component */
const isCache = ({ type }) => /^l\d$/.test(type);

/** @param {Component} component */
function labelOf(component) {
  const { type, index, size_bytes: size, name, kind } = component;
  if (isCache(component)) return `${type.toUpperCase()} ${bytes(size)}`;
  return `${LOOKS[type]?.[1] ?? type} ${name ?? index}${size ? `, ${bytes(size)}` : ''}${kind ? `, kind ${kind}` : ''}`;
}

/** @param {Component[]} components */
export function topologyBoxes(components) {
  /** @type {Component[][]} */
  const children = components.map(() => []);
  for (const component of components) if (component.parent !== null) children[component.parent].push(component);
  const isDetailed = components.filter(({ type }) => type === 'core').length <= DETAILED_CORES_MAX;
  /** @type {Map<number, HTMLElement>} */
  const cpus = new Map();
  /** How many cores there are of each description. @type {Map<string, number>} */
  const key = new Map();

  /** The core that has this cache to itself, with the caches on the way. @param {Component} component @returns {Component[] | null} */
  function privateChain(component) {
    if (component.type === 'core') return [component];
    const rest = isCache(component) && children[component.id].length === 1 && privateChain(children[component.id][0]);
    return rest ? [component, ...rest] : null;
  }

  /** @param {string} kind @param {Child} label @param {Component} holder */
  function box(kind, label, holder) {
    const [memory, others] = [true, false].map((wanted) =>
      children[holder.id].filter(({ type }) => (type === 'numa_node') === wanted),
    );
    return el(
      'div',
      { class: `box ${kind}` },
      label,
      memory.map(draw),
      others.length > 0 && el('div', { class: 'inside' }, others.map(draw)),
    );
  }

  /** @param {Component[]} chain */
  function coreBox(chain) {
    const core = chain[chain.length - 1];
    const caches = chain.slice(0, -1).map(labelOf);
    if (isDetailed) return box('core', [el('strong', {}, labelOf(core)), caches.map((cache) => el('span', {}, cache))], core);
    const description = `${core.kind ? ` of kind ${core.kind}` : ''}${caches.length ? `, each with ${caches.join(' and ')}` : ''}`;
    key.set(description, (key.get(description) ?? 0) + 1);
    const element = box('core bare', core.kind !== undefined && el('span', { class: 'muted' }, `k${core.kind}`), core);
    element.title = labelOf(core);
    return element;
  }

  /** @param {Component} component @returns {Child} */
  function draw(component) {
    const chain = privateChain(component);
    if (chain) return coreBox(chain);
    if (component.type === 'bridge') return children[component.id].map(draw);
    if (component.type !== 'cpu') {
      const label = component.type !== 'machine' && component.type !== 'group' && el('span', {}, labelOf(component));
      return box(isCache(component) ? 'cache' : (LOOKS[component.type]?.[0] ?? 'group'), label, component);
    }
    const element = el('span', { class: 'cpu', title: `CPU ${component.index}` }, component.index);
    cpus.set(component.index, element);
    return element;
  }

  /** @param {(number | null)[]} loads */
  function showLoad(loads) {
    for (const [cpu, element] of cpus) {
      element.style.setProperty('--load', String(loads[cpu] ?? 0));
      element.title = `CPU ${cpu}: ${percent(loads[cpu])} busy`;
    }
  }

  const drawn = components.length > 0 && draw(components[0]);
  const legend = [...key].map(([description, cores]) => `${counted(cores, 'core')}${description}. `);
  return { showLoad, element: [drawn, note(legend, 'The numbers are hardware threads, as the system counts them.')] };
}
