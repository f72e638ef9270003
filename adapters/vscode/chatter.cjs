// An extension that lends VS Code's chat a model on loopback, and sends it one message. See turn.ts.
const { readFileSync } = require('node:fs');
const { join } = require('node:path');
const vscode = require('vscode');

const MODEL = {
  id: 'mock',
  name: 'Mock',
  family: 'mock',
  version: '1',
  maxInputTokens: 1_000_000,
  maxOutputTokens: 8000,
  isUserSelectable: true,
  capabilities: { toolCalling: true },
};

const textOf = (parts) => parts.map(({ value }) => (typeof value === 'string' ? value : '')).join('');

/** As the chat completions API has a message. */
function asSent({ role, content }) {
  const results = content.filter((part) => part.callId && part.content);
  const said = { role: { 1: 'user', 2: 'assistant' }[role] ?? 'system', content: textOf(content) };
  const answers = results.map((part) => ({
    role: 'tool',
    tool_call_id: part.callId,
    content: textOf(part.content),
  }));
  return [...answers, ...(said.content ? [said] : [])];
}

function titleOf(name) {
  const { source, fullReferenceName } = vscode.lm.tools.find((tool) => tool.name === name) ?? {};
  return name.startsWith('mcp_') && source ? `${source.label}/${fullReferenceName.split('/').at(-1)}` : undefined;
}

const provider = (origin) => ({
  provideLanguageModelChatInformation: () => [MODEL],
  provideTokenCount: async (_, text) => Math.ceil(JSON.stringify(text).length / 4),
  async provideLanguageModelChatResponse(_, messages, { tools = [] }, progress) {
    const body = JSON.stringify({
      messages: messages.flatMap(asSent),
      tools: tools.map(({ name, description, inputSchema }) => ({
        function: { name, title: titleOf(name), description, parameters: inputSchema },
      })),
    });
    const events = await (await fetch(origin, { method: 'POST', body })).text();
    const { content, tool_calls: [call] = [] } = JSON.parse(/^data: (.*)/.exec(events)[1]).choices[0].delta;
    progress.report(
      call
        ? new vscode.LanguageModelToolCallPart(call.id, call.function.name, JSON.parse(call.function.arguments))
        : new vscode.LanguageModelTextPart(content),
    );
  },
});

exports.chat = async ({ origin, prompt }) => {
  vscode.lm.registerLanguageModelChatProvider('plugport', provider(origin));
  await vscode.lm.selectChatModels({ vendor: 'plugport' });
  await vscode.extensions.getExtension('github.copilot-chat').activate();
  // Otherwise a dialog asks whether every tool is really to be approved.
  await vscode.commands.executeCommand('setContext', 'vscode.chat.tools.global.autoApprove.testMode', true);
  const request = { query: prompt, mode: 'agent', modelSelector: { vendor: 'plugport' }, blockOnResponse: true };
  const { errorDetails } = (await vscode.commands.executeCommand('workbench.action.chat.open', request)) ?? {};

  // Only the exported chat says which calls failed. The model is not always told a command's exit code.
  const file = vscode.Uri.file(join(__dirname, 'chat.json'));
  await vscode.commands.executeCommand('workbench.action.chat.export', file);
  const [{ response }] = JSON.parse(readFileSync(file.fsPath, 'utf8')).requests;
  const failed = response.filter(
    ({ resultDetails, toolSpecificData }) => resultDetails?.isError || toolSpecificData?.terminalCommandState?.exitCode,
  );
  const lines = failed.map(({ toolCallId }) => `Failed: ${toolCallId}`);
  return [...lines, errorDetails?.message ?? ''].join('\n');
};
