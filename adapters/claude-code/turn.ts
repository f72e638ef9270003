import { builtInCalls, messages, type TurnDriver, type Wording } from '../../src/adapter/probing.js';
import { program } from './program.js';
import { tools } from './tools.js';

const wording: Wording = {
  blocked: /^PreToolUse:\S+ hook error: /,
  // A hook's own command stands before what it said.
  unframe: (text, { name }) =>
    (name === 'Read' ? text.replace(/^ *\d+\t/gm, '') : text).replace(
      /^PreToolUse:\S+ hook error: (?:\[.*?\]: )?|\s*This hook comes from the \S+ plugin\.$/gs,
      '',
    ),
};

export const turn: TurnDriver = {
  protocol: messages,
  ...builtInCalls(tools),
  mcp: tools.mcp,
  readsFirst: true,
  wording,
  skill: (plugin, name) => `/${plugin}:${name}`,
  useSkill: (plugin, name, args) => ({ name: 'Skill', input: { skill: `${plugin}:${name}`, ...(args && { args }) } }),
  command: (plugin, name) => `/${plugin}:${name}`,
  run: (sandbox, origin, { prompt }) =>
    sandbox.run(
      [program.command, '-p', '--no-session-persistence', '--permission-mode', 'bypassPermissions', '--', prompt],
      {
        env: {
          CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
          MCP_CONNECTION_NONBLOCKING: '0',
          ENABLE_TOOL_SEARCH: 'false',
          // Without this, it approves nothing for root.
          IS_SANDBOX: '1',
          ANTHROPIC_BASE_URL: origin,
          ANTHROPIC_API_KEY: 'dummy',
        },
      },
    ),
};
