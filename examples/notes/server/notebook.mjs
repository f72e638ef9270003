#!/usr/bin/env node
// An MCP server with no dependencies. It relies on all that the standard promises a bundled server:
// tools.json is in its working folder, its template under PLUGIN_ROOT, and its store under PLUGIN_DATA.
import { appendFileSync, readFileSync } from 'node:fs';
import { createInterface } from 'node:readline';
import { parseArgs } from 'node:util';

const { store } = parseArgs({ options: { store: { type: 'string' } } }).values;
const tools = JSON.parse(readFileSync('tools.json', 'utf8'));
const template = readFileSync(process.env.NOTE_TEMPLATE, 'utf8');
appendFileSync(store, '');

function addNote({ title, text }) {
  const values = { date: new Date().toISOString().slice(0, 10), title, text };
  appendFileSync(
    store,
    template.replace(/\{\{(\w+)\}\}/g, (_, key) => values[key]),
  );
  return `Saved "${title}".`;
}

function searchNotes({ query }) {
  const words = query.toLowerCase().split(/\s+/);
  const notes = readFileSync(store, 'utf8').split(/^(?=## \d{4}-)/m);
  return (
    notes.filter((note) => words.every((word) => note.toLowerCase().includes(word))).join('') || 'No note matches.'
  );
}

function answer(method, params) {
  switch (method) {
    case 'initialize':
      return {
        protocolVersion: params.protocolVersion,
        capabilities: { tools: {} },
        serverInfo: { name: 'notebook', version: '1.0.0' },
      };
    case 'ping':
      return {};
    case 'tools/list':
      return { tools };
    case 'tools/call': {
      const run = params.name === 'add_note' ? addNote : searchNotes;
      return { content: [{ type: 'text', text: run(params.arguments) }] };
    }
    default:
      throw Object.assign(new Error(`No method ${method}`), { code: -32601 });
  }
}

for await (const line of createInterface({ input: process.stdin })) {
  const { id, method, params } = JSON.parse(line);
  if (id === undefined) continue;
  try {
    console.log(JSON.stringify({ jsonrpc: '2.0', id, result: answer(method, params) }));
  } catch ({ code, message }) {
    console.log(
      JSON.stringify({ jsonrpc: '2.0', id, error: { code: Number.isInteger(code) ? code : -32603, message } }),
    );
  }
}
