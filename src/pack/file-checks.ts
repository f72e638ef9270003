import type { Findings } from '../model/diagnostics/findings.js';
import type { Plugin } from '../model/plugin.js';
import { nativeSystem } from './platform.js';

/** What only a release must get right about the files that ship. */
export function checkReleaseFiles({ files }: Plugin, findings: Findings, isLabelled: boolean): void {
  const nativeFiles = new Map<string, string>();
  for (const [file, content] of files) {
    // Archive tools read `a:` as a drive and `\` as a separator, and rename such a file without a word.
    if (/[:\\]/.test(file)) {
      findings.report('name-not-archivable', { file }, `${file} would have another name once unpacked.`);
    }
    const system = isLabelled ? undefined : nativeSystem(content);
    if (system && !nativeFiles.has(system)) nativeFiles.set(system, file);
  }
  // A plugin with builds for several systems chooses among them itself.
  if (nativeFiles.size > 1) return;
  for (const [system, file] of nativeFiles) {
    findings.report(
      'platform-unlabelled',
      { file },
      `${file} is built for ${system}, and the release is not labelled so.`,
    );
  }
}
