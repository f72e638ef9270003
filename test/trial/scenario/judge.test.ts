import { expect, test } from 'vitest';
import { ScenarioReader } from '../../../src/read/scenarios/written.js';
import { judgeScenario } from '../../../src/trial/scenario/judge.js';

const got = (outcome, text = '') => ({ outcome, text });
const UNOBSERVED = { outcome: 'unobserved', why: 'The client broke.' };

function judged(written, played) {
  const scenario = new ScenarioReader(() => []).read({ name: 'a', ...written }, 'a.yaml');
  const whole = { user: got('worked'), steps: [], sent: ['You are an agent.'], files: {}, transcript: '', ...played };
  return judgeScenario(scenario, whole, (text) => text);
}

test.each([
  [undefined, 'ran failed failed failed untested'],
  [{ contains: 'ok' }, 'ran ran ran failed untested'],
  [{ contains: ['ok', 'more'] }, 'failed failed failed failed untested'],
  [{ lacks: 'bad' }, 'ran failed failed failed untested'],
  [{ lacks: 'ok' }, 'failed failed failed failed untested'],
  [{ matches: '^o.$' }, 'ran ran ran failed untested'],
  [{ matches: '^k' }, 'failed failed failed failed untested'],
  [{ blocked: true }, 'failed failed ran failed untested'],
  [{ blocked: false }, 'ran ran failed failed untested'],
  [{ error: true }, 'failed ran failed failed untested'],
  [{ error: false }, 'ran failed ran failed untested'],
])('%j, of a step that worked, failed, was blocked, was absent, or went unobserved', (wanted, results) => {
  const steps = [
    ...['worked', 'failed', 'blocked', 'absent'].map((each) => got(each, 'Output:\r\nok\r\n')),
    UNOBSERVED,
  ];
  const resultOf = (step) => judged({ model: [{ shell: 'x', expect: wanted }] }, { steps: [step] }).result;
  expect(steps.map(resultOf).join(' ')).toBe(results);
});

test.each([
  [true, 'ran ran failed'],
  [false, 'failed failed ran'],
  ['ok', 'ran failed failed'],
  [{ contains: 'o' }, 'ran failed failed'],
  [{ lacks: 'o' }, 'failed ran failed'],
])('%j, of a file with text, an empty one and a missing one', (wanted, results) => {
  const resultOf = (text) => judged({ expect: { files: { a: wanted } } }, { files: { a: text } }).result;
  expect(['ok\n', '', null].map(resultOf).join(' ')).toBe(results);
});

test("a step sees neither another step's result, nor what was sent", () => {
  const model = [{ shell: 'a' }, { shell: 'echo one', expect: { contains: 'one' } }];
  expect(judged({ model }, { steps: [got('worked', 'one'), got('worked', 'two')], sent: ['one'] })).toEqual({
    result: 'failed',
    detail: 'Step 2 (shell: echo one): expected it to contain "one". It returned "two".',
  });
});

test('every expectation that fails is told', () => {
  const written = {
    model: [{ read: 'a', expect: { blocked: true, lacks: 'key' } }, { skill: 'count' }],
    expect: { seen: 'hello', unseen: 'agent', files: { b: true } },
  };
  const played = { steps: [got('worked', 'a key'), got('blocked', 'No.')], files: { b: null } };
  expect(judged(written, played).detail.split('\n')).toEqual([
    'Step 1 (read: a): expected it to be blocked, and not to contain "key". It returned "a key".',
    'Step 2 (skill: count): expected it to work. It was blocked with "No.".',
    'seen: expected the model to get "hello". The client never sent it.',
    'unseen: expected the model not to get "agent". The client sent "You are an agent.".',
    'File b: expected it to exist. It does not.',
  ]);
});

test.each([
  ['never reached the model', { user: UNOBSERVED, sent: [] }, 'untested'],
  ['sent nothing', { sent: [] }, 'untested'],
  ['was cut short', { steps: [UNOBSERVED] }, 'untested'],
  ['was blocked', { user: got('blocked'), steps: [UNOBSERVED], sent: [] }, 'failed'],
  ['began with an unknown command', { user: got('absent') }, 'failed'],
])('what is expected not to happen proves nothing in a turn that %s', (_, played, result) => {
  const written = { model: [{ shell: 'x' }], expect: { unseen: 'deploy', files: { a: false } } };
  expect(judged(written, { steps: [got('worked')], files: { a: null }, ...played }).result).toBe(result);
});

test('a prompt can be expected to be blocked', () => {
  const written = { expect: { blocked: true, unseen: 'deploy' } };
  expect(judged(written, { user: got('blocked'), sent: [] }).result).toBe('ran');
  expect(judged(written, {}).detail).toMatch(/^The user's message .* expected it to be blocked\./);
});

test('a hook that crashes fails a scenario whose steps all held', () => {
  const brokenHooks = [{ name: 'Stop', detail: 'It fired, but it exited with 1.' }];
  expect(judged({}, { brokenHooks })).toMatchObject({
    result: 'failed',
    detail: expect.stringMatching(/^Hook Stop: .*exited with 1/),
  });
});

test('a failure outranks what was not observed', () => {
  expect(judged({ model: [{ shell: 'a' }, { shell: 'b' }] }, { steps: [got('failed'), UNOBSERVED] }).result).toBe(
    'failed',
  );
});
