import { pluginFolder } from '../../support/plugins.js';
import { scriptServer } from '../matrix/faulty-plugin.js';

const SERVER = `import { appendFileSync, readFileSync } from 'node:fs';
import { createInterface } from 'node:readline';
const text = (text, isError) => ({ content: [{ type: 'text', text }], isError });
const tally = process.env.PLUGIN_DATA + '/tally';
const tools = {
  add: ({ a, b }) => text('total=' + (a + b)),
  divide: ({ a, b }) => (b ? text('share=' + a / b) : text('cannot divide by zero', true)),
  tally: () => (appendFileSync(tally, '.'), text('tally=' + readFileSync(tally).length)),
  whoami: () => text('.'.repeat(140) + process.env.TOKEN + '.'.repeat(400)),
  crash: () => (console.error('out of cheese'), process.exit(7)),
};
for await (const line of createInterface({ input: process.stdin })) {
  const { id, method, params } = JSON.parse(line);
  const answers = {
    initialize: () => ({ protocolVersion: params.protocolVersion, capabilities: { tools: {} }, serverInfo: { name: 'sums', version: '1' } }),
    'tools/list': () => ({ tools: Object.keys(tools).map((name) => ({ name, description: 'Does sums.', inputSchema: { type: 'object', properties: { a: { type: 'number' }, b: { type: 'number' } } } })) }),
    'tools/call': () => tools[params.name](params.arguments),
  };
  const reply = answers[method] ? { result: answers[method]() } : { error: { code: -32601, message: 'No such method' } };
  if (id !== undefined) console.log(JSON.stringify({ jsonrpc: '2.0', id, ...reply }));
}`;

const GUARD = `case "$(cat)" in *forbidden*) echo 'That is off limits.' >&2; exit 2;; esac\n`;

export const SCENARIO_FILE = 'dev.plugport/scenarios/sums.yaml';

export const guardOn = (matcher, event = 'PreToolUse', root = 'CLAUDE_PLUGIN_ROOT') => ({
  hooks: { [event]: [{ matcher, hooks: [{ type: 'command', command: `sh "\${${root}}/guard.sh"` }] }] },
});

/** A plugin with a server, a skill, a command and a guard. `scenarios` is their list, or the text of their file. */
export function sumsPlugin(scenarios, { files = {}, ...more } = {}) {
  return pluginFolder({
    name: 'sums',
    servers: { sums: scriptServer('sums.mjs') },
    ...more,
    files: {
      'sums.mjs': SERVER,
      'guard.sh': GUARD,
      'skills/count/SKILL.md': '---\nname: count\ndescription: Counts things.\n---\n\nCount on your fingers.\n',
      'dev.plugport/claude-code/commands/ask.md': '---\ndescription: Asks\n---\n\nThe user asked about $ARGUMENTS\n',
      'dev.plugport/claude-code/hooks/hooks.json': guardOn('Bash'),
      [SCENARIO_FILE]: Array.isArray(scenarios) ? { formatVersion: 1, scenarios } : scenarios,
      ...files,
    },
  });
}

export const adding = (contains = 'total=42') => ({ call: 'sums/add', with: { a: 20, b: 22 }, expect: { contains } });
