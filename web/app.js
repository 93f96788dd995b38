// The frame: which page an address means, who is signed in, and whether the daemon answers.
import * as advise from './pages/advise.js';
import * as explain from './pages/explain.js';
import * as history from './pages/history.js';
import * as machine from './pages/machine.js';
import * as model from './pages/model.js';
import * as partitions from './pages/partitions.js';
import { connection, get, takeToken } from './parts/api.js';
import { byId, code, el, replace } from './parts/dom.js';
import { Slot, empty, warning } from './parts/states.js';
import { startTheme } from './parts/theme.js';

/** @import { Caller, Health } from 'spmvd-api' */

/**
 * @typedef {object} Visit
 * @property {Caller} caller
 * @property {AbortSignal} signal Aborted when the page is left.
 */

/** @type {{path: string, title: string, purpose: string, show: (visit: Visit) => import('./parts/dom.js').Child}[]} */
const pages = [
  { path: '/', title: 'Advise', purpose: 'The fastest kernel for a matrix, and when it pays.', show: advise.show },
  {
    path: '/dashboard/explain',
    title: 'Explain',
    purpose: 'What limits a matrix, here or on another machine.',
    show: explain.show,
  },
  {
    path: '/dashboard/partitions',
    title: 'Partitions',
    purpose: 'Rows split among ranks, and what they must exchange.',
    show: partitions.show,
  },
  { path: '/dashboard/machine', title: 'Machine', purpose: 'Its layout, its speeds and its load.', show: machine.show },
  { path: '/dashboard/model', title: 'Model', purpose: 'How well the daemon predicts, and its training.', show: model.show },
  { path: '/dashboard/history', title: 'History', purpose: 'Your matrices, decisions and observed runs.', show: history.show },
];

let leaving = new AbortController();
let shownPath = '';

async function identify() {
  const [caller, health] = /** @type {[Caller, Health]} */ (await Promise.all([get('/v1/caller'), get('/v1/health')]));
  const who = caller.known
    ? `${caller.name ?? `user ${caller.user}`}${caller.administrator ? ' (administrator)' : ''}`
    : 'Not signed in';
  byId('identity').textContent = `${who} · ${health.machine}`;
  return caller;
}

function showPage() {
  leaving.abort();
  const { signal } = (leaving = new AbortController());
  shownPath = location.pathname;
  const page = pages.find(({ path }) => path === shownPath);
  const title = page?.title ?? 'No such page';
  document.title = `${title} · spmvd`;
  replace(
    byId('pages'),
    pages.map((each) => el('a', { href: each.path, 'aria-current': each === page && 'page' }, each.title)),
  );

  const body = new Slot(signal);
  const heading = el('div', {}, el('h1', {}, title), el('p', { class: 'muted' }, page?.purpose));
  replace(byId('page'), el('div', { class: 'stack' }, heading, body.element));
  body.load('Asking the daemon', async () => {
    const caller = await identify();
    return page ? page.show({ caller, signal }) : empty('Nothing is at this address', 'The bar above lists the pages.');
  });
}

/** Moves between pages without loading the document again, which would lose the chosen matrix.
 * @param {MouseEvent} event */
function followLink(event) {
  const link = event.target instanceof Element ? event.target.closest('a') : null;
  if (!link || event.ctrlKey || event.metaKey || event.shiftKey || !pages.some(({ path }) => path === link.getAttribute('href')))
    return;
  event.preventDefault();
  window.history.pushState(null, '', link.href);
  showPage();
  byId('main').focus({ preventScroll: true });
  scrollTo(0, 0);
}

/** @param {...import('./parts/dom.js').Child} content */
const announce = (...content) => replace(byId('banner'), content);

connection.addEventListener('lost', () =>
  announce(
    warning('The daemon does not answer', 'It may have stopped, or an SSH tunnel may have closed. This page keeps trying.'),
  ),
);
connection.addEventListener('back', () => announce());
connection.addEventListener('signed-out', () => {
  const remedy = [code('spmv dashboard'), ' prints a new address.'];
  announce(warning('You are no longer signed in', 'The token has expired or was revoked. ', remedy));
  showPage();
});

document.addEventListener('click', followLink);
// Also heard when only the fragment changes, as when a signed-in address is pasted over this one.
addEventListener('popstate', () => {
  const signedIn = takeToken();
  if (signedIn) announce();
  if (signedIn || shownPath !== location.pathname) showPage();
});

startTheme(byId('theme'));
takeToken();
showPage();
