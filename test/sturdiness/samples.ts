import { formatJson } from '../../src/base/text/json.js';
import { portableFiles, remote, stdio } from '../support/plugins.js';

const document = (fields, body) => `---\n${fields}---\n\n${body}\n`;
const SKILL = document(
  'name: café\ndescription: Résumé 日本語.\nallowed-tools: Read\n',
  'See [the guide](../../docs/le%20guide.md).',
);
const PLAIN_SKILL = document(
  'name: notes\ndescription: >\n  Takes\n  notes.\nmetadata: {version: 1.0}\n',
  'Run ${CLAUDE_PLUGIN_ROOT}/s.js.',
);
const COMMON = {
  'skills/café/SKILL.md': SKILL,
  'skills/notes/SKILL.md': PLAIN_SKILL,
  'docs/le guide.md': '# Guide\n',
  's.js': 'serve();\n',
  '.gitignore': 'scratch.txt\nlogs/\n',
  'scratch.txt': 'Not shipped.\n',
};
const handlers = (event, command) => ({
  hooks: { [event]: [{ matcher: 'Bash', hooks: [{ type: 'command', command, timeout: 5 }] }] },
});
const AGENT = document(
  'name: reader\ndescription: Reads: a lot\ntools: Read, Grep\n',
  'Read everything that you are given, with care.',
);

/** One small plugin in each family of formats, with every kind of file that plugport parses. */
export const SAMPLES = {
  portable: portableFiles({
    manifest: { description: 'Démo.', author: { name: 'Zoë' } },
    settings: {
      exclude: ['tmp'],
      inputs: { TOKEN: { secret: true, fills: [{ server: 'api', header: 'X-Token' }] } },
      servers: { off: stdio({ disabled: true }) },
      overrides: {
        codex: {
          name: 'demo-codex',
          own: ['s.js'],
          fields: { hooks: './hooks.json' },
          servers: { api: { fields: { x: 1 } } },
        },
      },
    },
    servers: {
      local: stdio({ args: ['${PLUGIN_ROOT}/s.js'], env: { A: 'b' }, cwd: './docs' }),
      api: remote({ headers: { A: 'b' } }),
    },
    files: {
      ...COMMON,
      'hooks.json': handlers('PreToolUse', 'true'),
      'com.github.copilot/agents/reader.agent.md': AGENT,
    },
  }),
  'claude-code': {
    ...COMMON,
    '.claude-plugin/plugin.json': {
      name: 'demo',
      version: '1.0.0',
      author: 'Zoë',
      commands: ['./commands'],
      skills: './skills',
      userConfig: { key: { type: 'string', sensitive: true } },
    },
    '.mcp.json': { local: { command: 'node', args: ['${CLAUDE_PLUGIN_ROOT}/s.js'], env: { K: '${user_config.key}' } } },
    '.lsp.json': { go: { command: 'gopls' } },
    'skills/group/Odd/SKILL.md': document('name: other\ndescription: a: b\n', 'See ../../../s.js'),
    'commands/greet.md': document(
      'description: Greets.\nargument-hint: [name]\nallowed-tools: Bash(git *)\n',
      'Greet $ARGUMENTS !`git status`',
    ),
    'agents/reader.md': AGENT,
    'hooks/hooks.json': handlers('PreToolUse', '${CLAUDE_PLUGIN_ROOT}/s.js'),
  },
  'gemini-cli': {
    ...COMMON,
    'gemini-extension.json': {
      name: 'demo',
      version: '1.0.0',
      contextFileName: 'GEMINI.md',
      settings: [{ name: 'Key', envVar: 'KEY', sensitive: true }],
      mcpServers: {
        api: { httpUrl: 'https://example.com', headers: { K: '${KEY}' } },
        local: { command: 'node s.js', cwd: '${extensionPath}' },
      },
    },
    'GEMINI.md': 'Be brief.\n@./docs/more.md\n',
    'docs/more.md': 'And kind.\n',
    'commands/greet.toml': 'description = "Greets."\nprompt = """\nGreet {{args}}\n"""\n',
    'hooks/hooks.json': handlers('BeforeTool', 'true'),
  },
  cursor: {
    '.cursor-plugin/plugin.json': {
      name: 'demo',
      version: '1.0.0',
      rules: './rules',
      variables: { properties: { KEY: { type: 'string' } } },
    },
    '.codex-plugin/plugin.json': { name: 'demo', mcpServers: './mcp.json', interface: { displayName: 'Demo' } },
    'mcp.json': { mcpServers: { api: { url: 'https://example.com/${KEY}', env_vars: ['A'] } } },
    'rules/style.mdc': document('globs: *.ts\nalwaysApply: false\n', 'Use tabs.'),
    'hooks/hooks.json': { version: 1, hooks: { beforeShellExecution: [{ command: './s.js' }] } },
  },
  kiro: {
    'POWER.md': document(
      'name: demo\nversion: 1.0.0\ndisplayName: Demo\ndescription: Démo.\nkeywords: [a]\nauthor: Zoë\n',
      '# Demo',
    ),
    'mcp.json': {
      mcpServers: { local: { command: 'uvx', args: ['a'], env: { KEY: 'YOUR_KEY_HERE' }, disabled: false } },
    },
    'steering/more.md': 'More.\n',
  },
  marketplace: {
    '.claude-plugin/marketplace.json': {
      name: 'market',
      owner: { name: 'Zoë' },
      metadata: { pluginRoot: './plugins' },
      plugins: [
        {
          name: 'demo',
          version: '1.0.0',
          source: './demo',
          strict: false,
          skills: ['./skills/notes'],
          lspServers: { go: { command: 'gopls' } },
        },
      ],
    },
    'plugins/demo/skills/notes/SKILL.md': PLAIN_SKILL,
  },
};

export const savedText = (content) => (typeof content === 'string' ? content : formatJson(content));
