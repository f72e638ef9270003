import { join } from 'node:path';
import { beforeAll, describe, expect, test } from 'vitest';
import { takeTurn } from '../../src/trial/turn/turn.js';
import { pathsIn, textIn } from '../support/folders.js';
import { entryOf } from '../support/plugins.js';
import { buildFor, describeClient, inSandbox, isAffordable, probeOf } from './harness.js';
import { claudePlugin, geminiPlugin } from './parts-plugins.js';

const task = (name, key) => ({
  name,
  input: {
    description: 'Review',
    prompt: 'Review it.',
    [key]: 'careful:reviewer',
    name: 'review',
    mode: 'sync',
    run_in_background: false,
  },
});

/** What each client's model would send, written from the client's own tool list and not from the adapters' tables. */
const CLIENTS = {
  'claude-code': {
    mcp: { name: 'mcp__plugin_careful_note-db__say_hello' },
    agent: {
      name: 'Agent',
      input: {
        description: 'Review',
        prompt: 'Review it.',
        subagent_type: 'careful:reviewer',
        run_in_background: false,
      },
    },
    reads: 'Read',
  },
  'copilot-cli': {
    mcp: { name: 'note-db-say_hello' },
    agent: task('task', 'agent_type'),
    reads: 'view',
  },
  codex: {
    mcp: { namespace: 'mcp__note_db', name: 'say_hello' },
  },
  'gemini-cli': {
    mcp: { name: 'mcp_note-db_say_hello' },
    agent: { name: 'invoke_agent', input: { agent_name: 'reviewer', prompt: 'Review it.' } },
    reads: 'read_file',
  },
  'qwen-code': {
    mcp: { name: 'mcp__note-db__say_hello' },
    agent: {
      name: 'agent',
      input: { description: 'Review', prompt: 'Review it.', subagent_type: 'reviewer', run_in_background: false },
    },
    reads: 'read_file',
  },
  opencode: {
    mcp: { name: 'careful-note-db_say_hello' },
    agent: task('task', 'subagent_type'),
    reads: 'read',
  },
  cline: {
    mcp: { name: 'careful_note-db__say_hello_b03b8ea8' },
    agent: { name: 'subagent_careful_reviewer', input: { prompt: 'Review it.' } },
    reads: 'read_files',
  },
  pi: { mcp: { name: 'mcp__careful_note_db__say_hello' } },
  'kimi-code': {
    mcp: { name: 'mcp__plugin-careful_note-db__say_hello' },
    agent: { name: 'Agent', input: { description: 'Review', prompt: 'Review it.', subagent_type: 'reviewer' } },
    reads: 'Read',
  },
  kilo: {
    mcp: { name: 'careful-note-db_say_hello' },
    agent: { name: 'task', input: { description: 'Review', prompt: 'Review it.', subagent_type: 'careful:reviewer' } },
    reads: 'read',
  },
  droid: {
    mcp: { name: 'note-db___say_hello' },
    agent: {
      name: 'Task',
      input: { description: 'Review', prompt: 'Review it.', subagent_type: 'reviewer', await: true },
    },
    reads: 'Read',
  },
};

const COMMANDS = ['by-json', 'by-exit', 'allowed'];

/** Builds and adds the plugin, takes the turns, and gives what the model, the script and the project saw. */
async function converse(id, source, turnsFor) {
  const [bundle] = await buildFor(id, source);
  const probe = await probeOf(id);
  const { turn: driver } = probe;
  return inSandbox(async (sandbox) => {
    await probe.add(sandbox, [bundle]);
    const turns = {};
    for (const [name, request] of Object.entries(turnsFor(driver, sandbox))) {
      const turn = await takeTurn(driver, sandbox, request);
      turns[name] = { ...turn, text: turn.requests.map(({ text }) => text).join('\n') };
    }
    const calls = textIn(sandbox.home, 'hook-calls')
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line));

    return { ...turns, calls, bundle, project: sandbox.project, files: pathsIn(sandbox.project) };
  });
}

const commandTurn = (driver) => ({ prompt: `${driver.command?.('careful', 'greet') ?? '$careful:greet'} ann bob` });

function testWhatEveryDialectDoes(id, seen) {
  const { agent, reads } = CLIENTS[id];

  test('the guard blocks one shell command and allows another', () => {
    expect(seen.work.error).toBeUndefined();
    expect(seen.files.filter((file) => COMMANDS.includes(file))).toEqual(['allowed']);
    expect(seen.work.text).toContain('REASON-FROM-JSON');
    expect(seen.work.text).toContain('REASON-FROM-STDERR');
  });

  test('session-start context and the always-on rule reach the model', () => {
    const { text } = seen.work.requests.find(({ tools }) => tools.length > 0);
    expect(text).toContain('SESSION-CONTEXT');
    expect(text).toContain('ALWAYS-ON-RULE');
  });

  test('the command gets its arguments, or is a skill where there are no commands', () => {
    const { as } = entryOf(seen.bundle, 'command', 'greet');
    expect(as?.kind).toBe(id === 'codex' ? 'skill' : undefined);
    expect(seen.command.text).toContain(as ? 'Greet all of <<arguments>>' : 'Greet all of <ann bob>');
    expect(seen.command.text).toContain('ann bob');
  });

  test('the agent is listed and keeps its restriction, or the ledger says why it is not there', () => {
    if (!agent) return expect(entryOf(seen.bundle, 'agent', 'reviewer').reason).toMatch(/plugport install|no agents/);
    expect(seen.work.requests.find(({ tools }) => tools.length > 0).text).toContain('REVIEWS-CODE');
    const { tools } = seen.work.requests.find(({ text }) => text.includes('AGENT-PROMPT'));
    expect(tools).toContain(reads);
    expect(tools.filter((tool) => /bash|shell|execute|run_|fetch|hello/i.test(tool))).toEqual([]);
    const mayWrite = tools.some((tool) => /write|create|editor/i.test(tool));
    expect(mayWrite).toBe(/restriction is wider/.test(entryOf(seen.bundle, 'agent', 'reviewer').reason));
  });
}

for (const [id, { mcp, agent }] of Object.entries(CLIENTS)) {
  if (['kilo', 'cline', 'kimi-code'].includes(id) && !isAffordable(id)) continue;
  describeClient(id, () => {
    describe('a Claude Code plugin', () => {
      const seen = {};
      beforeAll(async () => {
        const turnsFor = (driver, sandbox) => ({
          work: {
            prompt: 'Work.',
            needsServers: true,
            calls: [
              ...[...COMMANDS, 'by-asking', 'original'].map((file) => driver.shell(`touch ${file}`)),
              driver.write(join(sandbox.project, 'secret')),
              { input: {}, ...mcp },
              ...(agent ? [agent] : []),
            ],
          },
          refused: { prompt: 'Please refuse.' },
          command: commandTurn(driver),
        });
        Object.assign(seen, await converse(id, claudePlugin(), turnsFor));
      });
      testWhatEveryDialectDoes(id, seen);

      test('the script gets the input, variables and folder of its own client', () => {
        const { input, cwd, env } = seen.calls.find(({ input }) => input.tool_input?.command === 'touch allowed');
        expect(input).toMatchObject({ hook_event_name: 'PreToolUse', tool_name: 'Bash', cwd: seen.project });
        expect(input.session_id).not.toBe('');
        expect([cwd, env.CLAUDE_PROJECT_DIR]).toEqual([seen.project, seen.project]);
        expect(env.CLAUDE_PLUGIN_ROOT).toContain('careful');
      });

      test('a question that nobody can answer is no allowance', () => expect(seen.files).not.toContain('by-asking'));

      test('a rewritten command runs instead of the original, or neither does', () => {
        const isRefused = /would change a tool's arguments/.test(
          entryOf(seen.bundle, 'hook', 'PreToolUse(Bash)').reason,
        );
        expect(seen.files.filter((file) => /original|rewritten/.test(file))).toEqual(isRefused ? [] : ['rewritten']);
      });

      test('guards on a file and on an MCP tool hold', () => {
        expect(seen.files).not.toContain('secret');
        expect(seen.work.text).toContain('REASON-FOR-FILE');
        expect(seen.work.text).toContain('REASON-FOR-MCP');
      });

      test('context for a prompt reaches the model', () => {
        expect(seen.work.text).toContain('PROMPT-CONTEXT');
      });

      test.each([
        ['PreToolUse(Bash)', 'CONTEXT-BEFORE-TOOL'],
        ['PostToolUse(Bash)', 'TOOL-CONTEXT'],
      ])('context from %s reaches the model, unless the ledger says that it does not', (hook, context) => {
        const isLost = /context that its script adds/.test(entryOf(seen.bundle, 'hook', hook).reason);
        expect(seen.work.text.includes(context)).toBe(!isLost);
      });

      test('a refused prompt stays from the model', () => {
        expect(seen.calls.map(({ input }) => input.prompt)).toContainEqual(expect.stringContaining('Please refuse.'));
        expect(seen.refused.text).not.toContain('Please refuse.');
      });

      test('a position is one argument, or is explained to the model', () => {
        const isExplained = /no positional/.test(entryOf(seen.bundle, 'command', 'greet').reason);
        expect(seen.command.text).toMatch(isExplained ? /\$0 is argument 1/ : /first <ann>, for \$ ?20\./);
      });

      test('a command that is only for the user is not offered to the model', () => {
        expect(seen.work.requests[0].text).not.toMatch(/SHIPS-IT|git.ship/);
      });

      test.each(agent ? ['SubagentStop', 'SessionEnd'] : ['SessionEnd'])(
        '%s fires, unless the ledger has a reservation',
        (event) => {
          const hasFired = seen.calls.some(({ input }) => input.hook_event_name === event);
          expect(hasFired ? 'fired' : entryOf(seen.bundle, 'hook', event).outcome).toBeOneOf([
            'fired',
            'degraded',
            'dropped',
          ]);
        },
      );

      test('a refused stop keeps the agent going, or the ledger says otherwise', () => {
        const { outcome } = entryOf(seen.bundle, 'hook', 'Stop');
        expect(seen.work.text.includes('KEEP-GOING') || outcome === 'degraded').toBe(true);
      });
    });

    if (id !== 'claude-code' && id !== 'copilot-cli') return;
    describe('a Gemini CLI plugin', () => {
      const seen = {};
      beforeAll(async () => {
        const turnsFor = (driver) => ({
          work: { prompt: 'Work.', calls: [...COMMANDS.map((file) => driver.shell(`touch ${file}`)), agent] },
          command: commandTurn(driver),
        });
        Object.assign(seen, await converse(id, geminiPlugin(), turnsFor));
      });
      testWhatEveryDialectDoes(id, seen);

      test('the script gets the input, variables and folder of its own client', () => {
        const { input, cwd, env } = seen.calls.find(({ input }) => input.tool_input?.command === 'touch allowed');
        expect(input).toMatchObject({ hook_event_name: 'BeforeTool', tool_name: 'run_shell_command' });
        expect([cwd, env.GEMINI_PROJECT_DIR]).toEqual([seen.project, seen.project]);
      });
    });
  });
}
