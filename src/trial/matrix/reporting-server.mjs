// A stdio MCP server that writes down how it was started, to `REPORT_FILE` or else the file in its first argument.
import { accessSync, constants, existsSync, realpathSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';

/** The real path of a folder, if it can be accessed in this way. */
function folder(path, mode) {
  try {
    accessSync(path, mode);
    return realpathSync(path);
  } catch {
    return undefined;
  }
}
const isSpecimen = (path) => path !== undefined && existsSync(join(path, 'work', 'note.txt'));

const args = process.argv.slice(2);
const { REPORT_FILE: reportFile = args.shift(), PLUGIN_ROOT, PLUGIN_DATA } = process.env;
const report = {
  args,
  env: process.env,
  cwd: realpathSync('.'),
  ownFolder: import.meta.dirname,
  rootFolder: folder(PLUGIN_ROOT),
  dataFolder: folder(PLUGIN_DATA, constants.W_OK),
  knowsRoot: isSpecimen(PLUGIN_ROOT),
  startsInRoot: isSpecimen('.'),
  startsBelowRoot: isSpecimen('..'),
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
