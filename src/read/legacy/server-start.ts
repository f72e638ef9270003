import { quote } from '../../base/text/words.js';
import { type Files, filesUnder } from '../../base/tree/file.js';
import { insidePath } from '../../base/tree/tree.js';
import { type Change, degraded, translated } from '../../model/ledger.js';
import type { StdioServer } from '../../model/server.js';
import { renderTemplate, type Template } from '../../model/template.js';
import type { Converting } from './conversion.js';
import type { View } from './views.js';

/** What a server is run from. Other names, such as `tsconfig.json`, may well mean the project's file. */
const PROGRAM = /\.(?:[cm]?[jt]s|py|(?:ba|z)?sh|ps1|rb|php|go|dart|jar|dll)$/;
const FOLDER_FLAG = /^(?:--(?:directory|project|prefix|cwd)|cd)$/;

/** For a server that its own client starts in the user's project. */
export function startNote({ adapter }: View, { args }: StdioServer, files: Files): Change {
  const note = `${adapter.label} starts it in the user's project, as its bundle still does; other clients start it in the plugin's folder.`;
  const isProjectPath = ([first]: Template) =>
    typeof first === 'string' && /^\.{1,2}(?:\/|$)/.test(first) && !files.has(insidePath(first) ?? '');
  return args.some(isProjectPath) ? degraded(`${note} It has a relative path as an argument.`) : translated(note);
}

/** Reports such a server if it names the plugin's code by a relative path, which leads nowhere from a project. */
export function unreachablePaths({ source, findings }: Converting, { adapter }: View, server: StdioServer): Change[] {
  const words = server.args.flatMap((arg) => renderTemplate(arg).split(/[\s="';&|]+/)).filter(Boolean);
  // After a change of folder, only that folder is taken from the project.
  const flag = words.findIndex((word) => FOLDER_FLAG.test(word));
  const path = (flag < 0 ? words : words.slice(0, flag + 2))
    .map((word) => (word.startsWith('/') ? undefined : insidePath(word)))
    .find((inside, index) => {
      if (!inside) return false;
      return flag >= 0 && index > flag
        ? filesUnder(source, inside).size > 0
        : PROGRAM.test(inside) && source.has(inside);
    });
  if (!path) return [];
  const cause = `${adapter.label} starts it in the user's project, where the plugin's ${path} is not`;
  const root = adapter.placeholders?.root?.[0];
  const hint = root ? `Write ${root}/${path}.` : 'Give it "cwd": ".".';
  findings.report('path-from-project', server.origin, `Server ${quote(server.name)} will not start: ${cause}.`, {
    hint,
  });
  return [degraded(`${cause}.`)];
}
