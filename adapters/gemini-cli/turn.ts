import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { readJson, writeJson } from 'fs-extra/esm';
import { parseObject } from '../../src/adapter/data.js';
import type { Sandbox } from '../../src/adapter/index.js';
import { namesIn } from '../../src/adapter/installing.js';
import {
  builtInCalls,
  generateContent,
  type TurnDriver,
  type Wording,
  withMockModel,
} from '../../src/adapter/probing.js';
import { program } from './program.js';
import { tools } from './tools.js';

type ErrorAnswer = { functionResponse?: { response?: { content?: { text?: string }[] } } }[];

const NO_SERVERS = '--allowed-mcp-server-names=plugport-none';

export const env = { GEMINI_CLI_TRUST_WORKSPACE: 'true', GEMINI_CLI_NO_RELAUNCH: 'true' };

/** Without a named model, the client first asks a routing model, and retries for long. */
export const runWithModel = (sandbox: Sandbox, origin: string, ...args: string[]) =>
  sandbox.run([program.command, '-m', 'gemini-2.5-flash', ...args], {
    env: { ...env, GEMINI_API_KEY: 'dummy', GOOGLE_GEMINI_BASE_URL: origin },
  });

/** A tool's error is told with the call, and the whole answer as JSON. */
export function withoutCall(text: string): string {
  const [, answer] =
    /^MCP tool '.*' reported tool error for function call: .* with response: (\[.*\])$/s.exec(text) ?? [];
  const [part] = parseObject<ErrorAnswer>(answer ?? '') ?? [];
  return part?.functionResponse?.response?.content?.map((item) => item.text).join('\n') ?? answer ?? text;
}

const wording: Wording = {
  blocked: /^Tool execution blocked: /,
  shellFailed: /^Exit Code: (?!0$)\d+\n(?:Signal: .*\n)?Process Group PGID/m,
  unframe: (text) =>
    withoutCall(text).replace(
      /^Tool execution blocked: |^<untrusted_context>\n(?:Output: )?|(?:\nExit Code: \d+)?(?:\nProcess Group PGID: \d+)?\n<\/untrusted_context>/g,
      '',
    ),
};

async function switchHooks({ home }: Sandbox, enabled: boolean): Promise<void> {
  const settings = join(home, '.gemini', 'settings.json');
  await writeJson(settings, { ...(await readJson(settings)), hooksConfig: { enabled } });
}

/** Context from a session-start hook goes before the prompt, which then is no command. So it is expanded without hooks. */
async function expand(sandbox: Sandbox, typed: string): Promise<string> {
  await switchHooks(sandbox, false);
  const expanded = await withMockModel(generateContent.end, async ({ origin, requests }) => {
    await runWithModel(sandbox, origin, NO_SERVERS, `--prompt=${typed}`);
    return generateContent.read(requests[0] ?? {}).messages.at(-1)?.text ?? typed;
  });
  await switchHooks(sandbox, true);
  return expanded;
}

function greetsSessions({ home }: Sandbox): boolean {
  const extensions = join(home, '.gemini', 'extensions');
  const files = namesIn(extensions).map((name) => join(extensions, name, 'hooks', 'hooks.json'));
  return files.some((file) => existsSync(file) && readFileSync(file, 'utf8').includes('"SessionStart"'));
}

export const turn: TurnDriver = {
  protocol: generateContent,
  ...builtInCalls(tools, { edit: { instruction: 'A step' } }),
  mcp: tools.mcp,
  wording,
  useSkill: (_, name) => ({ name: 'activate_skill', input: { name } }),
  command: (_, name) => `/${name}`,
  async run(sandbox, origin, { prompt: typed, invokes, needsServers }) {
    const prompt = invokes && greetsSessions(sandbox) ? await expand(sandbox, typed) : typed;
    return runWithModel(sandbox, origin, ...(needsServers ? [] : [NO_SERVERS]), '--yolo', `--prompt=${prompt}`);
  },
};
