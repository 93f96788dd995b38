// Choosing among the daemon's twins.
import { get } from './api.js';
import { select } from './controls.js';

/** @import { Machine } from 'spmvd-api' */

export const THIS_HOST = 'host';

/** @param {AbortSignal} signal @returns {Promise<Machine[]>} */
export const listMachines = async (signal) => (await get('/v1/machines', { signal })).machines;

/** @param {Machine[]} machines @param {string} chosen @param {(name: string) => void} [choose] @param {string[][]} [first] */
export function machineMenu(machines, chosen, choose, first = []) {
  const options = machines.map(({ name, origin }) =>
    origin === 'host' ? [THIS_HOST, `${name} (this host)`] : [name, origin === 'data_sheet' ? `${name} (data sheet)` : name],
  );
  return select([...first, ...options], chosen, choose);
}
