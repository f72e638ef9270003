import { randomUUID } from 'node:crypto';
import { asObject, asString, type Json, type JsonObject } from '../../base/text/json.js';
import type { ModelProtocol, OfferedTool, SentText } from '../../model/contract/turn.js';

const listOf = (value: Json | undefined) => (Array.isArray(value) ? value.map(asObject) : []);

function protocol(parts: Omit<ModelProtocol, 'tools'>): ModelProtocol {
  return { ...parts, tools: (request) => parts.read(request).tools.map(({ name }) => name) };
}

/** Every API has content as one text, or as a list of parts. */
function textsOf(content: Json | undefined): string[] {
  return typeof content === 'string' ? [content] : listOf(content).flatMap(({ text }) => asString(text) ?? []);
}

const said = (role: Json | undefined, content: Json | undefined): SentText[] =>
  role === 'assistant' || role === 'model'
    ? []
    : textsOf(content).map((text) => ({ role: role === 'user' ? role : 'system', text }));

const result = (id: Json | undefined, content: Json | undefined, isError?: boolean): SentText[] => [
  { role: 'tool', answers: asString(id), text: textsOf(content).join('\n'), isError },
];

function offered(
  { name, title, description }: JsonObject,
  schema: Json | undefined,
  namespace?: string,
): OfferedTool[] {
  if (typeof name !== 'string') return [];
  return [
    {
      name,
      namespace,
      title: asString(title),
      description: asString(description) ?? '',
      schema: JSON.stringify(schema) ?? '',
    },
  ];
}

const choice = (delta: object, reason: string) => [
  { choices: [{ index: 0, delta: { role: 'assistant', ...delta }, finish_reason: reason }] },
  '[DONE]',
];

export const chatCompletions = protocol({
  read: ({ tools, messages }) => ({
    tools: listOf(tools).flatMap(({ function: tool }) => offered(asObject(tool), asObject(tool).parameters)),
    messages: listOf(messages).flatMap(({ role, content, tool_call_id }) =>
      role === 'tool' ? result(tool_call_id, content) : said(role, content),
    ),
  }),
  call({ name, input }, id) {
    const call = { index: 0, id, type: 'function', function: { name, arguments: JSON.stringify(input) } };
    return choice({ tool_calls: [call] }, 'tool_calls');
  },
  end: () => choice({ content: 'ok' }, 'stop'),
});

const outputItem = (item: object) => [
  { type: 'response.output_item.done', item },
  { type: 'response.completed', response: { id: 'response' } },
];

export const responses = protocol({
  read: ({ tools, instructions, input }) => ({
    tools: listOf(tools).flatMap((tool) => [
      ...offered(tool, tool.parameters),
      ...listOf(tool.tools).flatMap((member) => offered(member, member.parameters, asString(tool.name))),
    ]),
    messages: [
      ...said('system', instructions),
      ...listOf(input).flatMap(({ role, content, call_id, output }) =>
        output === undefined ? said(role, content) : result(call_id, output),
      ),
    ],
  }),
  call: ({ name, input, namespace }, id) =>
    outputItem({ type: 'function_call', call_id: id, name, namespace, arguments: JSON.stringify(input) }),
  end: () => outputItem({ type: 'message', role: 'assistant', content: [{ type: 'output_text', text: 'ok' }] }),
});

const candidate = (part: object) => [
  { candidates: [{ content: { role: 'model', parts: [part] }, finishReason: 'STOP' }] },
];

function functionResult({ id, response }: JsonObject): SentText[] {
  const { output, error } = asObject(response);
  return result(id, error ?? output, error !== undefined);
}

export const generateContent = protocol({
  read: ({ tools, systemInstruction, contents }) => ({
    tools: listOf(tools)
      .flatMap((group) => listOf(group.functionDeclarations))
      .flatMap((tool) => offered(tool, tool.parametersJsonSchema ?? tool.parameters)),
    messages: [
      ...said('system', asObject(systemInstruction).parts),
      ...listOf(contents).flatMap(({ role, parts }) =>
        listOf(parts).flatMap((part) =>
          part.functionResponse ? functionResult(asObject(part.functionResponse)) : said(role, [part]),
        ),
      ),
    ],
  }),
  call: ({ name, input }, id) => candidate({ functionCall: { id, name, args: input } }),
  end: () => candidate({ text: 'ok' }),
});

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

export const messages = protocol({
  read: ({ tools, system, messages }) => ({
    tools: listOf(tools).flatMap((tool) => offered(tool, tool.input_schema)),
    messages: [
      ...said('system', system),
      ...listOf(messages).flatMap(({ role, content }) =>
        typeof content === 'string'
          ? said(role, content)
          : listOf(content).flatMap((block) =>
              block.type === 'tool_result'
                ? result(block.tool_use_id, block.content, block.is_error === true)
                : said(role, [block]),
            ),
      ),
    ],
  }),
  call: ({ name, input }, id) =>
    message(
      { type: 'tool_use', id, name, input: {} },
      { type: 'input_json_delta', partial_json: JSON.stringify(input) },
      'tool_use',
    ),
  end: () => message({ type: 'text', text: '' }, { type: 'text_delta', text: 'ok' }, 'end_turn'),
});
