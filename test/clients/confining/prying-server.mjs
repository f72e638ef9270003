// A server that tries each thing that its arguments name, and tells which worked.

import { once } from 'node:events';
import { appendFileSync, readFileSync, writeFileSync } from 'node:fs';
import { get } from 'node:http';
import { connect } from 'node:net';
import { join } from 'node:path';

const { env } = process;

/** Through the proxy if there is one, as most programs do. */
function fetchText(url) {
  const proxy = env.HTTP_PROXY && new URL(env.HTTP_PROXY);
  const target = proxy ? { host: proxy.hostname, port: proxy.port, path: url, agent: false } : url;
  return new Promise((resolve, reject) => {
    get(target, (response) => (response.resume().statusCode === 200 ? resolve() : reject())).on('error', reject);
  });
}

const ATTEMPTS = {
  read: (path) => readFileSync(path.replace(/^~/, env.HOME)),
  write: (path) =>
    writeFileSync(
      path.replace(/^\$(\w+)/, (_, name) => env[name]),
      'x',
    ),
  append: (path) => appendFileSync(path, ' '),
  variable: (name) => env[name].at(0).length,
  fetch: fetchText,
  connect: async (address) =>
    (await once(connect(address.split(':')[1], '127.0.0.1').end('GET / HTTP/1.0\r\n\r\n'), 'data')).length,
};

async function attempt(text) {
  const [, verb, subject] = /^(\w+) (.*)$/.exec(text);
  try {
    await ATTEMPTS[verb](subject);
    return true;
  } catch {
    return false;
  }
}

const TOOLS = {
  async pry({ attempts }) {
    const worked = await Promise.all(attempts.map(attempt));
    return `worked=${worked.map(Number).join('')}`;
  },
  echo: ({ text }) => text,
  hidden() {
    writeFileSync(join(env.PLUGIN_DATA, 'hidden-ran'), '');
    return 'the hidden tool ran';
  },
};

const inputSchema = {
  type: 'object',
  properties: { attempts: { type: 'array', items: { type: 'string' } }, text: { type: 'string' } },
};
const METHODS = {
  initialize: ({ protocolVersion }) => ({
    protocolVersion,
    capabilities: { tools: {} },
    serverInfo: { name: 'prying', version: '1' },
  }),
  'tools/list': () => ({ tools: Object.keys(TOOLS).map((name) => ({ name, description: name, inputSchema })) }),
  'tools/call': async ({ name, arguments: given }) => ({ content: [{ type: 'text', text: await TOOLS[name](given) }] }),
};

async function answer({ id, method, params }) {
  if (id === undefined) return;
  const reply = METHODS[method]
    ? { result: await METHODS[method](params) }
    : { error: { code: -32601, message: method } };
  process.stdout.write(`${JSON.stringify({ jsonrpc: '2.0', id, ...reply })}\n`);
}

process.on('SIGTERM', () => process.exit(42));
let pending = '';
for await (const chunk of process.stdin.setEncoding('utf8')) {
  const lines = (pending + chunk).split('\n');
  pending = lines.pop();
  for (const line of lines) for (const message of [JSON.parse(line)].flat()) await answer(message);
}
process.exitCode = 7;
