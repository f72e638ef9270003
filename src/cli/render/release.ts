import { printable } from '../../base/text/printable.js';
import { count } from '../../base/text/words.js';

/** Such as `notes 1.2.0`, or `3 plugins`. */
export function releaseName(plugins: readonly { name: string; version?: string }[]): string {
  const [only] = plugins;
  return only && plugins.length === 1
    ? printable(`${only.name} ${only.version ?? ''}`.trim())
    : count(plugins.length, 'plugin');
}
