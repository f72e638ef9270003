import { printable } from '../../base/text/printable.js';
import { count } from '../../base/text/words.js';

interface Versioned {
  name: string;
  version?: string;
}

export function titleOf({ name, version }: Versioned): string {
  return printable([name, version].filter(Boolean).join(' '));
}

/** A lone plugin's title, or else such as `3 plugins`. */
export function subjectOf<T extends Versioned>(plugins: readonly T[], title: (plugin: T) => string = titleOf): string {
  const [only] = plugins;
  return only && plugins.length === 1 ? title(only) : count(plugins.length, 'plugin');
}
