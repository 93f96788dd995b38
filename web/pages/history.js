// The caller's own records: matrices, decisions and observed runs.
import { tabs } from '../parts/controls.js';
import { code, tag } from '../parts/dom.js';
import { bytes, count, date, joules, seconds, shape, times } from '../parts/format.js';
import { listing } from '../parts/listing.js';
import { signInFor } from '../parts/states.js';
import { number, text, wrapped } from '../parts/table.js';

/** @import { Decision, DecisionDetail, Observation, SeenMatrix } from 'spmvd-api' */
/** @import { Aspect, Kind } from '../parts/listing.js' */

/** @param {{name: string | null, fingerprint: string | null}} matrix */
const nameOf = ({ name, fingerprint }) => name ?? `unnamed ${fingerprint?.slice(0, 8) ?? 'matrix'}`;

/** @type {Kind<SeenMatrix, SeenMatrix>} */
const matrices = {
  name: 'matrices',
  nameOf,
  whenEmpty: ['Ask for advice here or with ', code('spmv advise'), ', or run a program that uses the library.'],
  columns: [
    text('Matrix', (matrix) => wrapped(nameOf(matrix))),
    number('Shape', shape),
    number('Entries', (matrix) => count(matrix.nnz)),
    number('Requests', (matrix) => count(matrix.requests)),
    text('Fastest measured', (matrix) =>
      matrix.best_kernel ? [code(matrix.best_kernel), `, ${seconds(matrix.best_seconds)}`] : '–',
    ),
    text('Last seen', (matrix) => date(matrix.last_seen)),
  ],
  aspects: (matrix) => [
    ['Rows', matrix.rows, count],
    ['Columns', matrix.cols, count],
    ['Entries', matrix.nnz, count],
    ['Values', matrix.value_type],
    ['Fingerprint', matrix.fingerprint],
    ['Requests', matrix.requests, count],
    ['Fastest measured', matrix.best_kernel],
    ['One multiply', matrix.best_seconds, seconds],
    ['First seen', date(matrix.first_seen)],
  ],
};

/** @type {Kind<Decision, DecisionDetail>} */
const decisions = {
  name: 'decisions',
  nameOf,
  hasDetail: true,
  whenEmpty: matrices.whenEmpty,
  columns: [
    text('Time', (decision) => date(decision.last_seen)),
    text('Matrix', (decision) => wrapped(nameOf(decision))),
    text('Machine', (decision) => decision.machine),
    number('Calls', (decision) => count(decision.calls)),
    text('Kernel', (decision) => code(decision.kernel)),
    number('Threads', (decision) => decision.threads),
    number('Speedup', (decision) => [times(decision.predicted_speedup), ' ', tag(decision.source)]),
  ],
  aspects: (decision) => [
    ['Time', date(decision.last_seen)],
    ['Machine', decision.machine],
    ['Shape', shape(decision)],
    ['Entries', decision.nnz, count],
    ['Calls', decision.calls, count],
    ['Kernel', decision.kernel],
    ['Threads', decision.threads, count],
    ['Speedup', decision.predicted_speedup, times],
    ['One multiply', decision.predicted_seconds, seconds],
    ['Plain CSR', decision.baseline_seconds, seconds],
    ['Set-up', decision.setup_seconds, seconds],
    ['Extra memory', decision.extra_bytes, bytes],
    ['Break-even calls', decision.break_even_calls ?? 'never', count],
    ['Bottleneck', decision.bottleneck],
    ['Source', decision.model && decision.source === 'model' ? `model ${decision.model}` : decision.source],
    ['Reason', decision.reason],
  ],
};

/** @type {Kind<Observation, Observation>} */
const observations = {
  name: 'observations',
  nameOf: (run) => run.label || run.command,
  whenEmpty: [code('spmv observe -- COMMAND'), ' records a run, with its counters and energy.'],
  columns: [
    text('Started', (run) => date(run.started_at)),
    text('Command', (run) => wrapped([run.label && [tag(run.label), ' '], run.command])),
    text('CPUs', (run) => run.affinity || run.cpus),
    number('Time', (run) => seconds(run.seconds)),
    number('Peak memory', (run) => bytes(run.peak_memory_bytes)),
    number('Exit status', (run) => run.exit_status),
  ],
  aspects: (run) => [
    ['Command', run.command],
    ['Started', date(run.started_at)],
    ['Affinity', run.affinity || 'not pinned'],
    ['CPUs', run.cpus],
    ['Exit status', String(run.exit_status)],
    ['Time', run.seconds, seconds],
    ['User time', run.user_seconds, seconds],
    ['System time', run.system_seconds, seconds],
    ['Peak memory', run.peak_memory_bytes, bytes],
    ['Context switches', run.context_switches, count],
    ['Energy', run.energy_joules.value ?? `absent: ${run.energy_joules.reason}`, joules],
    ...run.events.map(
      ({ name, count: { value, reason } }) => /** @type {Aspect} */ ([name, value ?? `absent: ${reason}`, count]),
    ),
  ],
};

/** @type {Record<string, Kind<any, any>>} */
const kinds = { Decisions: decisions, Matrices: matrices, 'Observed runs': observations };
let shown = 'Decisions';

/** @param {import('../app.js').Visit} visit */
export function show({ caller, signal }) {
  if (!caller.known) return signInFor('Your history');
  return tabs('Records', Object.keys(kinds), (title) => listing((shown = title), kinds[title], signal), shown);
}
