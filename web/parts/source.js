// The matrix that Advise and Explain work on, and the card in which it is chosen.
import { ApiError, Cancelled, ask, exchange, get } from './api.js';
import { button, fields, form, select, valuesOf } from './controls.js';
import { card, code, disclosure, el, note } from './dom.js';
import { bytes, percent, words } from './format.js';
import { Slot, progress, warning } from './states.js';

/** @import { Query } from './api.js' */
/** @import { Meanwhile } from './states.js' */
/** @import { Visit } from '../app.js' */

/** @typedef {{file: File, reading: Query, example?: string}} Source Replaced as a whole, so it can key what was learnt of it. */

/** @type {Source | null} */
export let source = null;

/** Posts the file, showing how far it has got, with a button that stops it.
 * @param {Source} sent @param {string} path @param {Query} query @param {string} afterwards What the daemon then does.
 * @param {AbortSignal} signal @param {Meanwhile} meanwhile */
export async function send({ file, reading }, path, query, afterwards, signal, meanwhile) {
  if (file.size === 0) throw new ApiError(400, `the file ${file.name} is empty`);
  signal.throwIfAborted();
  const stop = new AbortController();
  signal.addEventListener('abort', () => stop.abort(signal.reason), { signal: stop.signal });
  const cancel = () => stop.abort(new Cancelled(`the request for ${file.name} was stopped`));
  const { bar, phase, pace, element } = progress('Upload', button('Cancel', cancel, { class: 'quiet' }));
  phase.textContent = `Sending ${file.name}`;
  meanwhile(element);
  /** @param {number} share */
  function sent(share) {
    bar.value = share;
    pace.textContent = `${percent(share)} of ${bytes(file.size)}`;
    if (share < 1) return;
    phase.textContent = `${afterwards}…`;
    bar.hidden = pace.hidden = true;
  }
  return ask('POST', path, { query: { ...reading, ...query }, body: file, signal: stop.signal, sent }).finally(() =>
    stop.abort(),
  );
}

/** Options outlast their file, so those in force are spelt out. @param {Source} chosen */
function summaryOf({ file, reading }) {
  const options = Object.entries(reading).flatMap(([name, value]) => (value ? `${words(name)} ${value}` : []));
  return `${file.name}, ${bytes(file.size)}${options.length ? `, read with ${options.join(' and ')}` : ''}`;
}

/** @param {(file: File) => void} take @param {AbortSignal} signal */
function dropZone(take, signal) {
  const input = el('input', { type: 'file', class: 'unseen' });
  input.addEventListener('change', () => {
    if (input.files?.length) take(input.files[0]);
    input.value = '';
  });
  const zone = el(
    'label',
    { class: 'drop' },
    input,
    el('strong', {}, 'Drop a matrix here, or choose a file'),
    el('span', { class: 'note' }, 'Matrix Market, Harwell-Boeing, .npz, PETSc, METIS or an edge list, compressed or not'),
  );
  // The whole window takes the file, since a near miss would make the browser leave the page to show it.
  for (const name of /** @type {const} */ (['dragover', 'dragleave', 'drop'])) {
    addEventListener(
      name,
      (event) => {
        if (!event.dataTransfer?.types.includes('Files')) return;
        event.preventDefault();
        zone.classList.toggle('over', name === 'dragover');
        if (name === 'drop' && event.dataTransfer.files.length) take(event.dataTransfer.files[0]);
      },
      { signal },
    );
  }
  return zone;
}

/** @returns {import('./controls.js').Inputs} */
function readingInputs() {
  /** @param {string} name @param {(string | string[])[]} options */
  const menu = (name, ...options) => select([['', 'automatic'], ...options], String(source?.reading[name] ?? ''));
  /** @param {string} name @param {string} placeholder */
  const line = (name, placeholder) => el('input', { class: 'short', placeholder, value: source?.reading[name] });
  const types = ['float32', 'float64', 'complex64', 'complex128'];
  return {
    index_base: ['First index', menu('index_base', '0', '1')],
    undirected: ['Edges', menu('undirected', ['false', 'directed'], ['true', 'undirected'])],
    shape: ['Shape', line('shape', 'ROWSxCOLS')],
    columns: ['Columns', line('columns', 'row,col,value')],
    input_format: ['Format', line('input_format', 'automatic')],
    value_type: ['Multiply in', menu('value_type', ...types)],
    petsc_scalar: ['PETSc values', menu('petsc_scalar', ...types)],
  };
}

/** @param {Visit} visit @param {() => void} changed */
export function sourceCard({ caller, signal }, changed) {
  if (!caller.uploads) {
    return warning(
      'This daemon takes no files',
      'Its administrator has switched uploads off. ',
      code('spmv advise'),
      ' and ',
      code('spmv explain'),
      ' still work, since they read the matrix themselves.',
    );
  }
  const examples = new Slot(signal);
  const status = new Slot(signal);
  const chosen = el('span', { class: 'note' });
  const reading = readingInputs();
  const readAgain = () => source && choose(source.file, source.example);

  function showChosen() {
    chosen.textContent = source ? summaryOf(source) : '';
    for (const each of examples.element.querySelectorAll('button'))
      each.setAttribute('aria-pressed', String(each.value === source?.example));
  }

  /** @param {File} file @param {string} [example] */
  function choose(file, example) {
    source = { file, example, reading: example ? {} : valuesOf(reading) };
    status.show();
    showChosen();
    changed();
  }

  /** @param {string} name */
  const generate = (name) =>
    status.load('Generating the example', async (loadSignal) => {
      choose(new File([await exchange('GET', `/v1/examples/${name}`, { signal: loadSignal })], `${name}.npz`), name);
    });

  examples
    .load('Listing the examples', async (loadSignal) => {
      /** @type {import('spmvd-api').Examples} */
      const list = await get('/v1/examples', { signal: loadSignal });
      return el(
        'div',
        { class: 'examples' },
        list.examples.map(({ name, title, summary }) =>
          button([el('strong', {}, title), el('span', { class: 'note' }, summary)], () => generate(name), { value: name }),
        ),
      );
    })
    .then(showChosen);

  const offers = el('div', { class: 'offers' }, note('Or try a generated example'), examples.element);
  return card(
    'Matrix',
    chosen,
    el('div', { class: 'source' }, dropZone(choose, signal), offers),
    disclosure('How to read the file', form(readAgain, fields(reading), el('button', {}, 'Read again'))),
    status.element,
  );
}
