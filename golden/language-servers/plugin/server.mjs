// The least that a language server does: it answers each request, and finds no fault in any file.
let pending = Buffer.alloc(0);

function send(message) {
  const body = JSON.stringify({ jsonrpc: '2.0', ...message });
  process.stdout.write(`Content-Length: ${Buffer.byteLength(body)}\r\n\r\n${body}`);
}

function answer({ id, method, params }) {
  if (method === 'exit') process.exit(0);
  if (method === 'initialize') send({ id, result: { capabilities: { textDocumentSync: 1, hoverProvider: true } } });
  else if (method === 'textDocument/didOpen')
    send({ method: 'textDocument/publishDiagnostics', params: { uri: params.textDocument.uri, diagnostics: [] } });
  else if (id !== undefined) send({ id, result: null });
}

process.stdin.on('data', (chunk) => {
  pending = Buffer.concat([pending, chunk]);
  for (;;) {
    const [head, length] = /^Content-Length: (\d+)[\s\S]*?\r\n\r\n/.exec(pending.toString('latin1')) ?? [];
    const end = head?.length + Number(length);
    if (!head || pending.length < end) return;
    answer(JSON.parse(pending.subarray(head.length, end)));
    pending = pending.subarray(end);
  }
});
