// A stdio MCP server that writes down how it was started, to the file in its first argument.
import { accessSync, constants, realpathSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';

/** The real path of a folder, if it exists and passes the test. */
function folder(path, test) {
  try {
    test(path);
    return realpathSync(path);
  } catch {
    return undefined;
  }
}
const ifPluginRoot = (path) => folder(path, () => accessSync(join(path, 'work', 'note.txt')));
const ifWritable = (path) => folder(path, () => accessSync(path, constants.W_OK));

const [reportFile, ...args] = process.argv.slice(2);
const { PLUGIN_ROOT, PLUGIN_DATA, TEXT, PYTHONPATH } = process.env;
const report = {
  args,
  env: { PLUGIN_ROOT, PLUGIN_DATA, TEXT, PYTHONPATH },
  root: ifPluginRoot(PLUGIN_ROOT),
  data: ifWritable(PLUGIN_DATA),
  cwd: realpathSync('.'),
  startsInRoot: ifPluginRoot('.') !== undefined,
  startsBelowRoot: ifPluginRoot('..') !== undefined,
};
// Clients start a server more than once, and may end it at any moment.
writeFileSync(`${reportFile}.${process.pid}`, JSON.stringify(report));
renameSync(`${reportFile}.${process.pid}`, reportFile);

const results = {
  initialize: ({ protocolVersion }) => ({
    protocolVersion,
    capabilities: { tools: {} },
    serverInfo: { name: 'reporting', version: '1.0.0' },
  }),
  ping: () => ({}),
  'tools/list': () => ({
    tools: [{ name: 'say_hello', description: 'Says hello.', inputSchema: { type: 'object', properties: {} } }],
  }),
};

for await (const line of createInterface(process.stdin)) {
  const { id, method, params } = JSON.parse(line);
  if (id === undefined) continue;
  const answer = results[method] ? { result: results[method](params) } : { error: { code: -32601, message: method } };
  console.log(JSON.stringify({ jsonrpc: '2.0', id, ...answer }));
}
