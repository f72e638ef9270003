import { slug } from '../base/text/words.js';
import type { Draft } from '../model/contract/draft.js';
import { type Change, translated } from '../model/ledger.js';
import type { StdioServer } from '../model/server.js';
import { DATA } from '../model/template.js';
import { invocationOf } from '../read/programs/invocation.js';
import { lockOf, pythonStart } from '../read/programs/python-start.js';

/**
 * A server that uv runs, with its environment in the data folder, since the plugin's own may be read-only and an update
 * replaces it. What the author has decided stands, and so does the package itself.
 */
export function withUvEnvironment(
  draft: Draft,
  server: StdioServer,
  inProject: boolean,
  changes: Change[],
): StdioServer {
  const { files } = draft.plugin;
  const invocation = invocationOf(server, files);
  const uv = pythonStart(inProject ? { ...invocation, cwd: undefined } : invocation)?.uv;
  // The words of a #! line are not the server's to change.
  if (uv?.declaredIn === undefined || uv.wordsAfterRun >= server.args.length || draft.layout.whole) return server;
  const has = (flag: RegExp) => uv.flags.some(({ name }) => flag.test(name));
  const variable = uv.isProject ? 'UV_PROJECT_ENVIRONMENT' : 'VIRTUAL_ENV';
  if (variable in server.env || has(/^--(?:isolated|(?:no-)?active|no-sync)$/)) return server;

  // uv gives a script the environment of that variable only when asked, and may rewrite a lock file unless told not to.
  const added = [
    ...(uv.isProject ? [] : ['--active']),
    ...(files.has(lockOf(uv)) && !has(/^--(?:frozen|locked)$/) ? ['--frozen'] : []),
  ];
  const folder = `/venvs/${slug(uv.declaredIn, 'server')}`;
  const args = server.args.toSpliced(server.args.length - uv.wordsAfterRun, 0, ...added.map((flag) => [flag]));
  changes.push(translated('uv keeps its environment in the data folder.'));
  draft.patched = true;
  return { ...server, args, env: { ...server.env, [variable]: [DATA, folder] } };
}
