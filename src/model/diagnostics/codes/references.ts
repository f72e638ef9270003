import { warning } from './define.js';

export const REFERENCE_CODES = {
  'link-broken': warning(
    'A skill, command, agent or rule links to a file that the plugin does not have.',
    'Add the file, or correct the path.',
  ),
};
