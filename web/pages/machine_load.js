// This host's load, as it happens. The daemon samples only while it is asked, so a hidden tab stops asking.
import { get, pause } from '../parts/api.js';
import { livePlot } from '../parts/charts.js';
import { button } from '../parts/controls.js';
import { card, el, note, replace, stack, tiles } from '../parts/dom.js';
import { bytes, hertz, percent, watts } from '../parts/format.js';
import { Slot, signInFor } from '../parts/states.js';

/** @import { Monitor, MonitorSample } from 'spmvd-api' */

const WINDOW_SECONDS = 60;

/** @param {(number | null)[]} values */
const known = (values) => values.filter((value) => value !== null);

/** @param {(number | null)[]} values */
const mean = (values) => known(values).reduce((sum, value) => sum + value, 0) / known(values).length;

/** @param {Monitor['sources']} sources @param {MonitorSample} sample */
function figuresOf(sources, { load, frequency_mhz: frequency, memory, power_watts: power }) {
  /** @param {keyof sources} name */
  const basis = (name) => (sources[name].basis === 'absent' ? `absent: ${sources[name].reason}` : sources[name].basis);
  /** @type {import('../parts/dom.js').Tile[]} */
  const nodes = memory.map((each) => [
    `Memory of node ${each.node}`,
    bytes(each.used_bytes),
    `used, of ${bytes(each.total_bytes)}`,
  ]);
  return tiles([
    ['Load', percent(mean(load)), basis('load')],
    ['Mean frequency', hertz(1e6 * mean(frequency)), basis('frequency')],
    ...nodes,
    ['Power', watts(power), basis('power')],
  ]);
}

/** @param {import('../app.js').Visit} visit @param {(loads: (number | null)[]) => void} showLoad */
export function loadCard({ caller, signal }, showLoad) {
  if (!caller.known) return card('Live load', null, signInFor('The live load'));
  const slot = new Slot(signal);
  const figures = stack();
  const chart = livePlot({
    label: 'Load over the last minute',
    x: { title: 'Seconds ago', format: (value) => String(Math.round(-(value ?? 0))), min: -WINDOW_SECONDS, max: 0 },
    y: { title: 'Busy time', format: percent, min: 0, max: 1 },
    series: [
      { label: 'mean of all CPUs', points: [] },
      { label: 'busiest CPU', points: [] },
    ],
    height: '15rem',
  });
  let paused = false;
  const pauser = button('Pause', toggle, { class: 'quiet' });
  function toggle() {
    paused = !paused;
    pauser.textContent = paused ? 'Resume' : 'Pause';
  }
  /** @type {MonitorSample[]} */
  let samples = [];

  /** @param {AbortSignal} loadSignal */
  async function update(loadSignal) {
    /** @type {Monitor} */
    const monitor = await get('/v1/monitor', {
      query: { since: samples.at(-1)?.time_ms, limit: WINDOW_SECONDS },
      signal: loadSignal,
    });
    const latest = monitor.samples.at(-1);
    if (!latest) return;
    samples = [...samples, ...monitor.samples].filter((sample) => sample.time_ms >= latest.time_ms - 1000 * WINDOW_SECONDS);
    replace(figures, figuresOf(monitor.sources, latest));
    showLoad(latest.load);
    chart.show(
      [mean, (/** @type {(number | null)[]} */ loads) => Math.max(...known(loads))].map((summary) =>
        samples.map((sample) => ({ x: (sample.time_ms - latest.time_ms) / 1000, y: summary(sample.load) })),
      ),
    );
  }

  slot.load('Taking a first sample', async (loadSignal, meanwhile) => {
    await update(loadSignal);
    meanwhile([figures, chart.element, note('The CPUs in the topology fill up with their load.')]);
    for (;;) {
      await pause(1000, loadSignal);
      if (!paused && !document.hidden) await update(loadSignal);
    }
  });
  return card('Live load', el('span', {}, pauser), slot.element);
}
