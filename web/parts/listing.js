// One of the daemon's lists, with search, filters, paging, export, and a comparison of two records.
import { ask, download, get } from './api.js';
import { button, field, fields, form, valuesOf } from './controls.js';
import { card, centredRow, el, note } from './dom.js';
import { clipped, count, times } from './format.js';
import { Slot, empty } from './states.js';
import { number, table, text, wrapped } from './table.js';

/** @import { Child } from './dom.js' */
/** @import { Format } from './format.js' */

/** @typedef {[label: string, value: string | number | null | undefined, format?: Format]} Aspect */

/**
 * @template Row, Detail
 * @typedef {object} Kind
 * @property {string} name Its route is /v1/NAME, and its rows are the answer's member NAME.
 * @property {(row: Row) => string} nameOf
 * @property {Child} whenEmpty
 * @property {import('./table.js').Column<Row>[]} columns
 * @property {boolean} [hasDetail] Aspects need /v1/NAME/ID, and not just the row.
 * @property {(detail: Detail) => Aspect[]} aspects
 * @property {() => import('./controls.js').Inputs} [filters] By the route's parameters.
 * @property {(row: Row) => string} [fileName] Each has /v1/NAME/ID/file, and the list can be had as a zip.
 * @property {boolean} [deletable]
 */

const PAGE_ROWS = 15;

/** @param {string[]} names @param {Aspect[][]} records */
function comparison(names, records) {
  const labels = [...new Set(records.flat().map(([label]) => label))];
  const rows = labels.map((label) => ({
    label,
    aspects: records.map((record) => record.find(([each]) => each === label) ?? /** @type {Aspect} */ ([label, null])),
  }));
  /** @param {Aspect} aspect */
  const spell = ([, value, format]) => (typeof value === 'number' && format ? format(value) : (value ?? '–'));
  /** @param {Aspect[]} aspects */
  function difference([[, first], [, second]]) {
    if (first === second) return 'same';
    const hasRatio = typeof first === 'number' && typeof second === 'number' && first > 0;
    return el('strong', {}, hasRatio ? times(second / first) : 'differs');
  }
  return table('Comparison', rows, [
    text('Aspect', (row) => row.label),
    ...names.map((name, side) =>
      text(`${'AB'[side]}: ${clipped(name)}`, (/** @type {typeof rows[0]} */ row) => wrapped(spell(row.aspects[side]))),
    ),
    records.length === 2 && number('B over A', (row) => difference(row.aspects)),
  ]);
}

/** It takes a second press, since nothing comes back. @param {string} name @param {() => unknown} erase */
function deleteButton(name, erase) {
  let armed = false;
  const element = button(null, () => (armed ? erase() : arm(true)), { class: 'quiet' });
  /** @param {boolean} on */
  function arm(on) {
    armed = on;
    element.textContent = on ? 'Really delete' : 'Delete';
    element.setAttribute('aria-label', `${element.textContent} ${name}`);
  }
  element.addEventListener('blur', () => arm(false));
  arm(false);
  return element;
}

/** @template {{id?: number}} Row @param {string} title @param {Kind<Row, any>} kind @param {AbortSignal} signal */
export function listing(title, kind, signal) {
  const path = `/v1/${kind.name}`;
  const [list, compared, exported] = [new Slot(signal), new Slot(signal), new Slot(signal)];
  const input = el('input', { type: 'search' });
  const position = el('span', { class: 'note', role: 'status' });
  const newer = button('Newer', () => turn(-1), { disabled: true });
  const older = button('Older', () => turn(1), { disabled: true });
  /** The latest two that were ticked. @type {Row[]} */
  let ticked = [];
  const filters = kind.filters?.() ?? {};
  const controls = [input, ...Object.values(filters).map(([, control]) => control)];
  /** @type {Record<string, string>} */
  let query = {};
  let offset = 0;

  /** @param {Row} row @param {boolean} on */
  async function tick(row, on) {
    ticked = [...ticked.filter(({ id }) => id !== row.id), ...(on ? [row] : [])].slice(-2);
    for (const box of list.element.querySelectorAll('input')) box.checked = ticked.some(({ id }) => String(id) === box.value);
    if (ticked.length === 0) return compared.show();
    await compared.load(null, async (loadSignal) => {
      const details = await Promise.all(
        ticked.map((each) => (kind.hasDetail ? get(`${path}/${each.id}`, { signal: loadSignal }) : each)),
      );
      return card(
        ticked.length === 2 ? 'Comparison' : 'Details',
        ticked.length === 1 && note('Tick another to compare'),
        comparison(ticked.map(kind.nameOf), details.map(kind.aspects)),
      );
    });
    // It stands under the list, which may fill the window.
    if (on && ticked.length === 2) compared.element.scrollIntoView({ block: 'nearest' });
  }

  /** @param {Row} row */
  function checkbox(row) {
    const box = el('input', {
      type: 'checkbox',
      value: row.id,
      checked: ticked.some(({ id }) => id === row.id),
      'aria-label': `Compare ${kind.nameOf(row)}`,
    });
    box.addEventListener('change', () => tick(row, box.checked));
    return box;
  }

  /** @param {Row} row */
  const erase = (row) =>
    exported.load('Deleting', async () => {
      await ask('DELETE', `${path}/${row.id}`);
      tick(row, false);
      turn(list.element.querySelectorAll('tbody tr').length === 1 ? -1 : 0);
    });

  /** @param {string} target @param {import('./api.js').Query} parameters @param {string} name */
  const save = (target, parameters, name) => exported.load('Exporting', () => download(target, parameters, name));

  /** @param {Row} row */
  function actions(row) {
    const fileName = kind.fileName?.(row);
    return [
      fileName &&
        button('Download', () => save(`${path}/${row.id}/file`, {}, fileName), {
          class: 'quiet',
          'aria-label': `Download ${kind.nameOf(row)}`,
        }),
      ' ',
      kind.deletable && deleteButton(kind.nameOf(row), () => erase(row)),
    ];
  }

  /** @param {string | null} waiting */
  const load = (waiting) =>
    list.load(waiting, async (loadSignal) => {
      const page = await get(path, { query: { ...query, offset, limit: PAGE_ROWS }, signal: loadSignal });
      /** @type {Row[]} */
      const rows = page[kind.name];
      position.textContent = rows.length ? `${count(offset + 1)} to ${count(offset + rows.length)} of ${count(page.total)}` : '';
      const focused = document.activeElement;
      newer.disabled = offset === 0;
      older.disabled = offset + PAGE_ROWS >= page.total;
      if (focused === newer && newer.disabled) older.focus();
      if (focused === older && older.disabled) newer.focus();
      if (rows.length)
        return table(title, rows, [
          text('Compare', checkbox),
          ...kind.columns,
          Boolean(kind.fileName || kind.deletable) && text('Actions', actions),
        ]);
      if (Object.keys(filters).some((name) => query[name])) return empty('Nothing matches', 'No record passes these filters.');
      return query.search
        ? empty('Nothing matches', `No record holds “${query.search}”.`)
        : empty('Nothing here yet', kind.whenEmpty);
    });

  /** @param {number} pages */
  function turn(pages) {
    offset = Math.max(0, offset + pages * PAGE_ROWS);
    load(null);
  }

  function find() {
    if (!controls.every((control) => control.reportValidity())) return;
    query = { search: input.value, ...valuesOf(filters) };
    offset = 0;
    load(null);
  }

  for (const control of controls) control.addEventListener('input', find);
  load('Loading');
  /** @param {string} label @param {string} format */
  const exporter = (label, format) => button(label, () => save(path, { ...query, format }, `${kind.name}.${format}`));
  return [
    card(
      title,
      centredRow(position, newer, older),
      form(
        find,
        field('Search', input, true),
        fields(filters),
        exporter('Export as CSV', 'csv'),
        kind.fileName && exporter('Download as zip', 'zip'),
      ),
      exported.element,
      list.element,
    ),
    compared.element,
  ];
}
