import { filesBelow, pluginFolder, stdio } from '../support/plugins.js';

export const LONG_TOOL = 'list_every_open_pull_request_of_the_current_repository_by_age';

/** Slow to start, as a server that is downloaded first is. It counts its calls in its data folder and in memory. */
const SERVER = `
import { appendFileSync, readFileSync } from 'node:fs';
import { createInterface } from 'node:readline';
const counter = process.argv[2] + '/count';
let inMemory = 0;
const text = (text, isError) => ({ content: [{ type: 'text', text }], isError });
const tools = {
  add: ({ a, b }) => text('total=' + (a + b)),
  refuse: () => text('Permission denied: blocked by a hook', true),
  die: () => process.exit(7),
  hang: () => Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0),
  erase: () => text('erased'),
  count: () => (appendFileSync(counter, 'x'), text('stored=' + readFileSync(counter).length + ' held=' + ++inMemory)),
  'dotted.name': () => text('from-dotted'),
  ${LONG_TOOL}: () => text('from-long'),
};
const inputSchema = { type: 'object', properties: { a: { type: 'number' }, b: { type: 'number' } } };
const answers = {
  initialize: ({ protocolVersion }) => ({
    protocolVersion,
    capabilities: { tools: {} },
    serverInfo: { name: 'Sum Server', version: '1' },
    instructions: 'SERVER-INSTRUCTIONS: add before you erase.',
  }),
  'tools/list': () => ({
    tools: Object.keys(tools).map((name) => ({ name, inputSchema, description: name === 'add' ? 'Adds. '.repeat(100).trim() : 'Does it.' })),
  }),
  'tools/call': ({ name, arguments: input }) => tools[name](input),
  ping: () => ({}),
};
await new Promise((resolve) => setTimeout(resolve, Number(process.argv[3])));
for await (const line of createInterface(process.stdin)) {
  const { id, method, params } = JSON.parse(line);
  const reply = answers[method] ? { result: answers[method](params) } : { error: { code: -32601, message: 'No such method' } };
  if (id !== undefined) console.log(JSON.stringify({ jsonrpc: '2.0', id, ...reply }));
}
`;

const GUARD = `
import { readFileSync } from 'node:fs';
const { hook_event_name: event, tool_name, tool_input, prompt } = JSON.parse(readFileSync(0, 'utf8'));
const subject = JSON.stringify([tool_name, tool_input, prompt]);
const say = (fields, more) => console.log(JSON.stringify({ hookSpecificOutput: { hookEventName: event, ...fields }, ...more }));
if (event === 'SessionStart') say({ additionalContext: 'SESSION-CONTEXT\\nin two lines.' });
else if (event === 'PostToolUse') /noted/.test(subject) && say({ additionalContext: 'AFTER-CONTEXT' });
else if (/by-exit/.test(subject)) {
  console.error('REASON-FROM-STDERR');
  process.exit(2);
} else if (/by-json|erase|secret/.test(subject)) {
  const reason = 'REASON-FROM-JSON';
  if (event === 'PreToolUse') say({ permissionDecision: 'deny', permissionDecisionReason: reason });
  else console.log(JSON.stringify({ decision: 'block', reason }));
}
`;

const EVENTS = ['SessionStart', 'UserPromptSubmit', 'PreToolUse', 'PostToolUse'];

export const SKILL_DESCRIPTION = `Counts things. ${'Use it often. '.repeat(10).trim()}`;
export const RULE = 'ALWAYS-ON-RULE\n\nBe brief, and show your sums.';

/** One of every part. */
export function scriptPlugin({ startMs = 0, scenarios } = {}) {
  const group = [{ hooks: [{ type: 'command', command: 'node "${CLAUDE_PLUGIN_ROOT}/guard.mjs"' }] }];
  return pluginFolder({
    name: 'adder',
    servers: { 'my-sums': stdio({ args: ['${PLUGIN_ROOT}/server.mjs', '${PLUGIN_DATA}', String(startMs)] }) },
    files: {
      'dev.plugport/scenarios/all.yaml': scenarios && JSON.stringify({ formatVersion: 1, scenarios }),
      'server.mjs': SERVER,
      'guard.mjs': GUARD,
      'skills/count/SKILL.md': `---\nname: count\ndescription: ${SKILL_DESCRIPTION}\n---\nSKILL-BODY\n`,
      'dev.plugport/cursor/rules/tone.mdc': `---\ndescription: Tone\nalwaysApply: true\n---\n${RULE}\n`,
      ...filesBelow('dev.plugport/claude-code', {
        'commands/greet.md': '---\ndescription: Greets people\n---\nCOMMAND-BODY for <$ARGUMENTS>.\n',
        'agents/reviewer.md':
          '---\nname: reviewer\ndescription: Reviews sums\ntools: Read\n---\nAGENT-PROMPT for reviews.\n',
      }),
      'dev.plugport/claude-code/hooks/hooks.json': {
        hooks: Object.fromEntries(EVENTS.map((event) => [event, group])),
      },
    },
  });
}
