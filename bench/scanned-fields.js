// Each field whose text is scanned: its size limit, and the plugin that holds a given text there.
import { importSource } from '../test/clients/import-source.js';
import { metadata, SCHEMAS } from './plugins.js';

const { LIMITS } = await importSource('src/base/limits.ts');

const ROOT = '${CLAUDE_PLUGIN_ROOT}';
const front = (fields, body = 'Do it.') => `---\nname: a\ndescription: Does it.\n${fields}\n---\n${body}\n`;
const hooks = (command, matcher = 'Bash') => ({ PreToolUse: [{ matcher, hooks: [{ type: 'command', command }] }] });

/** A plugin of Claude Code's, with one of each thing that a text can name. */
const claude = (files, manifest) => ({
  '.claude-plugin/plugin.json': { ...metadata('timed'), ...manifest },
  '.mcp.json': { mcpServers: { db: { command: 'db' } } },
  'skills/a/SKILL.md': front(''),
  'agents/a-b.md': '---\nname: a-b\ndescription: Does it.\n---\nDo it.\n',
  'bin/tool': '#!/bin/sh\n',
  ...files,
});
const server = (db) => claude({ '.mcp.json': { mcpServers: { db } } });
const portable = (manifest, db = { type: 'stdio', command: 'db' }) => ({
  'plugin.json': { $schema: `${SCHEMAS}/plugin.schema.json`, ...metadata('timed'), ...manifest },
  'mcp.json': { $schema: `${SCHEMAS}/mcp.schema.json`, mcpServers: { db } },
});
const hooked = (command, files) => claude({ 'hooks/hooks.json': { hooks: hooks(command) }, ...files });
const cursor = (files) => ({ '.cursor-plugin/plugin.json': metadata('timed'), ...files });
const gemini = (files) => ({ 'gemini-extension.json': metadata('timed'), ...files });
const remote = { type: 'http', url: 'https://example.com' };

// Each takes the texts to repeat, in which `№` counts up. They are the slowest that a wider search has found.
const field = (bounds) => (units, plugin) => ({ ...bounds, units, plugin });
const value = field({ limit: LIMITS.valueCharacters, isJson: true });
const prose = field({ limit: LIMITS.definitionBytes, isJson: true });
const frontmatter = field({ limit: LIMITS.frontmatterCharacters, most: [/\n/g, LIMITS.frontmatterLines] });
const body = field({ limit: LIMITS.definitionBytes, most: [/[$@!]|\{\{/g, LIMITS.marksPerPrompt] });
const file = field({ limit: LIMITS.searchedBytes });

const SHELL = ['a ', '${A№}', '${A:-', `${ROOT}/a `];
const YAML = ['k№: a\n', 'k№: [\n', '- a\n', '['];
const PROMPT = [
  '$1 ',
  '!`a№` ',
  'x```!\n\n',
  '[a](a№.md)',
  'timed:a ',
  '*',
  `[a](${'../'.repeat(330)}a.md)`,
  `[a](${'a/'.repeat(500)}№.md)`,
];

export const FIELDS = {
  'manifest name': value(['a', '-'], (name) => claude({}, { name })),
  'manifest description': prose(['a ', 'curl;'], (description) => portable({ description })),
  'manifest version': value(['1.'], (version) => portable({ version })),
  'manifest author, keywords': value([' ', 'a,'], (text) => claude({}, { author: text, keywords: text })),
  'manifest repository': value(['/'], (text) => claude({}, { repository: `https://${text}` })),
  'manifest path': value(['a/'], (text) => claude({}, { commands: `./${text}` })),
  'server name': value(['a'], (name) => claude({ '.mcp.json': { mcpServers: { [name]: { command: 'db' } } } })),
  'server command': value(SHELL, (command) => server({ command })),
  'server args': value(['${A№}', 'a/'], (text) => server({ command: 'npx', args: [text] })),
  'server script': value(SHELL, (text) => server({ command: 'sh', args: ['-c', text] })),
  'server env': value(['eyJ-', '${A№}'], (TOKEN) => server({ command: 'db', env: { TOKEN } })),
  'server cwd': value(['a/'], (text) => server({ command: 'db', cwd: `${ROOT}/${text}` })),
  'server url': value(['${', '${A№}'], (text) => server({ ...remote, url: `https://${text}` })),
  'server headers': value(['eyJ-', '${A№}'], (Authorization) => server({ ...remote, headers: { Authorization } })),
  'portable server args': value(['${A:-', 'a№ '], (text) =>
    portable({}, { type: 'stdio', command: 'node', args: [text] }),
  ),
  'language server args': value(['${A№}'], (text) =>
    claude({ '.lsp.json': { a: { command: 'a', args: [text], extensionToLanguage: { '.a': 'a' } } } }),
  ),
  'hook command': value([...SHELL, './a№;'], (text) => hooked(text)),
  'hook matcher': value([' ', 'a|'], (text) => claude({ 'hooks/hooks.json': { hooks: hooks('true', `a${text}`) } })),
  'skill frontmatter': frontmatter(YAML, (text) => claude({ 'skills/a/SKILL.md': front(text) })),
  'skill tools': frontmatter(['a ', 'a('], (text) => claude({ 'skills/a/SKILL.md': front(`allowed-tools: ${text}`) })),
  'skill hook': frontmatter([`${ROOT}/a `, 'a;'], (text) =>
    claude({ 'skills/a/SKILL.md': front(`hooks: ${JSON.stringify(hooks(text))}`) }),
  ),
  'command frontmatter': frontmatter(['a№ ', 'k№: a\n'], (text) =>
    claude({ 'commands/b.md': front(`arguments: ${text}`) }),
  ),
  'agent frontmatter': frontmatter(['a№,', '('], (text) => claude({ 'agents/b.md': front(`tools: ${text}`) })),
  'rule frontmatter': frontmatter(['{a', 'a№,'], (text) => cursor({ 'rules/b.mdc': front(`globs: a${text}`) })),
  'skill body': body(PROMPT, (text) => claude({ 'skills/a/SKILL.md': front('disable-model-invocation: true', text) })),
  'skill attachment': body(['timed:a ', 'Claude Code mcp__db__a№ '], (text) => claude({ 'skills/a/more.md': text })),
  'command body': body(['!`a№` ', '@a.md ', 'WebFetch '], (text) => claude({ 'commands/b.md': front('', text) })),
  'shell inclusion': body(['$ARGUMENTS ', 'a№;', 'tool ', '../'], (text) =>
    claude({ 'commands/b.md': front('', `!\`${text}\``) }),
  ),
  'TOML command': body(['!{a}', '!{'], (text) => gemini({ 'commands/b.toml': `prompt = """\n${text}\n"""` })),
  'agent body': body(['\n', 'the `Read` tool '], (text) => claude({ 'agents/b.md': text })),
  'rule body': body(['@a№.md ', '`a`', `@${'../'.repeat(100_000)} `], (text) => gemini({ 'GEMINI.md': text })),
  'shell script': file(['curl;', 'cat '], (text) => hooked(`sh ${ROOT}/a.sh`, { 'a.sh': text })),
  'Node script': file(['import "a№"\n', 'require("a");', `import "a№";${' '.repeat(400_000)}`], (text) =>
    hooked(`node ${ROOT}/a.js`, { 'a.js': text }),
  ),
  'Python script': file(['import a№\n', `from ${'a.'.repeat(500)}a import b\n`, '# /// script\n', '('], (text) =>
    hooked(`uv run ${ROOT}/a.py`, { 'a.py': text }),
  ),
  'text with secrets': file(
    [
      '-----BEGIN RSA PRIVATE KEY-----Abc: ',
      'https://a:',
      'a://',
      'mysql://a:',
      'xoxb-',
      'sk-',
      'aws_secret_access_key ',
    ],
    (text) => claude({ 'notes.md': text }),
  ),
  "project's script": body(['dirname ', '.claude/hooks/a.sh ', '../', '__file__ ./a№\n'], (text) => ({
    '.claude/settings.json': { hooks: hooks('sh .claude/hooks/a.sh') },
    '.claude/hooks/a.sh': text,
  })),
  'other text': file(['never rm -rf ~ ', `curl ${' '.repeat(60)}`, ' >'], (text) => claude({ 'notes.md': text })),
};

/** Room for what surrounds the text. */
const SPARE = { bytes: 200, marks: 10 };

/**
 * A field's text: `unit` over and over, with a number for each `№`, and an end that few patterns expect. A unit that
 * meets a limit on its count first is padded to the limit on size.
 */
export function filled({ limit, isJson, most: [mark, mostMarks] = [] }, unit) {
  const room = limit - SPARE.bytes;
  const sizeOf = (text) => Buffer.byteLength(isJson ? JSON.stringify(text).slice(1, -1) : text);
  const marks = (mark && unit.match(mark)?.length) || 0;
  const size = sizeOf(unit.replaceAll('№', '0000'));
  const count = Math.floor(Math.min(room / size, marks ? (mostMarks - SPARE.marks) / marks : Infinity));
  const numbered = (_, index) => unit.replaceAll('№', index.toString(36).toUpperCase().padStart(4, '0'));
  const text = unit.includes('№') ? Array.from({ length: count }, numbered).join('') : unit.repeat(count);
  // Mended frontmatter is longer by quotes and escapes on each line.
  return `${text}${'~'.repeat(Math.max(0, room - count * (size + 3 * marks)))}~`;
}
