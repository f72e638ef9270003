import { expect, test } from 'vitest';
import { writtenFor } from '../emit/parts/support.js';
import { pluginFolder } from '../support/plugins.js';
import { GOOD_SERVER, scriptServer } from '../trial/matrix/faulty-plugin.js';
import { affordable, describeClient, plugport } from './harness.js';

const script = (name) => `node "\${CLAUDE_PLUGIN_ROOT}/${name}.cjs"`;
const group = (command, { matcher, timeout } = {}) => [{ matcher, hooks: [{ type: 'command', command, timeout }] }];

const PLUGIN = writtenFor(
  'claude-code',
  {
    'hooks/hooks.json': {
      hooks: {
        SessionStart: group(script('throws')),
        UserPromptSubmit: group(script('missing')),
        PreToolUse: group('echo "No new files." >&2; exit 2', { matcher: 'Write' }),
        PostToolUse: group('sleep 60', { matcher: 'Bash', timeout: 2 }),
        Stop: group('exec true'),
      },
    },
  },
  {
    settings: { inputs: { KEY: { required: true, fills: [{ server: 'keyed', env: 'SERVICE_KEY' }] } } },
    servers: { keyed: scriptServer('keyed.mjs') },
    files: {
      'throws.cjs': 'throw new Error("no settings here");',
      'good.mjs': GOOD_SERVER,
      'keyed.mjs': 'if (!process.env.SERVICE_KEY) process.exit(1); await import("./good.mjs");',
    },
  },
);

for (const id of affordable(['claude-code', 'copilot-cli', 'codex', 'gemini-cli', 'qwen-code', 'opencode'])) {
  describeClient(id, () => {
    test('a hook that crashes or hangs fails, one that blocks ran, and a server takes a dummy value', async () => {
      const { ok, plugins } = await plugport('test', pluginFolder(PLUGIN), '--target', id);
      const { results } = plugins[0].targets[id].routes.plugport;
      const seen = (result, text) => ({ result, detail: expect.stringMatching(text) });
      expect(
        Object.fromEntries(results.map((each) => [each.name, each])),
        JSON.stringify(results, null, 1),
      ).toMatchObject({
        keyed: { result: 'ran', limit: expect.stringContaining('dummy value for KEY') },
        SessionStart: seen('failed', 'Error: no settings here'),
        UserPromptSubmit: seen('failed', 'Cannot find module'),
        'PreToolUse(Write)': seen('ran', /blocked[\s\S]*No new files/),
        'PostToolUse(Bash)': seen('failed', 'finish'),
        Stop: seen('ran', 'It fired'),
      });
      expect(ok).toBe(false);
    });
  });
}
