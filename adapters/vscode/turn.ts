import { join } from 'node:path';
import { readJson } from 'fs-extra/esm';
import { escapeRegExp } from '../../src/adapter/data.js';
import type { Sandbox } from '../../src/adapter/index.js';
import { chatCompletions, type TurnDriver, type Wording } from '../../src/adapter/probing.js';
import { runEditor } from './editor.js';

/** Says what was added, since the editor loads it in the background. */
export const addedFile = ({ home }: Sandbox) => join(home, '.added-plugins.json');

const typed = (plugin: string, name: string) => `/${plugin}:${name}`;

const wording: Wording = {
  blocked: /^Tool execution denied: /,
  shellFailed: /^Command exited with code (?!0$)\d+$/m,
  hasFailed: ({ id, text }, printed) =>
    printed.includes(`Failed: ${id}`) || /^(?:ERROR(?: while calling tool)?|String replacement failed): /.test(text),
  unframe: (text) => text.replace(/^Tool execution denied: /, ''),
};

export const turn: TurnDriver = {
  protocol: chatCompletions,
  shell: (command) => ({
    name: 'run_in_terminal',
    input: { command, explanation: 'A step', goal: 'A step', mode: 'sync', timeout: 600_000 },
  }),
  read: (filePath) => ({ name: 'read_file', input: { filePath, startLine: 1, endLine: 2000 } }),
  write: (filePath, content = 'text') => ({ name: 'create_file', input: { filePath, content } }),
  edit: (filePath, oldString, newString) => ({
    name: 'replace_string_in_file',
    input: { filePath, oldString, newString },
  }),
  // A tool's name comes from what its server calls itself, so `chatter.cjs` gives each a title in this form.
  mcp: { prefix: '', separator: '/' },
  wording,
  command: typed,
  skill: typed,
  skillFile: (_, name, told) =>
    new RegExp(`<name>${escapeRegExp(name)}</name>.*?<file>(.*?)</file>`, 's').exec(told)?.[1],
  async run(sandbox, origin, { prompt }) {
    const { said = '' } = await runEditor(sandbox, {
      ...(await readJson(addedFile(sandbox))),
      chat: { origin, prompt },
    });
    return { stdout: said, stderr: '' };
  },
};
