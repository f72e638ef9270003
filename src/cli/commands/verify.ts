import { basename } from 'node:path';
import { printable } from '../../base/text/printable.js';
import { count } from '../../base/text/words.js';
import { type VerifyReport, verify } from '../../commands/verify.js';
import { LOCK_FILE } from '../../model/settings.js';
import type { Run } from '../command.js';
import { withByteProgress } from '../render/byte-progress.js';
import { renderDiagnostics, tally } from '../render/diagnostics.js';
import { subjectOf } from '../render/names.js';
import { blocks, color, mark } from '../render/terminal.js';

export const run: Run<'verify'> = async (adapters, options) => {
  const report = await withByteProgress((onProgress) => verify(adapters, { ...options, onProgress }));
  const findings = { ...report, plugins: [] };
  const isLock = basename(options.release ?? '') === LOCK_FILE;
  const holds = isLock
    ? `${mark(true)} ${count(report.plugins.length, 'plugin')} fetched, each with its locked digest`
    : success(report);
  const verdict = report.ok
    ? holds
    : `${mark(false)} The ${isLock ? 'lock file' : 'release'} does not verify; ${tally(findings)}`;
  return { report, render: () => blocks(renderDiagnostics(findings), verdict) };
};

function success({ plugins, verified, signer, reproduced, source }: VerifyReport): string {
  const facts = [
    `${count(verified.length, 'file')} intact`,
    signer ? `signed by ${printable(signer)}` : 'no signer checked',
    ...(reproduced ? ['the source gives the same bytes'] : []),
  ];
  const { repository, commit, subfolder = '.' } = source ?? {};
  const origin = [repository, commit && `commit ${commit}`, subfolder !== '.' && `folder ${subfolder}`].filter(Boolean);
  const claim = origin.length > 0 ? color.dim(`\n  Its manifest names ${printable(origin.join(', '))}`) : '';
  return `${mark(true)} ${subjectOf(plugins)}: ${facts.join('; ')}${claim}`;
}
