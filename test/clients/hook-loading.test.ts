import { readdirSync } from 'node:fs';
import { beforeAll, describe, expect, test } from 'vitest';
import { takeTurn } from '../../src/trial/turn/turn.js';
import { folderWith } from '../support/folders.js';
import { entryOf, filesBelow, pluginFolder, portableFiles } from '../support/plugins.js';
import { affordable, buildFor, describeClient, inSandbox, probeOf } from './harness.js';

const group = (command, more = {}) => [{ hooks: [{ type: 'command', command, ...more }] }];

/** Builds and adds the plugins, and takes one turn with one shell command. */
async function turnWith(id, source) {
  const bundles = await buildFor(id, source);
  const probe = await probeOf(id);
  const { turn: driver } = probe;
  return inSandbox(async (sandbox) => {
    await probe.add(sandbox, bundles);
    const { requests } = await takeTurn(driver, sandbox, {
      prompt: 'Work.',
      calls: [driver.shell('echo TOOL$((1+1))')],
    });
    return { bundles, text: requests.map(({ text }) => text).join('\n'), marks: readdirSync(sandbox.home) };
  });
}

const SCRIPT = `
const { hook_event_name: hookEventName, stop_hook_active } = JSON.parse(require('node:fs').readFileSync(0, 'utf8'));
const context = { hookSpecificOutput: { hookEventName, additionalContext: 'FROM-' + hookEventName } };
const answer = hookEventName === 'PostToolUse' ? { decision: 'block', reason: 'FROM-PostToolUse' } : context;
if (!stop_hook_active) console.log(JSON.stringify(answer));
`;

for (const id of affordable(['claude-code', 'codex', 'copilot-cli', 'gemini-cli', 'qwen-code'])) {
  describeClient(id, () => {
    describe('a Claude Code hook whose path has no quotes', () => {
      const seen = {};
      beforeAll(async () => {
        const run = group('node ${CLAUDE_PLUGIN_ROOT}/s.cjs');
        const files = {
          's.cjs': SCRIPT,
          'hooks/hooks.json': { hooks: { PreToolUse: run, PostToolUse: run, Stop: run } },
        };
        Object.assign(seen, await turnWith(id, pluginFolder({ files: filesBelow('dev.plugport/claude-code', files) })));
      });

      test('keeps the turn going with context at a stop', () => expect(seen.text).toContain('FROM-Stop'));

      test('objects to a result, and the model gets both', () => {
        expect(seen.text).toContain('FROM-PostToolUse');
        expect(seen.text).toContain('TOOL2');
      });

      test('adds context before a tool, or is degraded', () => {
        const { outcome } = entryOf(seen.bundles[0], 'hook', 'PreToolUse');
        expect(seen.text.includes('FROM-PreToolUse')).toBe(outcome !== 'degraded');
      });
    });
  });
}

const FAULTS = {
  none: (run) => ({ hooks: { PreToolUse: group(run) } }),
  'quoted-timeout': (run) => ({ hooks: { UserPromptSubmit: group(run, { timeout: '30' }) } }),
  'guard-timeout': (run) => ({ hooks: { PreToolUse: group(run, { timeout: '30' }) } }),
  'no-group': (run) => ({ hooks: { UserPromptSubmit: group(run)[0].hooks } }),
  'no-list': (run) => ({ hooks: { UserPromptSubmit: group(run)[0] } }),
  version: (run) => ({ version: 2, hooks: { UserPromptSubmit: group(run) } }),
};

for (const id of affordable(['claude-code', 'codex', 'copilot-cli'])) {
  describeClient(id, () => {
    test('of faulty hook files in its own dialect, it runs just what the ledger keeps', async () => {
      const plugins = Object.entries(FAULTS).map(([name, documentWith]) => {
        const mark = (word) => `echo > "$HOME/${name} ${word}"`;
        const document = documentWith(mark('faulty'));
        document.hooks.SessionStart = group(mark('sound'));
        return filesBelow(
          `plugins/${name}`,
          portableFiles({ name, files: { [`dev.plugport/${id}/hooks/hooks.json`]: document } }),
        );
      });
      const { bundles, marks } = await turnWith(id, folderWith(Object.assign({}, ...plugins)));
      const kept = bundles.flatMap(({ name, ledger }) =>
        ledger
          .filter(({ kind, outcome }) => kind === 'hook' && outcome !== 'dropped')
          .map((entry) => `${name} ${entry.name === 'SessionStart' ? 'sound' : 'faulty'}`),
      );
      expect(kept).toContain('none faulty');
      expect(marks.filter((mark) => / (?:sound|faulty)$/.test(mark)).sort()).toEqual(kept.sort());
    });
  });
}
