import { quote } from '../../base/text/words.js';
import type { Files } from '../../base/tree/file.js';
import { insidePath } from '../../base/tree/tree.js';
import { type Change, degraded, translated } from '../../model/ledger.js';
import { codeByRelativePath } from '../../model/references.js';
import type { StdioServer } from '../../model/server.js';
import type { Template } from '../../model/template.js';
import type { Converting } from './conversion.js';
import type { View } from './views.js';

/** For a server that its own client starts in the user's project. */
export function startNote({ adapter }: View, { args }: StdioServer, files: Files): Change {
  const note = `${adapter.label} starts it in the user's project, as its bundle still does; other clients start it in the plugin's folder.`;
  const isProjectPath = ([first]: Template) =>
    typeof first === 'string' && /^\.{1,2}(?:\/|$)/.test(first) && !files.has(insidePath(first) ?? '');
  return args.some(isProjectPath) ? degraded(`${note} It has a relative path as an argument.`) : translated(note);
}

/** Reports such a server if it names the plugin's code by a relative path, which leads nowhere from a project. */
export function unreachablePaths({ source, findings }: Converting, { adapter }: View, server: StdioServer): Change[] {
  const path = codeByRelativePath(server, source);
  if (!path) return [];
  const cause = `${adapter.label} starts it in the user's project, where the plugin's ${path} is not`;
  const root = adapter.placeholders?.root?.[0];
  const hint = root ? `Write ${root}/${path}.` : 'Give it "cwd": ".".';
  findings.report('path-from-project', server.origin, `Server ${quote(server.name)} will not start: ${cause}.`, {
    hint,
  });
  return [degraded(`${cause}.`)];
}
