// What the kernel's address stream does to the caches.
import { around, plot, upright } from '../parts/charts.js';
import { tabs } from '../parts/controls.js';
import { card, code, columns, note, tag } from '../parts/dom.js';
import { bytes, compact, count, counted, percent, words } from '../parts/format.js';
import { heatMap, heatScale, rangeOf } from '../parts/heat.js';
import { empty } from '../parts/states.js';
import { absent, number, table, text, wrapped } from '../parts/table.js';

/** @import { Explanation, Trace, TraceArray, TraceLevel, TraceSharedLines } from 'spmvd-api' */
/** @import { Child } from '../parts/dom.js' */

/** A card with buttons that choose among its views. @param {string} title @param {Record<string, () => Child>} views */
const switchingCard = (title, views) =>
  card(
    title,
    tag('simulated'),
    tabs(title, Object.keys(views), (name) => views[name]()),
  );

/** @param {Trace} trace @param {'own_reuse' | 'interleaved_reuse'} stream */
function reuseHistograms({ arrays, levels, reuse_below_bytes: limits }, stream) {
  const accesses = arrays.flatMap((array) => array[stream]);
  const { min = 1, max = 10 } = around(accesses, 3);
  const series = arrays.map((array) => ({
    label: words(array.name),
    as: /** @type {const} */ ('steps'),
    points: array[stream].map((y, bin) => ({ x: limits[bin], y })),
  }));
  const caches = levels.map(({ level, bytes: x }) => upright(`L${level}`, x, { min, max }));
  return [
    plot({
      label: 'Reuse distances of each array',
      x: {
        title: 'Bytes touched between two uses of a line',
        format: bytes,
        log: 2,
        ...around([...limits, ...levels.map((level) => level.bytes)], 2),
      },
      y: { title: 'Accesses', format: compact, log: 10, min, max },
      series: [...caches, ...series],
      height: '22rem',
    }),
    note('An access misses every cache that is marked to its left.'),
  ];
}

/** @param {Trace} trace @param {TraceSharedLines} shared @param {string} meaning @param {string[]} roles */
function sharingMap({ threads, threads_per_group: group }, { lines, matrix, reason }, meaning, [first, second]) {
  if (lines === null) return absent('This sharing', reason);
  if (lines === 0) return empty('No lines are shared in this way', meaning);
  const grid = { width: matrix.length, height: matrix.length, counts: matrix.flat() };
  const range = rangeOf(grid);
  return [
    heatMap({
      title: `${counted(lines, 'cache line')} in all`,
      grid,
      range,
      down: { title: first, last: threads - 1 },
      across: { title: second, last: threads - 1 },
    }),
    heatScale(range, group > 1 ? `lines, summed over the pairs in two groups of ${group} threads` : 'lines between two threads'),
    note(meaning),
  ];
}

/** @param {Trace} trace */
function sharingCard(trace) {
  const { read_sharing: read, true_sharing: written, false_sharing: falsely, solver_sharing: solver } = trace.sharing;
  const reads = ['writing thread', 'reading thread'];
  const uses = ['writing thread', 'using thread'];
  return switchingCard('Lines shared between threads', {
    Read: () => sharingMap(trace, read, 'Both threads read the line of x.', ['thread', 'thread']),
    'In a solver': () => sharingMap(trace, solver, 'One thread reads in x what another wrote as the previous y.', reads),
    Written: () => sharingMap(trace, written, 'One thread uses an entry that another writes.', uses),
    'False sharing': () =>
      sharingMap(trace, falsely, 'Two threads use different entries of a line that one of them writes.', uses),
  });
}

/** @param {TraceLevel} level */
function bestSplit({ partition: { best_x_ways: ways, saved_misses: saved, reason }, ways: all, misses }) {
  if (saved === null) return `absent: ${reason}`;
  return ways === null ? 'no split helps' : `${ways} of ${all} ways save ${percent(saved / misses)}`;
}

/** @param {Trace} trace */
function missesCard({ arrays, levels, kernel, one_line_in: rate }) {
  return card(
    'Cache misses in one multiply',
    tag('simulated'),
    columns(
      table('Misses of each array', arrays, [
        text('Array', (array) => words(array.name)),
        number('Size', (array) => bytes(array.bytes)),
        ...levels.map(({ level }, place) =>
          number(`L${level} misses`, (/** @type {TraceArray} */ array) => count(array.misses[place])),
        ),
      ]),
      table('Misses of each cache', levels, [
        text('Cache', (level) => `L${level.level}, ${bytes(level.bytes)}`),
        number('Misses', (level) => count(level.misses)),
        text('With ways for x alone', (level) => wrapped(bestSplit(level))),
      ]),
    ),
    note(
      'From the addresses of ',
      code(kernel),
      rate > 1 ? `, following one line in ${count(rate)}.` : ', following every line.',
    ),
  );
}

/** @param {Explanation} explanation */
export function traceCards({ trace }) {
  if (!('arrays' in trace)) return card('Address stream', null, absent('The trace', trace.reason));
  const reuse = switchingCard('Reuse distances', {
    'Each thread alone': () => reuseHistograms(trace, 'own_reuse'),
    'All threads together': () => reuseHistograms(trace, 'interleaved_reuse'),
  });
  return [columns(reuse, sharingCard(trace)), missesCard(trace)];
}
