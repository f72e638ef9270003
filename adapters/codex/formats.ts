import type { PartFormats, Tools } from '../../src/parts/formats.js';
import type { HookFormat } from '../../src/parts/hook-format.js';
import { formats as claude } from '../claude-code/formats.js';
import { BLOCK, EVENTS, event, matcherGroup, permission, REWRITE } from '../claude-code/hooks.js';

const tools: Tools = {
  builtIn: {
    shell: { names: ['Bash'], args: { command: 'command' } },
    write: { names: ['apply_patch', 'Write'], args: { patch: 'command' } },
    edit: { names: ['apply_patch', 'Edit'], args: { patch: 'command' } },
  },
  mcp: { prefix: 'mcp__', separator: '__', serverName: (_, server) => server.replace(/\W/g, '_') },
};

const hook: HookFormat = {
  events: {
    ...EVENTS,
    // Asked to ask, Codex runs the tool.
    PreToolUse: event({
      is: 'before-tool',
      input: EVENTS.PreToolUse.input,
      answers: {
        deny: [permission('deny'), BLOCK],
        rewrite: [{ ...REWRITE, marks: permission('allow').marks }],
        halt: undefined,
      },
    }),
    PostToolUse: {
      ...EVENTS.PostToolUse,
      input: { ...EVENTS.PreToolUse.input, tool_response: 'result' },
    },
    PreCompact: event({ is: 'compact', input: EVENTS.PreCompact.input }),
  },
  otherBlockingEvents: ['PermissionRequest'],
  tools,
  matching: 'whole',
  handler: claude.hook.handler,
  defaultTimeoutSeconds: 600,
  variables: { PLUGIN_ROOT: 'root', PLUGIN_DATA: 'data', CLAUDE_PLUGIN_ROOT: 'root', CLAUDE_PLUGIN_DATA: 'data' },
  document: { file: 'hooks/hooks.json', field: 'hooks', root: '${PLUGIN_ROOT}', entry: matcherGroup },
  note: 'Codex runs a hook only once the user has reviewed and trusted it.',
};

/** Codex has no commands: it makes skills of a few at install, and silently drops any with arguments. */
export const formats: PartFormats = { hook, rule: { syntax: {}, context: { hookCharacters: 9000 } } };

export const dialectFormats: PartFormats = { ...formats, command: claude.command };
