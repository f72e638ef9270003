import { PassThrough } from 'node:stream';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { connectJsonRpc, contentLengthFraming, lineFraming } from '../../../src/trial/probe/json-rpc.js';

describe.each(Object.entries({ lineFraming, contentLengthFraming }))('%s', (_name, framing) => {
  const frames = (...messages) => Buffer.from(messages.map((each) => framing.wrap(JSON.stringify(each))).join(''));

  function connect(finished = new Promise(() => {})) {
    const stdout = new PassThrough();
    return { stdout, rpc: connectJsonRpc({ stdin: new PassThrough(), stdout, finished }, { framing }) };
  }

  test('answers find their requests, however the bytes are cut', () =>
    fc.assert(
      fc.asyncProperty(fc.string({ unit: 'grapheme' }), fc.integer({ min: 1, max: 200 }), async (text, size) => {
        const { stdout, rpc } = connect();
        const answers = Promise.all([rpc.request('first'), rpc.request('second')]);
        const bytes = frames({ id: 1, method: 'own/request' }, { id: 2, result: 'two' }, { id: 1, result: text });
        for (let at = 0; at < bytes.length; at += size) stdout.write(bytes.subarray(at, at + size));
        expect(await answers).toEqual([text, 'two']);
      }),
    ));

  test('an error response rejects', async () => {
    const { stdout, rpc } = connect();
    const answer = rpc.request('list');
    stdout.write(frames({ id: 1, error: { message: 'unknown method' } }));
    await expect(answer).rejects.toThrow('list failed: unknown method');
  });

  test('a peer that ends rejects what is waiting', async () => {
    await expect(connect(Promise.resolve()).rpc.request('list')).rejects.toThrow(/ended without an answer/);
  });
});
