import { quote } from '../../base/text/words.js';
import type { Adapter } from '../../model/contract/adapter.js';
import type { Program } from '../../model/contract/program.js';
import { PlugportError } from '../../model/diagnostics/error.js';

/** A target, and the version of its client that was asked for. */
export interface ClientChoice {
  adapter: Adapter;
  version?: string;
}

/** Splits `id@version`. */
export function splitVersion(word: string): { id: string; version?: string } {
  const at = word.indexOf('@');
  if (at < 0) return { id: word };
  const [id, version] = [word.slice(0, at), word.slice(at + 1)];
  // It becomes part of a folder's name and of an npm command.
  if (id !== 'all' && /^[a-z0-9][\w.+-]*$/i.test(version)) return { id, version };
  throw new PlugportError('usage', `${quote(word)} is not a target and a version.`, {
    hint: 'Write it as id@version, such as codex@1.2.3.',
  });
}

export function choiceName({ adapter, version }: ClientChoice): string {
  return version ? `${adapter.id}@${version}` : adapter.id;
}

export function packageVersion(program: Program, version: string): string {
  return program.packageVersion?.(version) ?? version;
}
