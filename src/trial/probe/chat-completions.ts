/** A request in the chat completions protocol, which most clients can be pointed at. */
export interface ChatRequest {
  readonly tools?: readonly { readonly function: { readonly name: string } }[];
}

export function endChatTurn(_request: ChatRequest): (object | string)[] {
  return [{ choices: [{ index: 0, delta: { role: 'assistant', content: 'ok' }, finish_reason: 'stop' }] }, '[DONE]'];
}

export function offeredTools(requests: readonly ChatRequest[]): string[] {
  return [...new Set(requests.flatMap(({ tools = [] }) => tools.map((tool) => tool.function.name)))];
}
