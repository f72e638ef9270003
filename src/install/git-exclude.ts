// Keeps the files that plugport writes into a project, which hold for this machine alone, out of git.

import { existsSync, mkdirSync, readFileSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { unique } from '../base/lists.js';
import { askGit } from '../base/process/git.js';
import { escapeRegExp } from '../base/text/words.js';
import { pathWithin } from '../base/tree/disk.js';
import type { Claim, Site } from '../model/contract/installer.js';
import { type Diagnostic, diagnostic } from '../model/diagnostics/diagnostic.js';
import { writeAtomically } from './safe-write.js';
import type { Store } from './store.js';

const pathsIn = (project: string, claims: readonly Claim[]) =>
  unique(claims.flatMap(({ path }) => pathWithin(project, path) ?? []));

/** Git ignores no file that it already tracks. */
export function committedFiles({ project }: Site, claims: readonly Claim[]): Diagnostic[] {
  const paths = project ? pathsIn(project, claims) : [];
  const tracked =
    project && paths.length > 0 ? askGit(project, ['--literal-pathspecs', 'ls-files', '-z', '--', ...paths]) : '';
  return (tracked ?? '')
    .split('\0')
    .filter(Boolean)
    .map((path) =>
      diagnostic('project-file-tracked', `${path} is in git, and gets an entry that holds only on this machine.`),
    );
}

/** Brings the project's lines in `.git/info/exclude` in step with the receipts. That file is never committed. */
export function refreshExcludes(store: Store, project: string): void {
  const answer = existsSync(project) && askGit(project, ['rev-parse', '--git-path', 'info/exclude', '--show-prefix']);
  if (!answer) return;
  const [name = '', prefix = ''] = answer.split('\n');
  const file = resolve(project, name);
  const placements = store
    .receipts()
    .flatMap((receipt) => (receipt.project === project ? Object.values(receipt.placements) : []));
  const paths = pathsIn(
    project,
    placements.flatMap(({ claims }) => claims),
  ).sort();
  const patterns = paths.map((path) => `/${prefix}${path}`.replace(/[\\*?[]/g, '\\$&'));

  const [start, end] = [`\n# plugport, for ${JSON.stringify(project)}\n`, '# end of plugport\n'];
  const before = existsSync(file) ? readFileSync(file, 'utf8') : '';
  const block = patterns.length > 0 ? `${start}${patterns.join('\n')}\n${end}` : '';
  const old = new RegExp(`${escapeRegExp(start)}.*?${end}`, 's');
  const after = old.test(before) ? before.replace(old, () => block) : before + block;
  if (after === before) return;
  mkdirSync(dirname(file), { recursive: true });
  writeAtomically(file, after);
}
