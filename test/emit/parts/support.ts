import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { parseFrontmatter } from '../../../src/base/text/frontmatter.js';
import { jsonIn, newFolder } from '../../support/folders.js';
import { filesBelow } from '../../support/plugins.js';

/** A plugin with files in one client's dialect. `more` is as for `pluginFolder`. */
export function writtenFor(dialect, files, more = {}) {
  return { ...more, files: { ...filesBelow(`dev.plugport/${dialect}`, files), ...more.files } };
}

export const markdown = (frontmatter, body = 'Do the work well.') => `---\n${frontmatter}\n---\n\n${body}\n`;
export const fieldsOf = (text) => parseFrontmatter(text).fields;
export const overriding = (target, override) => ({ settings: { overrides: { [target]: override } } });

/** A hook file with one handler in a matcher group. */
export const hookFile = (event, handler, matcher?) => ({
  'hooks/hooks.json': { hooks: { [event]: [{ matcher, hooks: [{ type: 'command', ...handler }] }] } },
});

/** Starts a bundle's bridge as its client would, and gives the output. */
export function bridgeOf(bundle, target) {
  const folder = join(bundle.folder, '.plugport', target, 'hooks');
  const [home, project] = [newFolder(), newFolder()];
  const fire = (input, { env = {}, key = Object.keys(jsonIn(folder, 'handlers.json'))[0] } = {}) => {
    const { status, stdout, stderr } = spawnSync(process.execPath, [join(folder, 'main.mjs'), key], {
      input: typeof input === 'string' ? input : JSON.stringify({ cwd: project, session_id: 's1', ...input }),
      env: { PATH: process.env.PATH, HOME: home, ...env },
      encoding: 'utf8',
    });
    if (status !== 0) throw new Error(stderr);
    return stdout === '' ? {} : JSON.parse(stdout);
  };
  return { fire, home, project, bundle };
}
