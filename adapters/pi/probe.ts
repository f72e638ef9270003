import { join } from 'node:path';
import { outputJson } from 'fs-extra/esm';
import { eventsIn } from '../../src/adapter/data.js';
import type { Probe, Sandbox } from '../../src/adapter/index.js';
import { announcement, chatTurn, listedAt, listening } from '../../src/adapter/probing.js';
import { tools } from './formats.js';

const env = { PI_OFFLINE: '1' };

async function withModel(sandbox: Sandbox, origin: string, ...args: string[]) {
  const mock = { baseUrl: `${origin}/v1`, api: 'openai-completions', apiKey: 'dummy', models: [{ id: 'm' }] };
  await outputJson(join(sandbox.home, '.pi/agent/models.json'), { providers: { mock } });
  return ['pi', '--provider', 'mock', '--model', 'm', '--no-session', ...args] as const;
}

const turn = chatTurn(tools, {
  edit: (path, oldText, newText) => ({ name: 'edit', input: { path, edits: [{ oldText, newText }] } }),
  wording: {
    serverEnded: /^MCP connection closed/,
    hasFailed: ({ id }, printed) =>
      eventsIn(printed, { type: 'tool_execution_end', toolCallId: id, isError: true }).length > 0,
  },
  command: (_, name) => `/${name}`,
  skill: (_, name) => `/skill:${name}`,
  skillFile: (_, name, told) => new RegExp(`<location>(.*[\\\\/]${name}.SKILL\\.md)<`).exec(told)?.[1],
  run: async (sandbox, origin, { prompt }) =>
    sandbox.run(await withModel(sandbox, origin, '--mode', 'json', '-p', '--', prompt), { env }),
});

type Typeable = { name: string; source: string; sourceInfo: { path: string } };

export const probe: Probe = {
  turn,
  async add(sandbox, plugins) {
    for (const { folder } of plugins) await sandbox.run(['pi', 'install', folder], { env });
  },

  observe: listening(turn, async (sandbox, plugins, { origin, servers }) => {
    const pi = sandbox.start(await withModel(sandbox, origin, '--mode', 'rpc'), { env });
    const ask = (request: object, answer: RegExp) => {
      const answered = announcement(pi, answer);
      pi.stdin.write(`${JSON.stringify(request)}\n`);
      return answered;
    };
    const listed: Typeable[] = JSON.parse(await ask({ type: 'get_commands' }, /"commands":(\[.*\])\}/));
    // The report waits for the servers, and the prompt after it shows their tools.
    await ask({ type: 'prompt', message: '/mcp' }, /("command":"prompt")/);
    await ask({ type: 'prompt', message: 'Hello.' }, /("agent_settled"|"disposition":"handled")/);
    pi.stdin.end();
    const report = eventsIn<{ message: string }>((await pi.finished).stdout, { notifyType: 'info' });
    const lines = report.map(({ message }) => message).join('\n');

    const from = (kind: string) =>
      listed.flatMap(({ name, source, sourceInfo }) =>
        source === kind ? listedAt(name.replace(/^skill:/, ''), sourceInfo.path, plugins) : [],
      );
    const reportOf = (plugin: string, server: string) => {
      const name = `${plugin}-${server}`.replace(/[^\w-]/g, '-');
      const [, status, error] = new RegExp(`^${name}: (\\w+).*(?:\\n +(.*))?`, 'm').exec(lines) ?? [];
      return { status, error };
    };
    return { skills: from('skill'), commands: from('prompt'), servers: servers(reportOf) };
  }),
};
