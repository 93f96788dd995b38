// Lines that use the advice, to be copied.
import { button, choices } from '../parts/controls.js';
import { card, el, note, row } from '../parts/dom.js';

/** @typedef {{kernel: string, calls: number, threads: number, valueType: string, file: string, flags: string}} Usage */

/** @param {string} text */
const shellWord = (text) => (/^[\w./,=+-]+$/.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`);

/** @param {string} valueType */
function multiplyInC(valueType) {
  if (valueType === 'float64') return 'spmv_multiply(plan, 1.0, x, 0.0, y);';
  if (valueType === 'float32') return 'spmv_multiply_f32(plan, 1.0f, x, 0.0f, y);';
  const part = valueType === 'complex64' ? 'float' : 'double';
  return `const ${part} _Complex one = 1, zero = 0;\nspmv_apply(plan, SPMV_FORWARD, &one, x, &zero, y);`;
}

/** @type {Record<string, (usage: Usage) => string>} */
const languages = {
  C: ({ kernel, calls, threads, valueType }) => `#include <err.h>
#include <spmvclient.h>  /* cc solver.c $(pkg-config --cflags --libs spmvclient) */

/* ptr and col are of int32_t, and count from 0. */
spmv_csr a = {.rows = m, .cols = n, .row_ptr = ptr, .col_idx = col, .values = val,
              .value_type = SPMV_${valueType.toUpperCase()}};
spmv_options options = SPMV_OPTIONS_INIT;
options.expected_calls = ${calls};
options.kernel = "${kernel}";
options.threads = ${threads};

spmv_plan *plan;
if (spmv_plan_create(&plan, &a, &options) != SPMV_OK)
    errx(1, "%s", spmv_last_error());
${multiplyInC(valueType)}
spmv_plan_destroy(plan);`,

  Python: ({ kernel, calls, threads }) => `import spmvclient

# A is a SciPy sparse matrix.
operator = spmvclient.plan(A, expected_calls=${calls}, kernel="${kernel}", threads=${threads})
y = operator @ x`,

  Shell: ({ kernel, calls, threads, file, flags }) => `# For any program that uses the library:
export SPMV_KERNEL=${kernel} OMP_NUM_THREADS=${threads}

# Or ask again from the job script, on the node that runs it:
eval "$(spmv advise ${file}${flags} --calls ${calls} --format=env)"`,
};

let language = 'C';

/** @param {import('../parts/source.js').Source} source @param {string} valueType */
export function usageCard({ file, reading, example }, valueType) {
  const lines = el('pre', { tabindex: 0, role: 'group', 'aria-label': 'Code' });
  const said = el('span', { class: 'note', role: 'status' });
  const flags = Object.entries(reading)
    .filter(([, value]) => value)
    .map(([name, value]) => {
      if (name === 'undirected') return value === 'false' ? ' --directed' : ' --undirected';
      return ` --${name.replaceAll('_', '-')} ${shellWord(String(value))}`;
    })
    .join('');
  /** @type {Usage | undefined} */
  let usage;

  function show() {
    said.textContent = '';
    lines.textContent = usage ? languages[language](usage) : '';
  }

  async function copy() {
    try {
      await navigator.clipboard.writeText(lines.textContent ?? '');
      said.textContent = 'Copied';
    } catch {
      getSelection()?.selectAllChildren(lines);
      said.textContent = 'Selected; press Ctrl+C';
    }
  }

  /** @param {import('spmvd-api').Advice} advice @param {number} threadsMax 0 for all. */
  function follow({ recommendation: { kernel, threads }, calls }, threadsMax) {
    // An example is in no file of the user's.
    const path = example ? 'YOUR_MATRIX' : shellWord(file.name.replace(/^-/, './-'));
    usage = { kernel, calls, threads, valueType, file: path, flags: flags + (threadsMax ? ` --threads ${threadsMax}` : '') };
    show();
  }

  const tabs = choices('Language', Object.keys(languages), language, (chosen) => {
    language = chosen;
    show();
  });
  return {
    follow,
    element: card(
      'Use it',
      row(said, tabs, button('Copy', copy, { class: 'quiet' })),
      lines,
      note('Without the kernel and the threads, the library chooses for itself on whatever machine it runs.'),
    ),
  };
}
