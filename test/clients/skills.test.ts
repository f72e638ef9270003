import { dirname, join } from 'node:path';
import { beforeAll, describe, expect, test } from 'vitest';
import { decide, fullName } from '../../src/trial/turn/steps.js';
import { takeTurn } from '../../src/trial/turn/turn.js';
import { Executable, projectRoot, textIn } from '../support/folders.js';
import { entryOf, pluginFolder, skillText, stdio } from '../support/plugins.js';
import { affordable, buildFor, describeClient, inSandbox, LINGER, probeOf } from './harness.js';

const GUARD =
  'hooks:\n  PreToolUse:\n    - matcher: Bash\n      hooks: [{ type: command, command: echo SKILL-GUARD >&2; exit 2 }]\n';

const DOLLARS = "costs $1,000 or $2.50; awk '{print $1}'";

/** Written in Claude Code's words, but for `wipe`, which is in Codex's, and `{baseDir}`, which is OpenClaw's. */
const plugin = () =>
  pluginFolder({
    name: 'kit',
    servers: { 'my-greeter': stdio({ args: ['${PLUGIN_ROOT}/server.mjs'] }) },
    files: {
      'server.mjs': textIn(projectRoot, 'src/commands/init/server.mjs'),
      'bin/list-changes': new Executable(`#!/bin/sh\necho FROM-BIN\n${LINGER}\n`),
      'skills/deploy-now/SKILL.md': skillText(
        'deploy-now',
        'disable-model-invocation: true\n',
        'DEPLOY-BODY to ($ARGUMENTS) for $20, as !`echo FROM-$((1+1))`.',
      ),
      'skills/wipe-all/SKILL.md': skillText('wipe-all', '', 'WIPE-BODY'),
      'skills/wipe-all/agents/openai.yaml': 'policy:\n  allow_implicit_invocation: false\n',
      'skills/style/SKILL.md': skillText('style', '', `STYLE-BODY ${DOLLARS}`),
      'skills/careful/SKILL.md': skillText('careful', GUARD),
      'skills/guide/a.txt': 'FILE-A',
      'skills/guide/b.txt': 'FILE-B',
      'skills/guide/SKILL.md': skillText(
        'guide',
        '',
        [
          'First call `mcp__plugin_kit_my-greeter__greet`.',
          'Second load the skill `kit:style`.',
          'Third run `list-changes now`.',
          'Fourth read `${CLAUDE_SKILL_DIR}/a.txt`.',
          'Fifth read `{baseDir}/b.txt`.',
        ].join('\n'),
      ),
    },
  });

const textOf = ({ messages }) => messages.map(({ text }) => text).join('\n');

/** A model that does what the skill says, with the names that its client's bundle has. */
function following(driver, project) {
  const use = (name) => (told) => decide({ driver, plugin: 'kit', project }, { kind: 'skill', name }, told).call;
  const named = (told, step) => new RegExp(`${step} .*?\`(.*?)\``).exec(textOf(told))[1];
  const folderOf = (told) =>
    driver.skillFile
      ? dirname(driver.skillFile('kit', 'guide', textOf(told)))
      : /(?:Base directory for this skill: |<skill-root>)(?:file:\/\/)?(.*?)\/?(?:<.*)?$/m.exec(textOf(told))?.[1];
  const placed = (told, text) => text.replace(/<skill folder>|\{baseDir\}/, () => folderOf(told));
  return [
    use('wipe-all'),
    use('deploy-now'),
    use('guide'),
    (told) => {
      const deferred = driver.deferredTools?.(textOf(told)).map((name) => ({ name })) ?? [];
      const tool = [...told.tools, ...deferred].find((each) => fullName(each) === named(told, 'First'));
      return tool && { name: tool.name, namespace: tool.namespace, input: { name: 'Ada' } };
    },
    (told) => {
      const [call, name] = [use('style')(told), named(told, 'Second')];
      const isAsListed = driver.useSkill ? Object.values(call.input).includes(name) : textOf(told).includes(name);
      return isAsListed ? call : undefined;
    },
    (told) => driver.shell(placed(told, named(told, 'Third')).replace('~', '$HOME')),
    (told) => driver.read(join(placed(told, named(told, 'Fourth')))),
    (told) => driver.read(join(placed(told, named(told, 'Fifth')))),
    use('careful'),
    driver.shell(`echo UNGUARDED; ${LINGER}`),
  ];
}

describe.concurrent('skills', () => {
  const clients = [
    ...affordable(['openclaw', 'vscode', 'kilo', 'cline', 'kimi-code', 'droid', 'pi']),
    'opencode',
    'qwen-code',
    'gemini-cli',
    'copilot-cli',
    'codex',
    'claude-code',
  ];
  for (const id of clients) {
    describeClient(id, () => {
      const seen = {};
      const lossOf = (name) => {
        const { outcome, reason } = entryOf(seen.bundle, 'skill', name);
        return outcome === 'degraded' ? reason : '';
      };

      beforeAll(async () => {
        const [[bundle], probe] = [await buildFor(id, plugin()), await probeOf(id)];
        const { turn: driver } = probe;
        await inSandbox(async (sandbox) => {
          await probe.add(sandbox, [{ ...bundle, skills: ['guide'] }]);
          const turn = await takeTurn(driver, sandbox, {
            prompt: 'Hello.',
            calls: following(driver, sandbox.project),
            needsServers: true,
          });
          const results = turn.exchanges.map((each) =>
            [each?.result, ...(each?.beside ?? [])].map((sent) => sent?.text).join('\n'),
          );
          const started = async (name) => {
            const typed = entryOf(bundle, 'skill', name).as?.kind === 'command' ? driver.command : driver.skill;
            const opening = (told) => driver.read(driver.skillFile('kit', name, textOf(told)));
            const request = {
              prompt: `${typed('kit', name)} the moon`,
              invokes: true,
              calls: driver.pointsAtSkills && driver.skillFile ? [opening] : [],
            };
            return (await takeTurn(driver, sandbox, request)).requests.map(({ text }) => text).join('\n');
          };
          Object.assign(seen, { bundle, offered: turn.requests.find(({ tools }) => tools.length > 0).text, results });
          Object.assign(seen, { deploy: await started('deploy-now'), wipe: await started('wipe-all') });
          if (['opencode', 'copilot-cli'].includes(id)) seen.style = await started('style');
        });
      });

      test('the model is neither offered a skill for the user alone, nor given it when it asks', () => {
        expect(seen.offered).toContain('guide');
        expect(seen.offered).not.toMatch(/deploy-now|wipe-all/);
        expect(seen.results.join()).not.toMatch(/DEPLOY-BODY|WIPE-BODY/);
      });

      test('the user starts it, from either source', () => {
        expect(seen.deploy).toContain('DEPLOY-BODY');
        expect(seen.wipe).toContain('WIPE-BODY');
      });

      test('its arguments and shell output are filled in, or the ledger says that they are not', () => {
        expect(seen.deploy).toContain('the moon');
        if (!/arguments/.test(lossOf('deploy-now'))) expect(seen.deploy).toContain('to (the moon)');
        if (!/space/.test(entryOf(seen.bundle, 'skill', 'deploy-now').reason)) expect(seen.deploy).toContain('for $20');
        if (!/shell/.test(lossOf('deploy-now'))) expect(seen.deploy).toContain('as FROM-2');
      });

      test('the tool, the skill, the program and the files that a skill names are there, or the ledger says not', () => {
        const [tool, skill, program, first, second] = seen.results.slice(3);
        if (!/my-greeter/.test(lossOf('guide'))) expect(tool).toContain('Hello, Ada!');
        if (!/list-changes/.test(lossOf('guide'))) expect(program).toContain('FROM-BIN');
        expect([skill, first, second]).toEqual(
          ['STYLE-BODY', 'FILE-A', 'FILE-B'].map((text) => expect.stringContaining(text)),
        );
      });

      test('dollar signs that are only text arrive as they are, or the ledger says that they do not', () => {
        const isBroken = /A space is put/.test(entryOf(seen.bundle, 'skill', 'style').reason);
        expect(seen.results[4]).toContain(isBroken ? DOLLARS.replaceAll('$', '$ ') : DOLLARS);
        if (seen.style) expect(seen.style.includes(DOLLARS)).toBe(!/takes its \$1/.test(lossOf('style')));
      });

      test("a skill's own guard runs exactly where the ledger says so", () => {
        expect(seen.results.at(-1)).toContain(/hooks/.test(lossOf('careful')) ? 'UNGUARDED' : 'SKILL-GUARD');
      });
    });
  }
});
