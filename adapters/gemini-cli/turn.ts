import { join } from 'node:path';
import { readJson, writeJson } from 'fs-extra/esm';
import type { Sandbox } from '../../src/adapter/index.js';
import { generateContent, type TurnDriver } from '../../src/adapter/probing.js';
import { program } from './program.js';

export const env = { GEMINI_CLI_TRUST_WORKSPACE: 'true', GEMINI_CLI_NO_RELAUNCH: 'true' };

/** Without a named model, the client first asks a routing model, and retries for long. */
export const runWithModel = (sandbox: Sandbox, origin: string, ...args: string[]) =>
  sandbox.run([program.command, '-m', 'gemini-2.5-flash', ...args], {
    env: { ...env, GEMINI_API_KEY: 'dummy', GOOGLE_GEMINI_BASE_URL: origin },
  });

export const turn: TurnDriver = {
  protocol: generateContent,
  shell: (command) => ({ name: 'run_shell_command', input: { command } }),
  write: (path) => ({ name: 'write_file', input: { file_path: path, content: 'text' } }),
  command: (_, name) => `/${name}`,
  async run(sandbox, origin, { prompt, needsServers }) {
    // Context from a session-start hook goes before the prompt of `-p`, which then is no longer a command.
    const settings = join(sandbox.home, '.gemini', 'settings.json');
    await writeJson(settings, { ...(await readJson(settings)), hooksConfig: { enabled: !prompt.startsWith('/') } });
    const servers = needsServers ? [] : ['--allowed-mcp-server-names=plugport-none'];
    return runWithModel(sandbox, origin, ...servers, '--yolo', '-p', prompt);
  },
};
