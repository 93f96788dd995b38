// Labelled inputs and buttons.
import { el, replace, stack } from './dom.js';

/** @import { Attributes, Child } from './dom.js' */

/** @typedef {Record<string, [label: string, control: HTMLInputElement | HTMLSelectElement, wide?: boolean]>} Inputs */

/** @param {string} label @param {HTMLElement} control @param {boolean} [wide] */
export const field = (label, control, wide) =>
  el('label', { class: wide ? 'field wide' : 'field' }, el('span', {}, label), control);

/** @param {Inputs} inputs */
export const fields = (inputs) => Object.values(inputs).map((input) => field(...input));

/** @param {Inputs} inputs */
export const valuesOf = (inputs) =>
  Object.fromEntries(Object.entries(inputs).map(([name, [, { value }]]) => [name, value.trim()]));

/** @param {Child} label @param {() => unknown} click @param {Attributes} [attributes] */
export const button = (label, click, attributes) => el('button', { type: 'button', click, ...attributes }, label);

/** An option is a value and its label, or one text for both.
 * @param {(string | string[])[]} options @param {string} chosen @param {(value: string) => void} [choose] */
export function select(options, chosen, choose) {
  const pairs = options.map((option) => (typeof option === 'string' ? [option, option] : option));
  const items = pairs.map(([value, label]) => el('option', { value, selected: value === chosen }, label));
  const element = el('select', {}, items);
  element.addEventListener('change', () => choose?.(element.value));
  return element;
}

/** Buttons of which one is down.
 * @param {string} label @param {string[]} options @param {string} chosen @param {(option: string) => void} choose */
export function choices(label, options, chosen, choose) {
  const buttons = options.map((option) =>
    button(option, () => press(option), { 'aria-pressed': String(option === chosen), class: 'quiet' }),
  );
  /** @param {string} option */
  function press(option) {
    for (const each of buttons) each.setAttribute('aria-pressed', String(each.textContent === option));
    choose(option);
  }
  return el('div', { class: 'choices', role: 'group', 'aria-label': label }, buttons);
}

/** Choices, and under them the view of the chosen one.
 * @param {string} label @param {string[]} names @param {(name: string) => Child} viewOf */
export function tabs(label, names, viewOf, chosen = names[0]) {
  const body = stack(viewOf(chosen));
  return [choices(label, names, chosen, (name) => replace(body, viewOf(name))), body];
}

/** A whole number from 1, or empty for 0. Anything else is pointed out and goes no further.
 * @param {number} value @param {Attributes} attributes @param {(value: number) => void} [change] */
export function wholeNumber(value, attributes, change) {
  const input = el('input', { type: 'number', min: 1, step: 1, value: value || '', ...attributes });
  input.addEventListener('change', () => input.reportValidity() && change?.(Number(input.value)));
  return input;
}

/** @param {() => unknown} submit @param {...Child} children */
export function form(submit, ...children) {
  const element = el('form', { class: 'row', submit }, children);
  element.addEventListener('submit', (event) => event.preventDefault());
  return element;
}
