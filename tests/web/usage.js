// The lines that Advise offers for copying are run, and must multiply.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { cpSync, writeFileSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { test } from 'node:test';
import { BUILD, SCRATCH, SPMV, card, press, upload, visit } from './browser.js';

const LIBRARIES = resolve(BUILD, 'lib');
const env = {
  ...process.env,
  SPMV_SOCKET: 'none',
  PATH: `${dirname(resolve(SPMV))}:${process.env.PATH}`,
  LD_LIBRARY_PATH: LIBRARIES,
  PYTHONPATH: `${SCRATCH}/site`,
};
cpSync('client/python/spmvclient', `${env.PYTHONPATH}/spmvclient`, { recursive: true });
cpSync(`${LIBRARIES}/libspmvclient.so.0`, `${env.PYTHONPATH}/spmvclient/libspmvclient.so.0`, { dereference: true });

const run = (program, words, input) => execFileSync(program, words, { env, input, cwd: SCRATCH, encoding: 'utf8' }).trim();

/** [[1, 2], [0, 3]] times [1, 10], as a whole program around the lines. */
function programInC(lines, type) {
  const [, includes, body] = /^(.*#include[^\n]*)(.*)$/s.exec(lines);
  return `${includes}
#include <complex.h>
#include <stdio.h>
int main(void) {
  int32_t m = 2, n = 2, ptr[] = {0, 2, 3}, col[] = {0, 1, 1};
  ${type} val[] = {1, 2, 3}, x[] = {1, 10}, y[2];
  ${body}
  printf("%g %g", creal(y[0]), creal(y[1]));
}`;
}

for (const [field, entries, typeInC, typeInPython] of [
  ['real', '1 1 1\n1 2 2\n2 2 3\n', 'double', 'float'],
  ['complex', '1 1 1 0\n1 2 2 0\n2 2 3 0\n', 'double complex', 'complex'],
]) {
  await test(`the lines in C, Python and the shell work for a ${field} matrix`, () =>
    visit({ signedIn: false }, async (page) => {
      const [name, text] = [`it's ${field}.mtx`, `%%MatrixMarket matrix coordinate ${field} general\n2 2 3\n${entries}`];
      writeFileSync(`${SCRATCH}/${name}`, text);
      await upload(page, name, text);
      const kernel = await card(page, 'Advice for').getByRole('status').locator('code').innerText();
      const linesIn = async (language) => {
        await press(card(page, 'Use it'), new RegExp(`^${language}$`));
        return page.locator('pre').innerText();
      };

      const flags = ['-Wall', '-Werror', `-I${resolve('client/include')}`, `-L${LIBRARIES}`, '-lspmvclient'];
      run('cc', ['-x', 'c', '-', '-o', 'copied', ...flags], programInC(await linesIn('C'), typeInC));
      assert.equal(run('./copied', []), '21 30');

      const before = `import numpy, scipy.sparse
A = scipy.sparse.csr_matrix([[1, 2], [0, 3]], dtype=${typeInPython})
x = numpy.array([1, 10], dtype=${typeInPython})`;
      const python = run(resolve('packaging/find_python.sh'), []);
      assert.equal(run(python, ['-'], `${before}\n${await linesIn('Python')}\nprint(*y.real)`), '21.0 30.0');

      const [given, asked] = (await linesIn('Shell')).split('\n\n');
      assert.equal(run('sh', ['-e'], `${given}\nprintenv SPMV_KERNEL`), kernel);
      assert.match(run('sh', ['-e'], `${asked}\nprintenv SPMV_KERNEL`), /^\w+\/\w/);
    }));
}

await test("the reading options reach the daemon and the shell's line", () =>
  visit({ signedIn: false }, async (page) => {
    const text = '0 1\n1 2\n';
    writeFileSync(`${SCRATCH}/edges.txt`, text);
    await upload(page, 'edges.txt', text);
    await page.getByText('How to read the file').click();
    await page.getByLabel('Multiply in').selectOption('float32');
    for (const [edges, entries] of [
      ['undirected', '4'],
      ['directed', '2'],
    ]) {
      await page.getByRole('combobox', { name: 'Edges' }).selectOption({ label: edges });
      await press(page, 'Read again');
      await page.locator('.tiles > div', { hasText: new RegExp(`^Entries${entries}3.*float32$`) }).waitFor();
      await press(card(page, 'Use it'), 'Shell');
      const [, asked] = (await page.locator('pre').innerText()).split('\n\n');
      assert.ok(asked.includes(`edges.txt --${edges} --value-type float32 `), asked);
      assert.match(run('sh', ['-e'], `${asked}\nprintenv SPMV_KERNEL`), /^\w+\/\w/);
    }
  }));
