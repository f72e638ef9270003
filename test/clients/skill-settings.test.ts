import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import { beforeAll, describe, expect, test, vi } from 'vitest';
import { environment } from '../../adapters/copilot-cli/turn.js';
import { envWithModel } from '../../adapters/qwen-code/turn.js';
import { takeTurn } from '../../src/trial/turn/turn.js';
import { entryOf, pluginFolder, skillText } from '../support/plugins.js';
import { affordable, atTerminal, buildFor, describeClient, inSandbox, LINGER, probeOf } from './harness.js';

const FRONTMATTER = {
  plain: '',
  // A restriction, which gets Qwen Code its own layout.
  mine: 'disable-model-invocation: true',
  hidden: 'user-invocable: false',
  forked: 'context: fork\nagent: Explore',
  denying: 'disallowed-tools: Bash',
  haiku: 'model: haiku',
  flash: 'model: qwen3-coder-flash',
  'by-colon': 'allowed-tools: Bash(touch:*)',
  'by-space': 'allowed-tools: Bash(touch *)',
  'by-qwen': 'allowedTools: [run_shell_command]',
};

const plugin = () =>
  pluginFolder({
    name: 'kit',
    files: Object.fromEntries(
      Object.entries(FRONTMATTER).map(([name, fields]) => [
        `skills/${name}/SKILL.md`,
        skillText(name, fields && `${fields}\n`, 'SKILL-BODY'),
      ]),
    ),
  });

/** Runs a client at a terminal until it has made the file, or asks whether it may. */
const untilDecided = (question, commandLine, env) => (file) => async (sandbox, origin) => {
  const running = sandbox.start(atTerminal(...commandLine), { env: { ...env(sandbox, origin), TERM: 'xterm' } });
  let [drawn, isTrusted] = ['', false];
  const shows = (words) => words.test(stripVTControlCharacters(drawn));
  running.stdout.on('data', (chunk) => {
    drawn += chunk;
  });
  const decided = () => {
    if (!isTrusted && shows(/Do you trust/)) {
      isTrusted = true;
      setTimeout(() => running.stdin.write('\r'), 1000);
    }
    return existsSync(file) || shows(question);
  };
  await vi.waitUntil(decided, { timeout: 90_000, interval: 100 }).finally(() => running.stop());
  return { stdout: '', stderr: '' };
};

/** For each client that reads a grant: the skills to try, and how to run it so that it approves nothing else. */
const GRANTS = {
  'claude-code': {
    skills: ['by-colon', 'by-space'],
    run: (_, driver) => (sandbox, origin, request) => {
      const asking = (words) => words.map((word) => (word === 'bypassPermissions' ? 'default' : word));
      const run = (words, options) =>
        sandbox.run([words[0], '--allowedTools=Skill', ...asking(words.slice(1))], options);
      return driver.run({ ...sandbox, run }, origin, request);
    },
  },
  'copilot-cli': {
    skills: ['by-colon', 'by-space'],
    run: untilDecided(/Do you want to run/, ['copilot', '-i', 'Hello.'], environment),
  },
  'qwen-code': {
    skills: ['by-qwen'],
    run: untilDecided(
      /Allow execution of/,
      ['qwen', '--auth-type=openai', '--approval-mode=default', '--allowed-tools=skill', '--prompt-interactive=Hello.'],
      (_, origin) => envWithModel(origin),
    ),
  },
};

describe.concurrent('what a skill asks of its client', () => {
  for (const id of affordable(['vscode', 'openclaw', 'qwen-code', 'copilot-cli', 'claude-code'])) {
    describeClient(id, () => {
      const built = {};
      const lossOf = (name) => entryOf(built.bundle, 'skill', name).reason ?? '';
      const withPlugin = (use) =>
        inSandbox(async (sandbox) => {
          await built.probe.add(sandbox, [{ ...built.bundle, skills: ['plain'] }]);
          return use(sandbox, built.probe.turn);
        });
      const byUser = (name) => ({ prompt: `${built.probe.turn.skill('kit', name)} now`, invokes: true });
      const byModel = (name, ...more) => ({
        prompt: 'MAIN-PROMPT',
        calls: [built.probe.turn.useSkill('kit', name), ...more],
      });

      beforeAll(async () => {
        [[built.bundle], built.probe] = [await buildFor(id, plugin()), await probeOf(id)];
      });

      test('the user cannot start a skill for the model alone, or the ledger says that they can', () =>
        withPlugin(async (sandbox, driver) => {
          const starts = async (name) => {
            const { requests } = await takeTurn(driver, sandbox, byUser(name));
            const sign = driver.pointsAtSkills ? 'explicitly referenced skills' : 'SKILL-BODY';
            return requests.some(({ text }) => text.includes(sign));
          };
          expect(await starts('plain')).toBe(true);
          expect(await starts('hidden')).toBe(/model alone/.test(lossOf('hidden')));
        }));

      if (!GRANTS[id]) return;

      test('a fork and denied tools hold exactly where the ledger says so', () =>
        withPlugin(async (sandbox, driver) => {
          const calls = [driver.useSkill('kit', 'denying'), driver.shell(`echo RAN-$((1+1)); ${LINGER}`)];
          const { requests, exchanges } = await takeTurn(driver, sandbox, byModel('forked', ...calls));
          const reading = requests.find(({ text }) => text.includes('SKILL-BODY'));
          expect(reading.text.includes('MAIN-PROMPT')).toBe(/main conversation/.test(lossOf('forked')));
          expect(exchanges[2].result.text.includes('RAN-2')).toBe(/take away/.test(lossOf('denying')));
        }));

      test('a command runs unasked exactly where the ledger says so', () =>
        withPlugin(async (sandbox, driver) => {
          for (const name of ['plain', ...GRANTS[id].skills]) {
            const file = join(sandbox.project, `${name}.txt`);
            const asking = { ...driver, run: GRANTS[id].run(file, driver) };
            const { error } = await takeTurn(asking, sandbox, byModel(name, driver.shell(`touch ${name}.txt`)));
            expect(error, name).toBeUndefined();
            expect(existsSync(file), name).toBe(name !== 'plain' && !/not approve/.test(lossOf(name)));
          }
        }));

      if (id === 'copilot-cli') return;

      test("the skill's model takes over", () =>
        withPlugin(async (sandbox, driver) => {
          const [name, start] = id === 'claude-code' ? ['haiku', byUser] : ['flash', byModel];
          const models = [];
          const read = (request) => {
            models.push(request.model);
            return driver.protocol.read(request);
          };
          await takeTurn({ ...driver, protocol: { ...driver.protocol, read } }, sandbox, start(name));
          expect(models).toContainEqual(expect.stringContaining(name));
          expect(lossOf(name)).not.toMatch(/does not switch|left out/);
        }));
    });
  }
});
