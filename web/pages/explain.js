// Why a matrix runs as fast as it does, and how that would change on another machine.
import { button, fields, form, select, valuesOf, wholeNumber } from '../parts/controls.js';
import { card, el, note } from '../parts/dom.js';
import { sentence } from '../parts/format.js';
import { adminButton, jobSetback, studyJob, unfinishedStudy } from '../parts/jobs.js';
import { THIS_HOST, listMachines, machineMenu } from '../parts/machines.js';
import { send, source, sourceCard } from '../parts/source.js';
import { Slot, empty, signInFor, warning } from '../parts/states.js';
import { speedCards } from './explain_speed.js';
import { traceCards } from './explain_trace.js';

/** @import { Explanation, Machine } from 'spmvd-api' */
/** @import { Visit } from '../app.js' */
/** @import { Study } from '../parts/jobs.js' */
/** @import { Source } from '../parts/source.js' */

const AS_IT_IS = { machine: THIS_HOST, threads: 0, kernel: '', bandwidth: '', llc: '', more: '' };
let question = AS_IT_IS;

/** Each costs an upload and seconds of simulation.
 * @type {WeakMap<Source, Map<string, Explanation>>} */
const explanations = new WeakMap();

/** @param {Source} chosen */
function explanationsOf(chosen) {
  const known = explanations.get(chosen) ?? new Map();
  explanations.set(chosen, known);
  return known;
}

/** @param {typeof AS_IT_IS} asked */
const keyOf = (asked) => JSON.stringify(asked, Object.keys(AS_IT_IS));

const changes = () =>
  [question.bandwidth && `memory_bandwidth=${question.bandwidth}`, question.llc && `llc=${question.llc}`, question.more]
    .filter(Boolean)
    .join(',');

/** @param {Machine[]} machines @param {() => void} asked */
function whatIfForm(machines, asked) {
  /** @param {string} value */
  const spelt = (value) => value.replace(/x$/, '×').replace(/(\d)([KM]iB)/, '$1 $2');
  /** @param {string[]} values @param {string} chosen */
  const factors = (values, chosen) => select([['', 'as it is'], ...values.map((value) => [value, spelt(value)])], chosen);
  /** @type {import('../parts/controls.js').Inputs} */
  const inputs = {
    machine: ['Machine', machineMenu(machines, question.machine)],
    bandwidth: ['Memory bandwidth', factors(['0.25x', '0.5x', '2x', '4x', '10x'], question.bandwidth)],
    llc: ['Last cache', factors(['4MiB', '16MiB', '32MiB', '96MiB', '256MiB'], question.llc)],
    threads: ['Threads', wholeNumber(question.threads, { max: 1024, placeholder: 'all' })],
    more: ['Other changes', el('input', { placeholder: 'frequency=3GHz', value: question.more }), true],
    kernel: ['Kernel', el('input', { placeholder: 'csr/plain', value: question.kernel }), true],
  };
  function apply() {
    const values = valuesOf(inputs);
    question = { ...AS_IT_IS, ...values, threads: Number(values.threads) };
    asked();
  }
  function reset() {
    for (const [name, [, control]] of Object.entries(inputs)) control.value = name === 'machine' ? THIS_HOST : '';
    apply();
  }
  return form(apply, fields(inputs), el('button', { class: 'primary' }, 'Explain'), button('Reset', reset));
}

/** @param {Visit} visit */
export function show(visit) {
  if (!visit.caller.known) return signInFor('Explaining');
  const result = new Slot(visit.signal);
  const controls = new Slot(visit.signal);
  const progress = new Slot(visit.signal);

  /** @param {Source} chosen @param {Study} study */
  const measure = (chosen, study) =>
    progress.load('Asking the daemon', async (signal, meanwhile) => {
      const job = await studyJob(chosen, study, signal, meanwhile);
      if (job.state !== 'done') return jobSetback(job);
      const measured = { ...AS_IT_IS, threads: study.threads, kernel: study.kernel ?? '' };
      explanationsOf(chosen).set(keyOf(measured), /** @type {Explanation} */ (job.results));
      if (keyOf(measured) === keyOf(question)) explain();
    });

  /** @param {Source} chosen @param {Explanation} explanation */
  function report(chosen, explanation) {
    const { machine, threads, kernel } = question;
    const action =
      machine === THIS_HOST &&
      !changes() &&
      adminButton(visit.caller, explanation.measured ? 'Measure again' : 'Measure for real', () =>
        measure(chosen, { kind: 'explain', threads, kernel: kernel || undefined }),
      );
    return [
      explanation.warnings.map((text) => warning('Warning', sentence(text))),
      speedCards(chosen.file.name, explanation, action),
      traceCards(explanation),
    ];
  }

  function explain() {
    const chosen = source;
    if (!chosen) return result.show(empty('No matrix yet', 'Drop a file or pick an example to see what limits its speed.'));
    const known = explanationsOf(chosen);
    const key = keyOf(question);
    const earlier = known.get(key);
    if (earlier) return result.show(report(chosen, earlier));
    const { machine, threads, kernel } = question;
    const query = { threads, kernel, set: changes(), machine: machine !== THIS_HOST && machine };
    result.load('Sending', async (signal, meanwhile) => {
      const explanation = await send(chosen, '/v1/explain', query, 'Simulating the caches', signal, meanwhile);
      known.set(key, explanation);
      return report(chosen, explanation);
    });
  }

  const chooser = sourceCard(visit, () => {
    progress.show();
    explain();
  });
  if (!visit.caller.uploads) return chooser;
  controls.load('Listing the machines', async (signal) => whatIfForm(await listMachines(signal), explain));
  explain();
  const unfinished = source && unfinishedStudy(source, 'explain');
  if (source && unfinished) measure(source, unfinished);
  return [
    chooser,
    card('What if', note('Another machine is estimated and simulated, never measured'), controls.element),
    progress.element,
    result.element,
  ];
}
