import { yamlString } from '../../base/text/frontmatter.js';
import { printable } from '../../base/text/printable.js';
import { quote } from '../../base/text/words.js';
import { PlugportError } from '../../model/diagnostics/error.js';
import { anyOf } from '../../model/placeholders.js';
import { COPY_FILE, COPY_FOLDER } from './own-copy.js';
import template from './workflow.yml?raw';

export const WORKFLOW_FILE = '.github/workflows/plugport.yml';

const LINE_ENDS = `# Every checkout gets the same bytes, so a release can be made again on any system.
* text=auto eol=lf
*.bat text eol=crlf
*.cmd text eol=crlf
`;

/** A GitHub workflow for the plugins in `subfolder` of a repository, with one test job for each target. */
export function workflowText(subfolder: string, targets: readonly string[]): string {
  if (subfolder.includes('${{')) {
    const hint = 'Rename the folder.';
    throw new PlugportError('usage', `GitHub would read the folder name ${quote(subfolder)} as an expression.`, {
      hint,
    });
  }
  const values: Record<string, string> = {
    COPY_FOLDER,
    COPY_FILE,
    SOURCE_FOLDER: subfolder === '' ? '.' : printable(JSON.stringify(`./${subfolder}`)),
    TESTED_TARGETS: targets.map(yamlString).join(', '),
  };
  return template.replace(anyOf(Object.keys(values)), (name) => values[name] as string);
}

/** A `.gitattributes` that pins line ends, or `undefined` when this one does already. Its own rules come last, and win. */
export function withPinnedLineEnds(existing: Buffer = Buffer.alloc(0)): Buffer | undefined {
  const rules = existing.subarray(existing.toString('utf8', 0, 3) === '\ufeff' ? 3 : 0);
  if (/^\*\s(?:.*\s)?(?:eol=|-text|binary)/m.test(rules.toString())) return undefined;
  return Buffer.concat([Buffer.from(rules.length > 0 ? `${LINE_ENDS}\n` : LINE_ENDS), rules]);
}
