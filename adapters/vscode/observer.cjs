// An extension that writes down what VS Code has loaded from plugins. See editor.ts.
const { readFileSync, renameSync, writeFileSync } = require('node:fs');
const { join } = require('node:path');
const { setTimeout: sleep } = require('node:timers/promises');
const vscode = require('vscode');

// The lists fill in the background, and nothing says when they are whole.
const QUIET_MS = { whenComplete: 1500, otherwise: 10_000 };

// Opening an output channel is slow, and most servers have listed their tools by then.
const BEFORE_LOGS_MS = 3000;
const LAST_WORDS = /Connection state: (?:Error|Stopped)|Discovered 0 tools/;

const expected = JSON.parse(readFileSync(join(__dirname, 'expected.json'), 'utf8'));
const { token } = new vscode.CancellationTokenSource();

async function listings() {
  const fromPlugins = async (list) =>
    (await list)
      .filter(({ source }) => source === 'plugin')
      .map(({ name, uri, pluginUri }) => ({ name, file: uri.fsPath, root: pluginUri?.fsPath }));
  return {
    roots: (await vscode.chat.getPlugins(token)).map(({ uri }) => uri.path),
    skills: await fromPlugins(vscode.chat.getSkills(token)),
    commands: await fromPlugins(vscode.chat.getSlashCommands(token)),
    agents: await fromPlugins(vscode.chat.getCustomAgents(token)),
    servers: vscode.lm.mcpServerDefinitions.map(({ label }) => label),
  };
}

function isComplete({ roots, skills, servers }) {
  return (
    roots.length >= expected.plugins &&
    expected.skills.every((name) => skills.some((skill) => skill.name === name)) &&
    expected.servers.every((name) => servers.includes(name))
  );
}

async function settledListings() {
  let [previous, changedAt] = ['', 0];
  for (;;) {
    const listed = await listings();
    if (JSON.stringify(listed) !== previous) [previous, changedAt] = [JSON.stringify(listed), Date.now()];
    if (Date.now() - changedAt > QUIET_MS[isComplete(listed) ? 'whenComplete' : 'otherwise']) return listed;
    await sleep(250);
  }
}

/** A server's state is only in its output channel, which goes by the plugin's folder and the server's name. */
async function logOf(server, roots) {
  for (const path of roots) {
    const root = vscode.Uri.from({ scheme: 'vscode-remote', authority: expected.authority, path });
    await vscode.commands.executeCommand('workbench.mcp.showOutput', `plugin.${root}.${server}`);
  }
  for (let attempt = 0; attempt < 20; attempt++) {
    const logs = vscode.workspace.textDocuments.map((document) => document.getText());
    const log = logs.find((text) => text.includes(`Starting server ${server}\n`));
    if (log?.includes('Connection state')) return log;
    await sleep(100);
  }
  return '';
}

/** The command that starts the servers stays pending when one fails, so each is watched instead. */
async function settledServer(name, roots, startedAt) {
  for (;;) {
    const elapsed = Date.now() - startedAt;
    const tools = vscode.lm.tools
      .filter(({ source }) => source?.label === name)
      .map(({ fullReferenceName }) => fullReferenceName.split('/').at(-1));
    if (tools.length > 0) return { name, tools, log: '' };
    const log = elapsed > BEFORE_LOGS_MS ? await logOf(name, roots) : '';
    if (LAST_WORDS.test(log) || elapsed > BEFORE_LOGS_MS + expected.startLimitMs) return { name, tools, log };
    await sleep(500);
  }
}

async function observe() {
  const listed = await settledListings();
  const startedAt = Date.now();
  vscode.commands
    .executeCommand('workbench.mcp.startServer', '*', { waitForLiveTools: true })
    .then(undefined, () => {});
  const servers = [];
  for (const name of listed.servers) servers.push(await settledServer(name, listed.roots, startedAt));
  const said = expected.chat && (await require('./chatter.cjs').chat(expected.chat));
  return { ...listed, servers, said, version: vscode.version };
}

exports.activate = async () => {
  const result = await observe().catch((error) => ({ error: String(error) }));
  writeFileSync(join(__dirname, 'partial.json'), JSON.stringify(result));
  renameSync(join(__dirname, 'partial.json'), join(__dirname, 'result.json'));
};
