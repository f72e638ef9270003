import { existsSync, readFileSync } from 'node:fs';
import { escapeRegExp, eventsIn, shellWord } from '../../src/adapter/data.js';
import { responses, type TurnDriver, type Wording } from '../../src/adapter/probing.js';
import { tools } from './formats.js';
import { program } from './program.js';

interface CompletedItem {
  item: { type: string; status?: string; error?: { message: string }; result?: { content?: { text?: string }[] } };
}

const marked = (mark: string, text: string) =>
  text
    .replace(/\n$/, '')
    .split('\n')
    .map((line) => mark + line);

/** Codex takes this command for its patch tool, which it offers only to models that it knows. */
const patch = (...lines: string[]) =>
  turn.shell(["apply_patch <<'END'", '*** Begin Patch', ...lines, '*** End Patch', 'END', ''].join('\n'));

/** A patch replaces whole lines. */
function edit(path: string, old: string, replacement: string) {
  const text = existsSync(path) ? readFileSync(path, 'utf8') : '';
  const [, before = '', after = ''] = new RegExp(`^(.*?)${escapeRegExp(old)}(.*)`, 'm').exec(text) ?? [];
  const lines = (middle: string) => before + middle + after;
  return patch(`*** Update File: ${path}`, '@@', ...marked('-', lines(old)), ...marked('+', lines(replacement)));
}

const wording: Wording = {
  blocked: /^(?:Command|Tool call) blocked by PreToolUse hook/,
  excuse: (text) =>
    /^(?:.+\n){0,2}Process running with session/.test(text) ? 'Codex stopped waiting for it.' : undefined,
  shellFailed: /^(?:.+\n){0,2}Process exited with code (?!0\n)|^apply_patch verification failed/,
  // Its events have ids of their own, so a server's error is known by its text.
  hasFailed: ({ call, text }, printed) =>
    call.namespace !== undefined &&
    eventsIn<CompletedItem>(printed, { type: 'item.completed' }).some(({ item: { type, status, error, result } }) => {
      const said = error?.message ?? result?.content?.[0]?.text;
      return type === 'mcp_tool_call' && status === 'failed' && said !== undefined && text.includes(said);
    }),
  unframe: (text) =>
    wording.blocked?.test(text)
      ? text.replace(/^.*? hook: |\. (?:Tool|Command): .*$/gs, '')
      : text.replace(/^(?:(?:Chunk ID|Wall time|Process \w+|Original token count)\b.*\n)+Output:\n/, ''),
};

/** The flags that give Codex a model on loopback. */
export function withModel(origin: string, ...more: string[]): string[] {
  return [
    'model="mock"',
    'model_provider="mock"',
    `model_providers.mock={name="mock",base_url="${origin}/v1",wire_api="responses"}`,
    'analytics.enabled=false',
    ...more,
  ].flatMap((setting) => ['-c', setting]);
}

export const turn: TurnDriver = {
  protocol: responses,
  shell: (cmd) => ({ name: 'exec_command', input: { cmd, login: false, yield_time_ms: 30_000 } }),
  read: (path) => turn.shell(`cat ${shellWord(path)}`),
  write: (path, content = 'text') => patch(`*** Add File: ${path}`, ...marked('+', content)),
  edit,
  mcp: tools.mcp,
  wording,
  skill: (plugin, name) => `$${plugin}:${name}`,
  skillFile(plugin, name, told) {
    const path = new RegExp(`^- ${escapeRegExp(`${plugin}:${name}`)}: .*\\(file: (.*)\\)$`, 'm').exec(told)?.[1];
    // The list gives each folder of skills a short name.
    return path?.replace(
      /^r\d+(?=\/)/,
      (root) => new RegExp(`^- \`${root}\` = \`(.*)\`$`, 'm').exec(told)?.[1] ?? root,
    );
  },
  hookCaveat: "The test switched off Codex's trust check: for a user, a hook runs only once they have trusted it.",
  run(sandbox, origin, { prompt }) {
    // The sandbox is plugport's: Codex's own cannot start inside it.
    const trusting = ['--dangerously-bypass-hook-trust', '--dangerously-bypass-approvals-and-sandbox'];
    // By default the first turn waits one second for the servers, and then goes without their tools.
    const patient = withModel(origin, 'mcp_optional_startup_grace_ms=0');
    const flags = ['--json', '--skip-git-repo-check', ...trusting, ...patient];
    return sandbox.run([program.command, 'exec', ...flags, '--', prompt]);
  },
};
