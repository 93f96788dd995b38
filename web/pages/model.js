// The daemon's models: training one, choosing one, and how well it predicts.
import { ask, get } from '../parts/api.js';
import { button, field, select } from '../parts/controls.js';
import { card, el, focusPart, note, row, tag } from '../parts/dom.js';
import { count, counted, date, percent, sentence } from '../parts/format.js';
import { adminButton, jobSetback, listJobs, startJob, watchJob } from '../parts/jobs.js';
import { Slot, empty, signInFor, warning } from '../parts/states.js';
import { number, table, text } from '../parts/table.js';
import { servedRow, validationCards } from './model_validation.js';

/** @import { Job, Model, Models, Training } from 'spmvd-api' */
/** @import { Visit } from '../app.js' */

const BUDGETS = [
  ['60', '1 minute'],
  ['300', '5 minutes'],
  ['1200', '20 minutes'],
  ['3600', '1 hour'],
  ['0', 'None: refit the stored samples'],
];

/** @param {Job} job */
function outcomeOf(job) {
  const { generated, uploaded, model } = /** @type {Training} */ (job.results);
  const measured = generated + uploaded > 0 ? `measured ${counted(generated + uploaded, 'matrix', 'matrices')} and ` : '';
  const made = model ? `version ${model.version}, which ${model.served ? 'took over' : 'did not take over'}` : 'no model';
  return [
    jobSetback(job) ?? el('p', { role: 'status' }, `Job ${job.id} ${measured}made ${made}.`),
    job.warnings?.slice(0, 3).map((remark) => warning('Warning', sentence(remark))),
  ];
}

/** @param {Visit} visit @param {() => void} ended */
function trainingCard({ caller, signal }, ended) {
  const slot = new Slot(signal);
  const budget = select(BUDGETS, '300');
  const starter = row(
    field('Time to measure and fit', budget),
    adminButton(caller, 'Start training', () =>
      follow((loadSignal, meanwhile) => startJob({ kind: 'train', budget_seconds: Number(budget.value) }, loadSignal, meanwhile)),
    ),
  );

  /** @param {(signal: AbortSignal, meanwhile: import('../parts/states.js').Meanwhile) => Promise<Job | undefined>} find */
  const follow = (find) =>
    slot.load('Asking the daemon', async (loadSignal, meanwhile) => {
      const found = await find(loadSignal, meanwhile);
      if (!found) return note('Training times kernels on generated matrices, so it needs a quiet node.');
      if (starter.contains(document.activeElement)) focusPart(slot.element);
      starter.hidden = found.state === 'running';
      try {
        const job = await watchJob(found, caller.administrator, loadSignal, meanwhile);
        if (found.state === 'running') ended();
        const resume = () => follow(() => ask('POST', `/v1/jobs/${job.id}/resume`));
        return [outcomeOf(job), job.state !== 'done' && caller.administrator && row(button(`Resume job ${job.id}`, resume))];
      } finally {
        starter.hidden = false;
      }
    });
  follow(async (loadSignal) => (await listJobs(loadSignal)).find(({ kind }) => kind === 'train'));
  return card('Training', null, starter, slot.element);
}

/** @param {Models} list @param {Model} shown @param {boolean} mayServe
 * @param {(version: number) => void} look @param {(version: number | null) => void} serve */
function versionsCard({ models, current }, shown, mayServe, look, serve) {
  const earlier = models.find(({ version }) => version === current)?.incumbent ?? null;
  const rollBack =
    mayServe &&
    current !== null &&
    button(earlier ? `Roll back to version ${earlier}` : 'Roll back to the cost model', () => serve(earlier));
  return card(
    'Versions',
    rollBack,
    current === null && note('None is served, so advice comes from the built-in cost model.'),
    table('Versions', models, [
      text('Version', (model) => [model.version, ' ', model.current && tag('served')]),
      text('Trained', (model) => date(model.created_at)),
      number('Samples', (model) => count(model.summary?.samples)),
      number('Loss', (model) => percent(model.summary && servedRow(model.summary)?.average_loss)),
      text('Actions', (model) =>
        el(
          'span',
          { class: 'choices' },
          button('Show', () => look(model.version), {
            'aria-label': `Show version ${model.version}`,
            'aria-pressed': String(model === shown),
          }),
          mayServe &&
            !model.current &&
            button('Serve', () => serve(model.version), { 'aria-label': `Serve version ${model.version}` }),
        ),
      ),
    ]),
  );
}

/** @param {Visit} visit */
export function show(visit) {
  if (!visit.caller.known) return signInFor('The model');
  const slot = new Slot(visit.signal);
  const refusal = new Slot(visit.signal);

  /** @param {number | null} current */
  const serve = (current) => refusal.load(null, () => ask('PATCH', '/v1/models', { body: { current } }).then(() => load(null)));

  /** @param {string | null} waiting @param {number} [wanted] */
  const load = (waiting, wanted) =>
    slot.load(waiting, async (signal) => {
      /** @type {Models} */
      const list = await get('/v1/models', { signal });
      const shown = list.models.find(({ version }) => version === (wanted ?? list.current)) ?? list.models[0];
      if (!shown) return empty('No model yet', 'Advice comes from the built-in cost model. A training fits one to this machine.');
      return [
        versionsCard(list, shown, visit.caller.administrator, (version) => load(null, version), serve),
        shown.summary
          ? validationCards(shown.version, shown.summary)
          : warning(`Version ${shown.version} is damaged`, 'Its validation cannot be read.'),
      ];
    });
  load('Loading the models');
  return [trainingCard(visit, () => load(null)), refusal.element, slot.element];
}
