import { randomUUID } from 'node:crypto';
import { asObject, asString, type Json, type JsonObject } from '../../base/text/json.js';
import type { ModelProtocol } from '../../model/contract/turn.js';

const listOf = (value: Json | undefined) => (Array.isArray(value) ? value.map(asObject) : []);
const namesOf = (tools: readonly JsonObject[]) => tools.flatMap(({ name }) => asString(name) ?? []);

const choice = (delta: object, reason: string) => [
  { choices: [{ index: 0, delta: { role: 'assistant', ...delta }, finish_reason: reason }] },
  '[DONE]',
];

export const chatCompletions: ModelProtocol = {
  tools: ({ tools }) => namesOf(listOf(tools).map((tool) => asObject(tool.function))),
  call({ name, input }, id) {
    const call = { index: 0, id, type: 'function', function: { name, arguments: JSON.stringify(input) } };
    return choice({ tool_calls: [call] }, 'tool_calls');
  },
  end: () => choice({ content: 'ok' }, 'stop'),
};

const outputItem = (item: object) => [
  { type: 'response.output_item.done', item },
  { type: 'response.completed', response: { id: 'response' } },
];

export const responses: ModelProtocol = {
  tools: ({ tools }) => namesOf(listOf(tools)),
  call: ({ name, input, namespace }, id) =>
    outputItem({ type: 'function_call', call_id: id, name, namespace, arguments: JSON.stringify(input) }),
  end: () => outputItem({ type: 'message', role: 'assistant', content: [{ type: 'output_text', text: 'ok' }] }),
};

const candidate = (part: object) => [
  { candidates: [{ content: { role: 'model', parts: [part] }, finishReason: 'STOP' }] },
];

export const generateContent: ModelProtocol = {
  tools: ({ tools }) => namesOf(listOf(tools).flatMap((tool) => listOf(tool.functionDeclarations))),
  call: ({ name, input }) => candidate({ functionCall: { name, args: input } }),
  end: () => candidate({ text: 'ok' }),
};

function message(block: object, delta: object, reason: string): string[] {
  const usage = { input_tokens: 1, output_tokens: 1 };
  const events = [
    {
      type: 'message_start',
      message: { id: `msg_${randomUUID()}`, type: 'message', role: 'assistant', model: 'mock', content: [], usage },
    },
    { type: 'content_block_start', index: 0, content_block: block },
    { type: 'content_block_delta', index: 0, delta },
    { type: 'content_block_stop', index: 0 },
    { type: 'message_delta', delta: { stop_reason: reason }, usage },
    { type: 'message_stop' },
  ];
  // This API also names each event, in a field that may follow the data.
  return events.map((event) => `${JSON.stringify(event)}\nevent: ${event.type}`);
}

export const messages: ModelProtocol = {
  tools: responses.tools,
  call: ({ name, input }, id) =>
    message(
      { type: 'tool_use', id, name, input: {} },
      { type: 'input_json_delta', partial_json: JSON.stringify(input) },
      'tool_use',
    ),
  end: () => message({ type: 'text', text: '' }, { type: 'text_delta', text: 'ok' }, 'end_turn'),
};
