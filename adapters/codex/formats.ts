import { quote } from '../../src/adapter/data.js';
import {
  type HookDocument,
  type HookFormat,
  type NeutralPart,
  type PartFormats,
  type Tools,
  VALUE,
} from '../../src/adapter/dialects.js';
import { type Change, dropped } from '../../src/adapter/index.js';
import { formats as claude } from '../claude-code/formats.js';
import { BLOCK, CONTEXT, EVENTS, event, permission, REWRITE } from '../claude-code/hooks.js';
import { agentFormat } from './roles.js';

export const tools: Tools = {
  builtIn: {
    shell: { names: ['Bash'], args: { command: 'command' } },
    write: { names: ['apply_patch', 'Write'], args: { patch: 'command' } },
    edit: { names: ['apply_patch', 'Edit'], args: { patch: 'command' } },
    agent: { names: ['spawn_agent', 'Agent'], args: { agent: 'agent_type' } },
  },
  mcp: { prefix: 'mcp__', separator: '__', serverName: (_, server) => server.replace(/\W/g, '_') },
};

/** Codex itself needs no Node, and lets a call through when the bridge cannot start. */
const entry: HookDocument['entry'] = ({ command, matcher, guards, timeoutSeconds: timeout }) => {
  const commands = guards ? { command: `${command} || exit 2`, commandWindows: command } : { command };
  return { matcher, hooks: [{ type: 'command', ...commands, timeout }] };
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
        context: [CONTEXT],
        halt: undefined,
      },
    }),
    PostToolUse: {
      ...EVENTS.PostToolUse,
      input: { ...EVENTS.PreToolUse.input, tool_response: 'result' },
      hidesResult: true,
    },
    PreCompact: event({ is: 'compact', input: EVENTS.PreCompact.input }),
  },
  otherBlockingEvents: ['PermissionRequest'],
  tools,
  // Newer models get the tool in a namespace, which a hook sees joined to its name.
  moreTools: { agent: ['collaborationspawn_agent'] },
  loading: {
    otherEvents: ['PostCompact', 'SubagentStart', 'Interrupt', 'PreModelRequest', 'PostModelRequest'],
    types: { command: ['command'], mcp_tool: [], prompt: [], agent: [] },
    values: { matcher: VALUE.text, timeout: VALUE.whole, async: VALUE.flag },
    voidsAll: (_, level) => level === 'list' || level === 'handler',
    refuses(document) {
      const extra = Object.keys(document).find((key) => key !== 'hooks' && key !== 'description');
      return extra && `Only "description" may stand beside "hooks", not ${quote(extra)}.`;
    },
    misreads: (_, { type }) =>
      type === 'prompt' || type === 'agent' ? `A handler of type "${type}" is never run.` : undefined,
  },
  matching: 'whole',
  handler: claude.hook.handler,
  defaultTimeoutSeconds: 600,
  variables: { PLUGIN_ROOT: 'root', PLUGIN_DATA: 'data', CLAUDE_PLUGIN_ROOT: 'root', CLAUDE_PLUGIN_DATA: 'data' },
  document: { file: 'hooks/hooks.json', field: 'hooks', root: '${PLUGIN_ROOT}', entry },
  note: 'Codex runs a hook only once the user has reviewed and trusted it.',
};

const MIGRATED_BYTES = 4000;

/** Codex has no commands. At install it makes skills of the simplest, and silently drops the rest. */
function limit(part: NeutralPart): Change | undefined {
  if (part.kind !== 'command') return undefined;
  const { body } = part.document;
  const isSimple =
    part.description && Buffer.byteLength(body) < MIGRATED_BYTES && !/\$ARGUMENTS|\$\d|\{\{|!`|(?<!\S)@\S/.test(body);
  return isSimple ? undefined : dropped('Codex loads only a short command with a description and no placeholders.');
}

export const formats: PartFormats = {
  agent: agentFormat(tools),
  hook,
  rule: { syntax: {}, context: { hookCharacters: 9000 } },
  skill: {
    invocation: (plugin, skill) => `$${plugin}:${skill}`,
  },
  limit,
};

export const dialectFormats: PartFormats = { ...formats, command: claude.command };
