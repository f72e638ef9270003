import { describe, expect, test } from 'vitest';
import { Executable } from '../support/folders.js';
import { built } from '../support/library.js';
import { entryOf, remote, skillText } from '../support/plugins.js';
import { fieldsOf, markdown, overriding, writtenFor } from './parts/support.js';

const SKILL = 'skills/guide/SKILL.md';

/** A plugin with one part of each kind, whose skill "guide" has this body. */
const kit = (body, { files, frontmatter = '', parts, ...more } = {}) =>
  writtenFor(
    'claude-code',
    {
      'commands/greet.md': markdown('description: Greets'),
      'commands/git/ship.md': markdown('description: Ships'),
      'agents/code-reviewer.md': markdown('name: code-reviewer\ndescription: Reviews'),
      ...parts,
    },
    {
      name: 'kit',
      skills: ['style'],
      servers: { 'note-db': remote() },
      files: {
        [SKILL]: skillText('guide', frontmatter, body),
        'bin/kit-tool': new Executable('#!/bin/sh\n'),
        ...files,
      },
      ...more,
    },
  );

async function guideIn(target, body, more?) {
  const bundle = await built(target, kit(body, more));
  const text = bundle.text(SKILL);
  return { ...entryOf(bundle, 'skill', 'guide'), bundle, text, body: text.slice(text.indexOf('\n---\n\n') + 6) };
}

const lines = (names) => names.map((name) => `Call \`${name}\`.`).join('\n');

describe("the plugin's MCP tools", () => {
  const NAMES = {
    'claude-code': 'mcp__plugin_kit_note-db__add_note',
    codex: 'mcp__note_db__add_note',
    'copilot-cli': 'note-db-add_note',
    'gemini-cli': 'mcp_note-db_add_note',
    'qwen-code': 'mcp__note-db__add_note',
    opencode: 'kit-note-db_add_note',
    openclaw: 'note-db__add_note',
  };
  const everySpelling = lines(Object.values(NAMES));

  test.each(Object.entries(NAMES))('%s gets its own spelling for that of every client', async (target, name) => {
    const { body, outcome } = await guideIn(target, everySpelling);
    expect([body, outcome]).toEqual([lines(Object.values(NAMES).fill(name)), 'translated']);
  });

  test("the plugin's name in the bundle counts, and the server whose name fits best", async () => {
    const servers = { db: remote(), db_archive: remote({ url: 'https://example.com/archive' }) };
    const more = { servers, ...overriding('claude-code', { name: 'box' }) };
    const { body } = await guideIn('claude-code', 'mcp_db_archive_find, mcp__plugin_kit_db__*', more);
    expect(body).toBe('mcp__plugin_box_db_archive__find, mcp__plugin_box_db__*');
  });

  test.each([
    ['vscode', 'note-db', 'add_note'],
    ['qwen-code', 'note.db', 'add_note'],
    ['gemini-cli', 'note-db', 'a'.repeat(60)],
  ])('where %s makes up the name, the model is told which tool is meant', async (target, server, tool) => {
    const written = `mcp__plugin_kit_${server.replace('.', '_')}__${tool}`;
    const { body, outcome } = await guideIn(target, `Call ${written}.\n`, { servers: { [server]: remote() } });
    expect(outcome).toBe('degraded');
    expect(body).toContain(`use \`${written}\`, use the tool \`${tool}\` of the MCP server \`${server}\``);
  });

  test('a tool of a server that the bundle lacks is a loss', async () => {
    const servers = { 'note-db': remote({ type: 'sse' }) };
    const { outcome, reason } = await guideIn('codex', NAMES['claude-code'], { servers });
    expect([outcome, reason]).toEqual(['degraded', expect.stringContaining('whose server this bundle does not hold')]);
  });

  test.each([
    ['mcp__github__get_issue', 'claude-code', 'kept'],
    ['mcp__github__get_issue', 'qwen-code', 'kept'],
    ['mcp__github__get_issue', 'gemini-cli', 'degraded'],
    ['mcp__plugin_other_github__get_issue', 'qwen-code', 'degraded'],
  ])("another's tool %s stays as written, and in %s is %s", async (name, target, outcome) => {
    expect(await guideIn(target, name)).toMatchObject({ body: name, outcome });
  });

  test('a grant and a description are respelled too', async () => {
    const head = `name: guide\ndescription: "Before\\n/kit:greet"\nallowed-tools: ${NAMES['qwen-code']} mcp__github__x`;
    const { text } = await guideIn('claude-code', '', {
      files: { [SKILL]: markdown(head) },
      ...overriding('claude-code', { name: 'box' }),
    });
    expect(fieldsOf(text)).toMatchObject({
      description: 'Before\n/box:greet',
      'allowed-tools': 'mcp__plugin_box_note-db__add_note mcp__github__x',
    });
  });
});

describe("a client's own tools", () => {
  test.each([
    ['gemini-cli', 'Use the AskUserQuestion tool, then `TodoWrite`.', 'Use the ask_user tool, then `write_todos`.'],
    ['gemini-cli', 'Use the Read and Write tools.', 'Use the read_file and write_file tools.'],
    ['claude-code', 'Call `run_shell_command` or `ask_user`.', 'Call `Bash` or `AskUserQuestion`.'],
    ['opencode', 'The Task tool with subagent_type="general-purpose".', 'The task tool with subagent_type="general".'],
  ])('%s gets its own name: %s', async (target, written, expected) => {
    expect(await guideIn(target, written)).toMatchObject({ body: expected, outcome: 'translated' });
  });

  test.each([
    ['codex', 'Use AskUserQuestion.', 'degraded', 'whatever you have to ask the user'],
    ['codex', 'Use the Read tool.', 'translated', 'whatever you have to read a file'],
    ['gemini-cli', 'Call `TeamCreate`.', 'degraded', ''],
    ['codex', 'Do NOT use EnterPlanMode.', 'kept', ''],
  ])('in %s, which lacks it, "%s" is %s', async (target, written, outcome, advice) => {
    const guide = await guideIn(target, written);
    expect(guide.outcome).toBe(outcome);
    expect(guide.body).toEqual(advice ? expect.stringMatching(`^${written}\n\n.*${advice}\\.$`) : written);
  });

  test('a skill about a client keeps its words, and gains advice', async () => {
    const text = markdown('name: guide\ndescription: Writes Claude Code hooks', 'A matcher names the Bash tool.');
    const guide = await guideIn('gemini-cli', '', { files: { [SKILL]: text } });
    expect(guide.text).toBe(`${text}\nWhere this text has you use \`Bash\`, use \`run_shell_command\`.\n`);
  });
});

describe('other parts', () => {
  const NAMED = 'Load kit:style. Run /kit:git:ship, `$kit:style` or kit:greet.';

  test.each([
    ['claude-code', 'Load kit:style. Run /kit:git:ship, `/kit:style` or kit:greet.', 'translated'],
    ['codex', 'Load kit:style. Run $kit:git-ship, `$kit:style` or kit:greet.', 'translated'],
    ['copilot-cli', 'Load style. Run /kit:git-ship, `/kit:style` or greet.', 'translated'],
    ['qwen-code', 'Load kit:style. Run /git:ship, `/kit:style` or greet.', 'translated'],
    // Their models cannot start a command.
    ['gemini-cli', 'Load style. Run /git:ship, `/style` or /greet.', 'degraded'],
    ['opencode', 'Load style. Run /kit:git:ship, `/style` or /kit:greet.', 'degraded'],
  ])('are named as %s lists them', async (target, body, outcome) => {
    expect(await guideIn(target, NAMED)).toMatchObject({ body, outcome });
  });

  test('an agent is named with the argument that picks it, by its name in the bundle', async () => {
    const parts = { 'agents/generalist.md': markdown('name: generalist\ndescription: Helps') };
    const { body } = await guideIn('gemini-cli', '`subagent_type: kit:generalist`, the `generalist` agent', { parts });
    expect(body).toBe('`agent_name: generalist-agent`, the `generalist-agent` agent');
  });

  test('a skill and an agent of one name are told apart', async () => {
    const parts = { 'agents/style.md': markdown('name: style\ndescription: Styles') };
    const { body } = await guideIn('copilot-cli', 'Load `kit:style`.\nDispatch the `kit:style` agent.', { parts });
    expect(body).toBe('Load `style`.\nDispatch the `kit:style` agent.');
  });

  test.each([
    ['openclaw', 'Ask the code-reviewer agent.', {}],
    ['qwen-code', 'Run /kit:greet.', overriding('qwen-code', { omit: ['command:greet'] })],
  ])('one that the bundle for %s lacks is a loss', async (target, written, more) => {
    const { body, outcome, reason } = await guideIn(target, written, more);
    expect([body, outcome, reason]).toEqual([written, 'degraded', expect.stringContaining('does not hold')]);
  });

  test('where no spelling is known, the model is told which part is meant', async () => {
    const { body, outcome } = await guideIn('hermes', 'Run /kit:git:ship.');
    expect([body, outcome]).toEqual([expect.stringContaining('use the skill `git-ship` of this plugin'), 'degraded']);
  });
});

describe('a program of bin/', () => {
  const script = (program) =>
    `Run \`${program}\`, then:\n\n\`\`\`sh\nA=1 ${program} -v | ${program}\necho kit-tool\n\`\`\`\n`;

  test.each([
    ['claude-code', 'kit-tool', 'kept'],
    ['opencode', 'kit-tool', 'kept'],
    ['gemini-cli', '"${extensionPath}/bin/kit-tool"', 'translated'],
    ['codex', '../../bin/kit-tool', 'degraded'],
  ])('is run in %s as %s', async (target, program, outcome) => {
    expect(await guideIn(target, script('kit-tool'))).toMatchObject({ body: script(program), outcome });
  });

  test("that a skill's script runs by its name is a loss", async () => {
    const files = { 'skills/guide/scripts/run.sh': 'kit-tool --all\n' };
    const { outcome, bundle } = await guideIn('gemini-cli', 'Go.', { files });
    expect([outcome, bundle.text('skills/guide/scripts/run.sh')]).toEqual(['degraded', 'kit-tool --all\n']);
  });
});

describe('a command, agent or rule', () => {
  const BODY =
    'Give $ARGUMENTS to `mcp__plugin_kit_note-db__add_note` with !`kit-tool $ARGUMENTS`, then see kit:style.';
  const parts = { 'commands/note.md': markdown('description: After /kit:greet', BODY) };

  test('is respelled around its placeholders', async () => {
    const { bundle } = await guideIn('gemini-cli', 'Go.', { parts });
    const text = bundle.text('commands/note.toml');
    expect(text).toContain('After /greet');
    expect(text.replaceAll('\\"', '"')).toContain(
      'Give {{args}} to `mcp_note-db_add_note` with !{"$HOME/.gemini/extensions/kit/bin/kit-tool" {{args}}}, then see style.',
    );
  });

  test('is respelled where a hook delivers it', async () => {
    const files = { 'dev.plugport/gemini-cli/GEMINI.md': 'Always call mcp_note-db_add_note.\n' };
    const { bundle } = await guideIn('codex', 'Go.', { files });
    const generated = bundle.paths.filter((path) => path.startsWith('.plugport/')).map(bundle.text);
    expect(generated.join()).toContain('Always call mcp__note_db__add_note.');
  });

  test("stays as written in its own client, and is degraded if the plugin's name differs there", async () => {
    const [same, renamed] = [{}, overriding('claude-code', { name: 'box' })];
    for (const more of [same, renamed]) {
      const { bundle } = await guideIn('claude-code', 'Use `/greet`.', { parts, ...more });
      expect(bundle.text('commands/note.md')).toBe(parts['commands/note.md']);
      expect(entryOf(bundle, 'skill', 'guide').outcome).toBe('kept');
      expect(entryOf(bundle, 'command', 'note').outcome).toBe(more === same ? 'kept' : 'degraded');
    }
  });
});

test("a skill's other instructions are respelled, and its material is not", async () => {
  const text = 'Use AskUserQuestion.\r\n';
  const paths = ['references/how.md', 'assets/form.md'].map((path) => `skills/guide/${path}`);
  const files = Object.fromEntries(paths.map((path) => [path, text]));
  const { bundle, outcome } = await guideIn('copilot-cli', 'Go.', { files });
  expect([outcome, bundle.mode, ...paths.map(bundle.text)]).toEqual([
    'translated',
    'patched',
    'Use ask_user.\r\n',
    text,
  ]);
});

const ORDINARY = `Read the file. Write tool descriptions with care. Edit tool output if the Task is long.
The Agent asks a question, and the \`view\` tool of the server shows it. Call \`read_file\` there.
See \`note-db-backup\`, \`note-db/schema_v2\`, note-db_setup_script and \`note-db-set_up.sh\`.
GET /greet, https://example.com/kit:style, ~/style, $style, kit:unknown and sqs:SendMessage.
A WebSearch capability, and bin/kit-tool. The kit-tool program is called \`kit-tool\`.
In Claude Code this is AskUserQuestion.

\`\`\`yaml
tools: [TodoWrite, mcp__other__tool]
kit-tool: true
\`\`\`
`;

test.each(['claude-code', 'codex', 'gemini-cli', 'hermes'])('ordinary text keeps its bytes in %s', async (target) => {
  expect(await guideIn(target, ORDINARY)).toMatchObject({ body: ORDINARY, outcome: 'kept' });
});

test('a word that is also a tool of some client keeps its bytes', async () => {
  const body = 'Create TodoList in React. Call `ask_question` on the wiki, then use the `find` tool.';
  expect(await guideIn('claude-code', body)).toMatchObject({ body, outcome: 'kept' });
});

test('the portable package keeps every name', async () => {
  const body = 'Use TodoWrite, /kit:greet and `kit-tool -v`.';
  expect(await guideIn('portable', body)).toMatchObject({ body, outcome: 'kept' });
});
