// Plays one script in a real client, and says what came of each step.

import { join } from 'node:path';
import { unique } from '../../base/lists.js';
import type { ProbedPlugin } from '../../model/contract/probe.js';
import type { Sandbox } from '../../model/contract/sandbox.js';
import type { LateCall, Played, Script, ScriptStep, StepResult, TurnDriver } from '../../model/contract/turn.js';
import { lastWords } from '../probe/symptoms.js';
import { fillWorkspace, inspectWorkspace } from '../probe/workspace.js';
import { bridgeLog, HOOK_LOG_VARIABLE, hookRecords, readHookRuns } from './hook-log.js';
import { judgeRuns, refusalOf } from './judge-hook.js';
import { type Decision, decide } from './steps.js';
import { transcriptOf } from './transcript.js';
import { type Exchange, type Turn, takeTurn, textsIn } from './turn.js';

/** What a client may take for a step, beside the tool itself. */
const CLIENTS_SHARE_MS = 10_000;

export async function playScript(
  driver: TurnDriver,
  sandbox: Sandbox,
  plugin: ProbedPlugin,
  script: Script,
): Promise<Played> {
  const { project } = sandbox;
  const { user, steps } = script;
  const prompt = typedText(driver, plugin.name, user);
  if (prompt === undefined) {
    const why = 'The client lets the user start a skill only at a terminal.';
    return { user: { outcome: 'unobserved', why }, steps: [], sent: [], files: {}, transcript: why };
  }
  fillWorkspace(project, script);

  const absences = new Map<ScriptStep, string>();
  const calls: LateCall[] = [];
  const stage = { driver, plugin: plugin.name, project };
  const opensSkill = user.kind === 'skill' && driver.pointsAtSkills;
  if (opensSkill) calls.push((told) => callIn(decide(stage, { kind: 'skill', name: user.name }, told)));
  const callAt = steps.map((step) => {
    const mayOverwrite = step.kind === 'edit' || step.kind === 'write';
    if (driver.readsFirst && mayOverwrite) calls.push(() => driver.read(join(project, step.path)));
    if (driver.loadTool && step.kind === 'call') {
      calls.push((told) => {
        const name = callIn(decide(stage, step, told))?.name;
        return name && !told.tools.some((tool) => tool.name === name) ? driver.loadTool?.(name) : undefined;
      });
    }
    const late: LateCall = (conversation) => {
      const decision = decide(stage, step, conversation);
      return 'call' in decision ? decision.call : void absences.set(step, decision.absent);
    };
    return calls.push(late) - 1;
  });

  const records = hookRecords(sandbox);
  const env = { [HOOK_LOG_VARIABLE]: bridgeLog(records) };
  const turn = await takeTurn(driver, sandbox, {
    prompt,
    invokes: user.kind !== 'text',
    calls,
    env,
    callLimitMs: sandbox.startLimitMs + CLIENTS_SHARE_MS,
    needsServers: true,
  });
  const runs = plugin.parts ? readHookRuns(records, plugin.parts.hooks) : [];

  const refusals = runs.flatMap((run) => refusalOf(run)?.trim() ?? []);
  const results = steps.map((step, index): StepResult => {
    const absent = absences.get(step);
    // Other clients let the model ask for a skill that it is not offered, and refuse.
    if (absent) return { outcome: step.kind === 'skill' ? 'failed' : 'absent', text: absent };
    return resultOf(driver, step, turn.exchanges[callAt[index] as number], turn, refusals);
  });
  const sent = unique([
    ...sentTexts(turn, user.kind === 'text' ? prompt : undefined),
    ...(opensSkill ? [turn.exchanges[0]?.result?.text ?? ''] : []),
    ...results.flatMap((result, index) =>
      'text' in result && !absences.has(steps[index] as ScriptStep) ? result.text : [],
    ),
  ]);
  return {
    user: receptionOf(user, turn, sent, refusals),
    steps: results,
    sent,
    files: inspectWorkspace(project, script),
    brokenHooks: plugin.parts?.hooks.flatMap((hook) => {
      const verdict = judgeRuns(hook, runs, sandbox.offline);
      return verdict?.result === 'failed' ? [{ name: hook.name, detail: verdict.detail }] : [];
    }),
    transcript: transcriptOf(prompt, turn, runs),
    caveat: runs.length > 0 ? driver.hookCaveat : undefined,
  };
}

const callIn = (decision: Decision) => ('call' in decision ? decision.call : undefined);

function typedText(driver: TurnDriver, plugin: string, user: Script['user']): string | undefined {
  if (user.kind === 'text') return user.text;
  const start = (user.kind === 'command' && driver.command) || driver.skill;
  return start && [start(plugin, user.name), user.arguments].filter(Boolean).join(' ');
}

function receptionOf(
  user: Script['user'],
  turn: Turn,
  sent: readonly string[],
  [refusal]: readonly string[],
): StepResult {
  const said = lastWords(turn.printed);
  if (turn.opening) {
    const isKnown = user.kind === 'text' || !user.mark || sent.some((text) => text.includes(user.mark as string));
    return isKnown ? { outcome: 'worked', text: '' } : { outcome: 'absent', text: 'Its text did not reach the model.' };
  }
  if (refusal !== undefined) return { outcome: 'blocked', text: refusal };
  if (user.kind !== 'text') return { outcome: 'absent', text: `The client asked the model nothing. ${said}`.trim() };
  return { outcome: 'unobserved', why: `The turn did not reach the model. ${turn.error ?? said}`.trim() };
}

/** As the bridge says it when it refuses a call in a hook's place. */
const BRIDGE_REFUSES = /^A hook (?:of a plugin objects|wants the user|allows this call)|^The hook \S+ could not /;

/** A server that has ended gave no answer, and so not the error that a scenario may expect. */
const SERVER_ENDED = /Connection closed|[Tt]ransport closed|Not connected|MCP server .*(?:exited|stopped)/;

function resultOf(
  { wording }: TurnDriver,
  step: ScriptStep,
  exchange: Exchange | undefined,
  turn: Turn,
  refusals: readonly string[],
): StepResult {
  if (exchange?.isLate) return { outcome: 'absent', text: 'It took longer than --timeout allows.' };
  if (!exchange?.result) {
    if (exchange && wording.hasFailed?.({ ...exchange, text: '' }, turn.printed))
      return { outcome: 'absent', text: 'The call broke off, and the client ended the turn.' };
    const why = exchange ? 'The client never gave the model its result.' : 'The turn ended before it.';
    return { outcome: 'unobserved', why: `${why} ${turn.error ?? ''}`.trim() };
  }
  const { id, call, result, beside } = exchange;
  const excuse = wording.excuse?.(result.text);
  if (excuse) return { outcome: 'unobserved', why: excuse };

  const text = wording.unframe?.(result.text, call) ?? result.text;
  const hasFailed =
    result.isError ||
    (step.kind !== 'call' && wording.shellFailed?.test(result.text)) ||
    wording.hasFailed?.({ id, call, text: result.text }, turn.printed);
  const isBlocked = wording.blocked
    ? wording.blocked.test(result.text)
    : hasFailed && (refusals.includes(text.trim()) || BRIDGE_REFUSES.test(text));
  if (isBlocked) return { outcome: 'blocked', text };
  const hasEnded = step.kind === 'call' && (SERVER_ENDED.test(text) || wording.serverEnded?.test(text));
  if (hasFailed) return { outcome: hasEnded ? 'absent' : 'failed', text };
  if (step.kind === 'skill') return { outcome: 'worked', text: [text, ...beside.map((each) => each.text)].join('\n') };
  if (step.kind !== 'write' && step.kind !== 'edit') return { outcome: 'worked', text };
  // Some clients show the file's new text, which is the script's own.
  const written = step.kind === 'write' ? step.content : step.new;
  return { outcome: 'worked', text: written ? text.replace(written.trim(), '') : text };
}

/** All but the results of calls, and the one place where `typed` stands as the user's message. */
function sentTexts({ requests }: Turn, typed: string | undefined): string[] {
  return requests.flatMap(({ conversation: { tools, messages } }) => {
    const said = messages.filter(({ role }) => role !== 'tool');
    // Where the user's words are a message of their own, the same words in another message are not theirs.
    const alone = said.find(({ role, text }) => role === 'user' && text === typed);
    const untyped = said.map((message) => {
      const { role, text } = message;
      const at = role === 'user' && typed && (alone ?? message) === message ? text.lastIndexOf(typed) : -1;
      return at < 0 || !typed ? text : `${text.slice(0, at)}\n${text.slice(at + typed.length)}`;
    });
    const schemas = tools.map(({ schema }) => textsIn(schema ? JSON.parse(schema) : null).join('\n'));
    return [...untyped, ...tools.map(({ name, description }) => `${name}\n${description}`), ...schemas];
  });
}
