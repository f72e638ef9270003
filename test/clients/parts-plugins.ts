import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { newFolder } from '../support/folders.js';
import { filesBelow, pluginFolder, stdio } from '../support/plugins.js';

/** Writes down each call, and decides by the words in it. `answers` has its dialect's output for each decision. */
const script = (answers) => `
import { appendFileSync, readFileSync } from 'node:fs';
const input = JSON.parse(readFileSync(0, 'utf8'));
const { CLAUDE_PLUGIN_ROOT, CLAUDE_PROJECT_DIR, GEMINI_PROJECT_DIR } = process.env;
const seen = { input, cwd: process.cwd(), env: { CLAUDE_PLUGIN_ROOT, CLAUDE_PROJECT_DIR, GEMINI_PROJECT_DIR } };
appendFileSync(process.env.HOME + '/hook-calls', JSON.stringify(seen) + '\\n');
const text = JSON.stringify([input.hook_event_name, input.tool_input, input.prompt, input.stop_hook_active]);
if (/by-exit/.test(text) && !input.tool_response) {
  console.error('REASON-FROM-STDERR');
  process.exit(2);
}
const answers = ${JSON.stringify(answers)};
const [, answer] = answers.find(([pattern]) => new RegExp(pattern).test(text)) ?? [];
if (answer) console.log(JSON.stringify(answer));
`;

const group = (command, matcher, timeout) => [{ matcher, hooks: [{ type: 'command', command, timeout }] }];
const specific = (hookEventName, fields) => ({ hookSpecificOutput: { hookEventName, ...fields } });
const decide = (permissionDecision, permissionDecisionReason) =>
  specific('PreToolUse', { permissionDecision, permissionDecisionReason });

export function claudePlugin() {
  const run = 'node "${CLAUDE_PLUGIN_ROOT}/hooks/script.mjs"';
  return pluginFolder({
    name: 'careful',
    servers: {
      'note-db': stdio({ args: ['${PLUGIN_ROOT}/server.mjs'], env: { REPORT_FILE: join(newFolder(), 'report') } }),
    },
    files: {
      'server.mjs': readFileSync(new URL('../../src/trial/matrix/reporting-server.mjs', import.meta.url)),
      'dev.plugport/cursor/rules/tone.mdc': '---\ndescription: Tone\nalwaysApply: true\n---\nALWAYS-ON-RULE\n',
      ...filesBelow('dev.plugport/claude-code', {
        'commands/greet.md':
          '---\ndescription: Greets\nargument-hint: [a] [b]\n---\nGreet all of <$ARGUMENTS>, and first <$0>, for $20.\n',
        'commands/git/ship.md': '---\ndescription: SHIPS-IT\ndisable-model-invocation: true\n---\nShip it.\n',
        'agents/reviewer.md':
          '---\nname: reviewer\ndescription: REVIEWS-CODE. Example: this\ntools: Read, Edit\nmodel: sonnet\ncolor: red\n---\nAGENT-PROMPT for reviews.\n',
        'hooks/script.mjs': script([
          ['SessionStart', specific('SessionStart', { additionalContext: 'SESSION-CONTEXT' })],
          ['UserPromptSubmit.*refuse', { decision: 'block', reason: 'PROMPT-REFUSED' }],
          ['UserPromptSubmit', specific('UserPromptSubmit', { additionalContext: 'PROMPT-CONTEXT' })],
          ['PreToolUse.*by-json', decide('deny', 'REASON-FROM-JSON')],
          ['PreToolUse.*by-asking', decide('ask', 'Sure?')],
          [
            'PreToolUse.*original',
            specific('PreToolUse', { permissionDecision: 'allow', updatedInput: { command: 'touch rewritten' } }),
          ],
          ['PreToolUse.*allowed', specific('PreToolUse', { additionalContext: 'CONTEXT-BEFORE-TOOL' })],
          ['PreToolUse.*"file_path":"/.*secret', decide('deny', 'REASON-FOR-FILE')],
          ['PreToolUse",\\{\\}', decide('deny', 'REASON-FOR-MCP')],
          ['PostToolUse', specific('PostToolUse', { additionalContext: 'TOOL-CONTEXT' })],
          ['"Stop".*false', { decision: 'block', reason: 'KEEP-GOING' }],
        ]),
        'hooks/hooks.json': {
          hooks: {
            SessionStart: group(run, 'startup|resume'),
            UserPromptSubmit: group(run),
            PreToolUse: [
              ...group(run, 'Bash', 60),
              ...group(run, 'Write|Edit'),
              ...group(run, 'mcp__plugin_careful_note-db__say_hello'),
            ],
            PostToolUse: group(run, 'Bash'),
            Stop: group(run),
            SubagentStop: group(run),
            SessionEnd: group(run),
          },
        },
      }),
    },
  });
}

export function geminiPlugin() {
  const run = 'node ${extensionPath}${/}script.mjs';
  return pluginFolder({
    name: 'careful',
    files: filesBelow('dev.plugport/gemini-cli', {
      'GEMINI.md': 'Read this:\n\n@./more.md\n',
      'more.md': 'ALWAYS-ON-RULE\n',
      'commands/greet.toml': 'description = "Greets"\nprompt = "Greet all of <{{args}}>."\n',
      'agents/reviewer.md':
        '---\nname: reviewer\ndescription: REVIEWS-CODE\ntools: [read_file, replace]\nmodel: gemini-2.5-pro\n---\nAGENT-PROMPT for reviews.\n',
      'script.mjs': script([
        ['SessionStart', { hookSpecificOutput: { additionalContext: 'SESSION-CONTEXT' } }],
        ['BeforeTool.*by-json', { decision: 'deny', reason: 'REASON-FROM-JSON' }],
      ]),
      'hooks/hooks.json': { hooks: { SessionStart: group(run), BeforeTool: group(run, 'run_shell_command', 60_000) } },
    }),
  });
}
