import { messages, type TurnDriver } from '../../src/adapter/probing.js';
import { program } from './program.js';

export const turn: TurnDriver = {
  protocol: messages,
  shell: (command) => ({ name: 'Bash', input: { command } }),
  write: (path) => ({ name: 'Write', input: { file_path: path, content: 'text' } }),
  command: (plugin, name) => `/${plugin}:${name}`,
  run: (sandbox, origin, { prompt }) =>
    sandbox.run(
      [program.command, '-p', prompt, '--no-session-persistence', '--allowedTools', 'Bash,Write,Edit,mcp__*'],
      {
        env: {
          CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
          MCP_CONNECTION_NONBLOCKING: '0',
          ENABLE_TOOL_SEARCH: 'false',
          ANTHROPIC_BASE_URL: origin,
          ANTHROPIC_API_KEY: 'dummy',
        },
      },
    ),
};
