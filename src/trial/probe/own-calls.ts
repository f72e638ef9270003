// Plays a script of tool calls against the plugin's servers, with no client.

import { mkdirSync, mkdtempSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { type CallToolResult, ErrorCode, ListRootsRequestSchema, McpError } from '@modelcontextprotocol/sdk/types.js';
import { didYouMean, quote, sample } from '../../base/text/words.js';
import type { Sandbox } from '../../model/contract/sandbox.js';
import type { Played, Script, ScriptStep, StepResult } from '../../model/contract/turn.js';
import type { Server } from '../../model/server.js';
import { type Connection, connect, isDisconnection, newClient, type ServerValues } from './connection.js';
import { lastWords } from './symptoms.js';
import { fillWorkspace, inspectWorkspace } from './workspace.js';

type Call = ScriptStep & { kind: 'call' };

/** Each script gets a new start of its servers, a new data folder and a new workspace, which they know as their root. */
export async function playCalls(
  sandbox: Sandbox,
  plugin: Omit<ServerValues, 'data'> & { servers: Server[] },
  script: Script,
): Promise<Played> {
  // At the same path each time, for a grant that names it. What the last one left stays, for `--keep`.
  const workspace = sandbox.project;
  renameSync(workspace, join(mkdtempSync(join(sandbox.home, 'workspace-')), 'earlier'));
  mkdirSync(workspace);
  const data = mkdtempSync(join(sandbox.home, 'plugin-data-'));
  fillWorkspace(workspace, script);
  const connections = new Map<string, Connection>();
  const open = async (name: string) => {
    const client = newClient({ roots: {} });
    client.setRequestHandler(ListRootsRequestSchema, () => ({ roots: [{ uri: pathToFileURL(workspace).href }] }));
    return connect(
      sandbox,
      plugin.servers.find((server) => server.name === name) as Server,
      { ...plugin, data },
      client,
    );
  };

  const steps: StepResult[] = [];
  const transcript: string[] = [];
  for (const call of script.steps.filter((step) => step.kind === 'call')) {
    const connection = connections.get(call.server) ?? (await open(call.server));
    connections.set(call.server, connection);
    const result = await callTool(connection, call, sandbox.startLimitMs);
    steps.push(result);
    transcript.push(`## ${call.server}/${call.tool} ${JSON.stringify(call.input)}\n${result.outcome}: ${result.text}`);
  }
  for (const [name, connection] of connections) {
    const { stderr } = await connection.close();
    if (stderr) transcript.push(`## The stderr of ${name}\n${stderr}`);
  }

  return {
    user: { outcome: 'worked', text: '' },
    steps,
    sent: [],
    files: inspectWorkspace(workspace, script),
    transcript: `${transcript.join('\n\n')}\n`,
  };
}

async function callTool(
  { client, listing, close }: Connection,
  { tool, input }: Call,
  timeout: number,
): Promise<Exclude<StepResult, { outcome: 'unobserved' }>> {
  const names = listing.tools?.map(({ name }) => name);
  if (!names) return { outcome: 'absent', text: `The server ${listing.fault}.` };
  if (!names.includes(tool)) {
    const help = didYouMean(tool, names) ?? `It has ${sample(names, 8) || 'none'}.`;
    return { outcome: 'absent', text: `The server has no tool named ${quote(tool)}. ${help}` };
  }
  try {
    const result = (await client.callTool({ name: tool, arguments: input }, undefined, { timeout })) as CallToolResult;
    return { outcome: result.isError ? 'failed' : 'worked', text: resultText(result) };
  } catch (error) {
    const { message } = error as Error;
    const code = error instanceof McpError ? error.code : undefined;
    // No answer, or one that is not MCP, is not the error that a scenario may expect.
    if (code === ErrorCode.RequestTimeout && message.endsWith('timed out'))
      return { outcome: 'absent', text: `The server gave no answer within ${timeout / 1000} s.` };
    if (!isDisconnection(error as Error)) return { outcome: code === undefined ? 'absent' : 'failed', text: message };
    const { ending = 'closed the connection', stderr = '' } = await close();
    return { outcome: 'absent', text: `The server ${ending}.\n${lastWords(stderr)}`.trim() };
  }
}

function resultText({ content, structuredContent }: CallToolResult): string {
  const texts = content.map((item) => {
    if (item.type === 'text') return item.text;
    if (item.type === 'resource_link') return item.uri;
    return item.type === 'resource' && 'text' in item.resource ? item.resource.text : `[${item.type}]`;
  });
  return texts.length === 0 && structuredContent ? JSON.stringify(structuredContent) : texts.join('\n');
}
