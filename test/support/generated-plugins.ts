import fc from 'fast-check';
import { portableFiles, skillText } from './plugins.js';

// The names repeat across kinds, start and end each other, and meet once a client has made them legal.
const SKILLS = ['db', 'db-2', 'review', 'review-all', 'git-commit', 'demo'];
/** Folders that only a client's own format takes, each with the name that the standard leaves it. */
const ODD_SKILLS = { Odd_Name: 'odd-name', 'Notes.v2': 'notes-v2' };
const SERVERS = ['db', 'db-2', 'db_2', 'DB', 'api', 'api.v2', 'api-v2', 'api v2', 'review'];
const INPUTS = ['KEY', 'API_KEY', 'KEY_2', 'TOKEN', 'DB'];
const COMMANDS = ['db', 'review', 'review-all', 'git-commit', 'git:commit', 'Review_All'];
const AGENTS = ['db', 'review', 'review-all', 'reader', 'Reader_2'];
const RULES = ['db', 'review', 'style', 'style-2'];

const some = (names, maxLength) => fc.uniqueArray(fc.constantFrom(...names), { maxLength });
const each = (names, maxLength, fields) =>
  fc.uniqueArray(fc.record({ name: fc.constantFrom(...names), ...fields }), {
    maxLength,
    selector: ({ name }) => name,
  });

/** What a plugin holds, in no format yet, with up to `most` parts of a kind. A format leaves out what it cannot say. */
function contents(most) {
  const fewer = Math.min(most, 2);
  return fc.record({
    name: fc.constantFrom('demo', 'db', 'acme.tools'),
    skills: some([...SKILLS, ...Object.keys(ODD_SKILLS)], most),
    servers: each(SERVERS, most, { runs: fc.constantFrom('node', 'python', 'npx', 'remote') }),
    // An input whose `server` is past the last one is only declared.
    inputs: each(INPUTS, most, { server: fc.nat(most - 1), secret: fc.boolean() }),
    commands: some(COMMANDS, most),
    agents: each(AGENTS, fewer, { readOnly: fc.boolean() }),
    hooks: fc.array(fc.constantFrom('start', 'guard'), { maxLength: most }),
    rules: some(RULES, fewer),
  });
}

const held = (kind, name, file, more = {}) => ({ kind, name, file, ...more });
const document = (fields, body) => `---\n${fields}---\n\n${body}\n`;
const unlessEmpty = (object) => (Object.keys(object).length > 0 ? object : undefined);
const byName = (items, value) => unlessEmpty(Object.fromEntries(items.map((item) => [item.name, value(item)])));

/** Several pieces of a plugin as one. The first to give a file or a part keeps it. */
function joined(...pieces) {
  const files = pieces.toReversed().flatMap((piece) => Object.entries(piece.files ?? {}));
  const all = pieces.flatMap(({ holds = [] }) => holds);
  return {
    files: Object.fromEntries(files.filter(([, content]) => content !== undefined)),
    holds: all.filter((one) => one === all.find(({ kind, name }) => kind === one.kind && name === one.name)),
  };
}

const inFile = (kind, name, file, text, more) => ({ files: { [file]: text }, holds: [held(kind, name, file, more)] });

function skills({ skills: names }, { folder = 'skills/', legalOnly = false } = {}) {
  const skill = (name) => inFile('skill', ODD_SKILLS[name] ?? name, `${folder}${name}/SKILL.md`, skillText(name));
  return joined(...names.filter((name) => !legalOnly || SKILLS.includes(name)).map(skill));
}

function commands({ commands: names }, { folder = 'commands', ending = '.md', nested = true } = {}) {
  const text = (name) =>
    ending === '.toml'
      ? `description = "Runs ${name}."\nprompt = "Run ${name} on {{args}}."\n`
      : document(`description: Runs ${name}.\n`, `Run ${name}.`);
  const command = (name) => inFile('command', name, `${folder}/${name.replace(':', '/')}${ending}`, text(name));
  return joined(...names.filter((name) => nested || !name.includes(':')).map(command));
}

function agents({ agents: list }, limit, { folder = 'agents', ending = '.md' } = {}) {
  const agent = ({ name, readOnly }) => {
    const fields = `name: ${name}\ndescription: Helps with ${name}.\n${readOnly ? `${limit}\n` : ''}`;
    return inFile('agent', name, `${folder}/${name}${ending}`, document(fields, `Help with ${name}.`), { readOnly });
  };
  return joined(...list.map(agent));
}

function rules({ rules: names }, folder, ending, fields) {
  const text = (name) => (fields ? document(fields, `Mind ${name}.`) : `Mind ${name}.\n`);
  return joined(...names.map((name) => inFile('rule', name, `${folder}/${name}${ending}`, text(name))));
}

const contextFile = ({ rules: names }, name) =>
  names.length > 0 ? inFile('rule', name, `${name}.md`, 'Be brief.\n') : {};

const grouped = (command, matcher) => ({ matcher, hooks: [{ type: 'command', command }] });

function hooks({ hooks: list }, { root, start, guard, matcher, entry = grouped, top, file = 'hooks/hooks.json' }) {
  const events = {};
  const holds = list.map((job) => {
    const [event, tool] = job === 'guard' ? [guard, matcher] : [start];
    events[event] = [...(events[event] ?? []), entry(`node "${root}/scripts/${job}.cjs"`, tool)];
    const number = events[event].length > 1 ? `-${events[event].length}` : '';
    return held('hook', `${event}${tool ? `(${tool})` : ''}${number}`, file, { guards: job === 'guard' });
  });
  const scripts = Object.fromEntries(list.map((job) => [`scripts/${job}.cjs`, 'process.exit(0);\n']));
  return { files: { [file]: unlessEmpty(events) && { ...top, hooks: events }, ...scripts }, holds };
}

const PROGRAMS = { node: ['node', 'server/main.js'], python: ['python3', 'server/main.py'] };

/** The servers' entries in one syntax, with their programs and the inputs that they use. */
function servers(plugin, file, { root, remote = (url) => ({ url }), stdio, variable = (name) => `\${${name}}` }) {
  const pieces = plugin.servers.map(({ name, runs }, index) => {
    const inputs = plugin.inputs.filter(({ server }) => server === index).map((input) => input.name);
    const filled = (key) => variable && byName(inputs.map(key), ({ input }) => variable(input));
    const [command, script] = (root && PROGRAMS[runs]) || ['npx'];
    const entry =
      runs === 'remote'
        ? { ...remote(`https://example.com/${index}`), headers: filled((input) => ({ name: `X-${input}`, input })) }
        : {
            ...stdio,
            command,
            args: script ? [`${root}/${script}`, `${index}`] : ['-y', `server-${index}@1.0.0`],
            env: filled((input) => ({ name: input, input })),
          };
    return {
      name,
      entry: Object.fromEntries(Object.entries(entry).filter(([, value]) => value)),
      files: script && { [script]: '\n' },
      holds: [held('server', name, file), ...inputs.map((input) => held('input', input, file))],
    };
  });
  return { ...joined(...pieces), entries: byName(pieces, ({ entry }) => entry) };
}

/** Likewise, in a file of their own. */
function serverFile(plugin, file, syntax) {
  const { entries, ...piece } = servers(plugin, file, syntax);
  return joined({ files: { [file]: entries && { mcpServers: entries } } }, piece);
}

const identity = ({ name }) => ({ name, version: '1.0.0', description: 'A demonstration.' });
const manifest = (plugin, file, fields, declared = []) => ({
  files: { [file]: { ...identity(plugin), ...fields } },
  holds: declared.map(({ name }) => held('input', name, file)),
});

const CLAUDE_ROOT = '${CLAUDE_PLUGIN_ROOT}';
const CLAUDE_SERVERS = { root: CLAUDE_ROOT, remote: (url) => ({ type: 'http', url }) };
const CLAUDE_HOOKS = { root: CLAUDE_ROOT, start: 'SessionStart', guard: 'PreToolUse', matcher: 'Bash' };

function portable(plugin) {
  const remote = (url) => ({ type: 'streamable-http', url });
  const syntax = { root: '${PLUGIN_ROOT}', remote, stdio: { type: 'stdio' }, variable: null };
  const { entries, ...piece } = servers(plugin, 'mcp.json', syntax);
  const inputs = byName(plugin.inputs, ({ name, secret, server: index }) => {
    const server = plugin.servers[index];
    const place = server?.runs === 'remote' ? { header: `X-${name}` } : { env: name };
    return { secret, fills: server && [{ server: server.name, ...place }] };
  });
  const overlay = 'dev.plugport/claude-code';
  const files = portableFiles({ manifest: identity(plugin), settings: inputs && { inputs }, servers: entries });
  return joined(
    { files, holds: plugin.inputs.map(({ name }) => held('input', name, 'plugin.json')) },
    piece,
    skills(plugin, { legalOnly: true }),
    commands(plugin, { folder: `${overlay}/commands` }),
    agents(plugin, 'tools: Read, Grep', { folder: `${overlay}/agents` }),
    hooks(plugin, { ...CLAUDE_HOOKS, file: `${overlay}/hooks/hooks.json` }),
    rules(plugin, 'dev.plugport/cursor/rules', '.mdc', 'alwaysApply: true\n'),
  );
}

function claudeCode(plugin) {
  const option = ({ name, secret }) => ({ type: 'string', title: name, description: 'A value.', sensitive: secret });
  return joined(
    manifest(plugin, '.claude-plugin/plugin.json', { userConfig: byName(plugin.inputs, option) }, plugin.inputs),
    serverFile(plugin, '.mcp.json', { ...CLAUDE_SERVERS, variable: (name) => `\${user_config.${name}}` }),
    skills(plugin),
    commands(plugin),
    agents(plugin, 'tools: Read, Grep'),
    hooks(plugin, CLAUDE_HOOKS),
  );
}

function codex(plugin) {
  const { entries, ...piece } = servers(plugin, '.mcp.json', { root: '.' });
  const names = (values, pick) => values && pick(Object.entries(values).map(([key, text]) => [key, text.slice(2, -1)]));
  const entry = ({ env, headers, ...rest }) => ({
    ...rest,
    cwd: rest.args?.[0].startsWith('./') ? '.' : undefined,
    env_vars: names(env, (pairs) => pairs.map(([name]) => name)),
    env_http_headers: names(headers, Object.fromEntries),
  });
  const mcpServers = entries && byName(plugin.servers, ({ name }) => entry(entries[name]));
  return joined(
    manifest(plugin, '.codex-plugin/plugin.json', { mcpServers: mcpServers && './.mcp.json' }),
    { files: { '.mcp.json': mcpServers && { mcpServers } } },
    piece,
    skills(plugin),
    hooks(plugin, CLAUDE_HOOKS),
  );
}

const copilot = (file) => (plugin) =>
  joined(
    manifest(plugin, file),
    serverFile(plugin, '.mcp.json', { ...CLAUDE_SERVERS, root: '${PLUGIN_ROOT}' }),
    skills(plugin),
    commands(plugin, { nested: false }),
    agents(plugin, 'tools: [read, search]', { ending: '.agent.md' }),
    hooks(plugin, {
      root: '${PLUGIN_ROOT}',
      start: 'sessionStart',
      guard: 'preToolUse',
      matcher: 'bash',
      entry: (bash, matcher) => ({ type: 'command', matcher, bash }),
      top: { version: 1 },
      file: 'hooks.json',
    }),
    rules(plugin, 'rules', '.instructions.md', 'applyTo: "**"\n'),
  );

function cursor(plugin) {
  const root = '${CURSOR_PLUGIN_ROOT}';
  const properties = byName(plugin.inputs, ({ secret }) => ({ type: 'string', writeOnly: secret }));
  const variables = properties && { type: 'object', properties };
  const entry = (command) => ({ command });
  return joined(
    manifest(plugin, '.cursor-plugin/plugin.json', { variables }, plugin.inputs),
    serverFile(plugin, 'mcp.json', { root }),
    skills(plugin),
    commands(plugin),
    agents(plugin, 'readonly: true'),
    hooks(plugin, { root, start: 'sessionStart', guard: 'beforeShellExecution', entry, top: { version: 1 } }),
    rules(plugin, 'rules', '.mdc', 'alwaysApply: true\n'),
  );
}

const extension = (file, context, ending, events) => (plugin) => {
  const root = '${extensionPath}';
  const { entries, ...piece } = servers(plugin, file, { root, remote: (httpUrl) => ({ httpUrl }) });
  const settings = plugin.inputs.map(({ name, secret }) => ({ name, envVar: name, sensitive: secret }));
  return joined(
    manifest(plugin, file, { mcpServers: entries, settings: unlessEmpty(settings) }, plugin.inputs),
    piece,
    skills(plugin),
    commands(plugin, { ending }),
    agents(plugin, 'tools: [read_file]'),
    hooks(plugin, { root, start: 'SessionStart', matcher: 'run_shell_command', ...events }),
    contextFile(plugin, context),
  );
};

function kiro(plugin) {
  const fields = `name: ${plugin.name}\ndisplayName: Demo\ndescription: A demonstration.\nkeywords: [demo]\n`;
  // The body of the manifest is both a skill and the power's instructions.
  const holds = [held('skill', plugin.name.replace('.', '-'), 'POWER.md'), held('rule', 'INSTRUCTIONS', 'POWER.md')];
  return joined(
    { files: { 'POWER.md': document(fields, 'Use it well.') }, holds },
    serverFile(plugin, 'mcp.json', {}),
    rules(plugin, 'steering', '.md'),
  );
}

const bareSkills = (plugin) => skills({ skills: [...new Set([...plugin.skills, 'db'])] }, { folder: '' });

const WRITERS = {
  portable,
  'claude-code': claudeCode,
  codex,
  copilot: copilot('.github/plugin/plugin.json'),
  cursor,
  'gemini-cli': extension('gemini-extension.json', 'GEMINI', '.toml', { guard: 'BeforeTool' }),
  'qwen-code': extension('qwen-extension.json', 'QWEN', '.md', { guard: 'PreToolUse' }),
  kiro,
  'open-plugin': copilot('.plugin/plugin.json'),
  skills: bareSkills,
};

/** A repository for several clients. The first has the agents and hooks, since they all look at the same paths. */
const hybrid = (format) => (plugin) => {
  const [first, ...others] = format.split('+');
  const names = first === 'portable' ? plugin.skills.filter((name) => SKILLS.includes(name)) : plugin.skills;
  const shared = { ...plugin, skills: names, agents: [], hooks: [] };
  return joined(WRITERS[first](plugin), ...others.map((other) => WRITERS[other](shared)));
};

const HYBRIDS = ['claude-code+codex', 'claude-code+cursor', 'claude-code+cursor+gemini-cli', 'portable+claude-code'];

export const FORMATS = [...Object.keys(WRITERS), ...HYBRIDS];

/**
 * Small valid plugins, as `{ format, name, files, holds }`. `files` is for `folderWith`. `holds` lists each skill,
 * server, input, command, agent, hook and rule as `{ kind, name, file }`, under the name that a ledger must give it.
 * An agent also has `readOnly`, and a hook `guards`.
 */
export function generatedPlugins(formats = FORMATS, most = 3) {
  return fc.tuple(fc.constantFrom(...formats), contents(most)).map(([format, plugin]) => ({
    format,
    name: plugin.name,
    ...(WRITERS[format] ?? hybrid(format))(plugin),
  }));
}

/** The plugin with files added or replaced, or removed by `undefined`. `holds` stays as it is. */
export const withFiles = (plugin, files) => ({
  ...plugin,
  files: joined({ files: { ...plugin.files, ...files } }).files,
});

export const textOfFile = ({ files }, path) =>
  typeof files[path] === 'string' ? files[path] : `${JSON.stringify(files[path], null, 2)}\n`;

/** One file of each plugin, changed by one of `edits`, which are functions of its text. `edited` is its path. */
export function withOneFileEdited(plugins, edits, isEligible = (_path) => true) {
  const eligible = ({ files }) => Object.keys(files).filter((path) => isEligible(path));
  const editable = plugins.filter((plugin) => eligible(plugin).length > 0);
  return fc.tuple(editable, fc.nat(), edits).map(([plugin, index, edit]) => {
    const paths = eligible(plugin);
    const edited = paths[index % paths.length];
    return { ...withFiles(plugin, { [edited]: edit(textOfFile(plugin, edited)) }), edited };
  });
}
