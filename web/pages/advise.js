// The front page. The file is sent once; every later question sends only its description.
import { ask } from '../parts/api.js';
import { field, wholeNumber } from '../parts/controls.js';
import { card, code, columns, el, note, replace, row, stack, tag, tiles } from '../parts/dom.js';
import { bytes, clipped, count, counted, seconds, sentence, shape, times } from '../parts/format.js';
import { send, source, sourceCard } from '../parts/source.js';
import { Slot, empty, warning } from '../parts/states.js';
import { candidatesCard } from './advise_candidates.js';
import { PATTERN_CELLS, patternCard } from './advise_pattern.js';
import { payoffChart } from './advise_payoff.js';
import { usageCard } from './advise_usage.js';

/** @import { Advice, Description } from 'spmvd-api' */
/** @import { Visit } from '../app.js' */
/** @import { Source } from '../parts/source.js' */

const ALTERNATIVES = 31;
const BASES = { estimate: 'estimated by the cost model', model: 'predicted by the trained model', measured: 'measured earlier' };

/** @type {WeakMap<Source, Description>} */
const descriptions = new WeakMap();
const question = { calls: 1000, threads: 0 };

/** @param {Advice} advice */
function inOneSentence({ recommendation: best, baseline, calls }) {
  const use = [code(best.kernel), ` on ${counted(best.threads, 'thread')}`];
  if (best.kernel === baseline) return ['Keep ', use, `: nothing else repays its set-up in ${counted(calls, 'call')}.`];
  const pays = best.break_even_calls
    ? `its set-up pays off after ${counted(best.break_even_calls, 'call')}`
    : 'it pays off at once';
  return [
    'Use ',
    use,
    ': it should be ',
    el('strong', {}, `${times(best.predicted_speedup)} as fast`),
    ' as plain CSR',
    best.break_even_calls === null ? '.' : `, and ${pays}.`,
  ];
}

/** @param {number | null} calls */
const breakEven = (calls) => (calls === null ? 'never' : calls === 0 ? 'at once' : counted(calls, 'call'));

/** @param {string} name @param {string} valueType @param {Advice} advice */
function answerCard(name, valueType, advice) {
  const best = advice.recommendation;
  return card(
    `Advice for ${name}`,
    tag(BASES[best.source]),
    el('p', { class: 'lead', role: 'status' }, inOneSentence(advice)),
    tiles([
      ['Speedup', times(best.predicted_speedup), `${times(best.speedup_interval[0])} to ${times(best.speedup_interval[1])}`],
      ['One multiply', seconds(best.predicted_seconds), `plain CSR: ${seconds(advice.baseline_seconds)}`],
      ['Set-up', seconds(best.setup_seconds), `${bytes(best.extra_bytes)} of extra memory`],
      ['Break-even', breakEven(best.break_even_calls), `ordering: ${best.reordering}`],
      ['Entries', count(advice.matrix.nnz), `${shape(advice.matrix)}, ${valueType}`],
    ]),
    el('p', {}, best.reason, ' ', el('a', { href: '/dashboard/explain' }, 'Explain this matrix')),
    advice.assumptions?.map((each) => note(each)),
    advice.adoption &&
      note(
        `A program that renumbers its own unknowns in the ${advice.adoption.reordering} ordering would reach ${times(advice.adoption.adopted_speedup)}.`,
      ),
    advice.triangle_speedup !== null &&
      note(`It is symmetric only to rounding. Made exactly so, it would reach ${times(advice.triangle_speedup)}.`),
  );
}

/** @param {() => void} changed */
function questionControls(changed) {
  const slider = el('input', { type: 'range', min: 0, max: 7, step: 0.1, value: Math.log10(question.calls), change: changed });
  const calls = wholeNumber(question.calls, { max: 1e15, required: true }, setCalls);
  const threads = wholeNumber(question.threads, { max: 1024, placeholder: 'all' }, (value) => {
    question.threads = value;
    changed();
  });
  const showCalls = () => {
    calls.value = String(question.calls);
    slider.setAttribute('aria-valuetext', counted(question.calls, 'call'));
  };
  /** @param {number} value */
  function setCalls(value) {
    question.calls = value;
    slider.value = String(Math.log10(value));
    showCalls();
    changed();
  }
  showCalls();
  slider.addEventListener('input', () => {
    question.calls = Math.round(Number((10 ** Number(slider.value)).toPrecision(2)));
    showCalls();
  });
  return row(field('Calls', calls), field('Calls, from 1 to 10 million', slider, true), field('Threads', threads));
}

/** @param {Visit} visit @param {Source} chosen @param {Description} description */
function report(visit, chosen, description) {
  const answer = new Slot(visit.signal);
  const payoff = stack();
  const pattern = patternCard(visit, chosen, description);
  const candidates = candidatesCard(visit, chosen);
  const { value_type: valueType = 'float64' } = description;
  const usage = usageCard(chosen, valueType);
  const consequences = el('div', { class: 'stack', hidden: true }, candidates.element, usage.element);
  const body = { ...description, pattern: undefined, warnings: undefined };

  /** @param {string | null} waiting */
  const askAgain = (waiting) =>
    answer.load(waiting, async (signal) => {
      const query = { ...question, alternatives: ALTERNATIVES, name: clipped(chosen.file.name) };
      /** @type {Advice} */
      const advice = await ask('POST', '/v1/recommend', { query, body, signal }).catch((error) => {
        // What follows from earlier advice would pass for the answer to this question.
        if (!signal.aborted) payoff.hidden = consequences.hidden = true;
        throw error;
      });
      payoff.hidden = consequences.hidden = false;
      replace(payoff, payoffChart(advice));
      pattern.follow(advice);
      candidates.follow(advice, query.threads);
      usage.follow(advice, query.threads);
      return answerCard(chosen.file.name, valueType, advice);
    });
  askAgain('Ranking the kernels');
  const controls = questionControls(() => askAgain(null));

  return [
    description.warnings.map((text) => warning('The reader tolerated something', sentence(text))),
    answer.element,
    columns(pattern.element, card('Total time against calls', null, controls, payoff)),
    consequences,
  ];
}

/** @param {Visit} visit */
export function show(visit) {
  const result = new Slot(visit.signal);
  function advise() {
    const chosen = source;
    if (!chosen)
      return result.show(
        empty('No matrix yet', 'Drop a file or pick an example, and the daemon ranks every kernel for it on this machine.'),
      );
    result.load('Sending', async (signal, meanwhile) => {
      const description =
        descriptions.get(chosen) ??
        (await send(chosen, '/v1/describe', { cells: PATTERN_CELLS }, 'Reading the matrix', signal, meanwhile));
      descriptions.set(chosen, description);
      return report({ ...visit, signal }, chosen, description);
    });
  }
  if (visit.caller.uploads) advise();
  return [sourceCard(visit, advise), result.element];
}
