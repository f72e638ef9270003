import { own } from '../../base/text/json.js';
import { quote } from '../../base/text/words.js';
import type { Draft } from '../../model/contract/draft.js';
import type { HookFormat, NativeEvent } from '../../model/contract/hook-format.js';
import { degraded, translated } from '../../model/ledger.js';
import type { Hook } from '../../model/vocabulary.js';
import { canBlock } from '../../read/parts/read-hooks.js';
import { type Fate, formatsOf, isLost, lost } from './account.js';
import { type Bridge, eventFor } from './bridge.js';
import { answerGaps, withImports } from './hook-answers.js';
import { translateMatcher } from './matcher.js';
import type { PartOutput } from './part-output.js';
import { scriptText } from './support-files.js';

export function writeHook({ draft, formats }: PartOutput, bridge: Bridge, hook: Hook): Fate {
  const { label } = draft;
  const host = formats.hook;
  if (!host) return lost(`${label} runs no hooks of a plugin here.`);
  const guest = formatsOf(draft, hook.dialect)?.hook as HookFormat;
  const guestEvent = own(guest.events, hook.nativeEvent);
  const [eventName, hostEvent] = (hook.event && eventFor(host, hook.event)) ?? [];
  if (!guestEvent || !eventName || !hostEvent)
    return lost(`The event ${hook.nativeEvent} is not translated for ${label}.`);
  if (hook.type !== 'command')
    return lost(`Only a command is translated, and this handler is of type ${quote(hook.type)}.`);
  if (hook.command === undefined && hook.windowsCommand === undefined) return lost('It has no command.');

  const { matcher, changes } = translateMatcher({ draft, hook, guest, guestEvent, host, hostEvent });
  if (isLost({ changes })) return { changes };
  changes.unshift(translated(`It runs on ${eventName}.`), ...bridge.conditions());
  changes.push(...bridge.addScript(hook, guest, eventName, matcher));

  const script = scriptText(draft, hook);
  const disarmed = hook.canBlock && !canBlock(hostEvent);
  const caveats = [
    disarmed && `It cannot block in ${label}.`,
    hook.command === undefined && 'It has a command for Windows only.',
    guestEvent.elsewhere,
    guestEvent.hidesResult &&
      !hostEvent.hidesResult &&
      /deny|block|exit\W+2/.test(script) &&
      "A denial reaches the model beside the tool's result, and does not hide it.",
    ...missingInput(draft, script, guestEvent, hostEvent),
    hostEvent.caveat,
  ];
  for (const caveat of caveats) if (caveat) changes.push(degraded(caveat));
  changes.push(...(host.limits?.(hook) ?? []));
  changes.push(...answerGaps(label, withImports(script, draft.plugin.files), guestEvent, hostEvent));
  return { changes, disarmed };
}

/** Input that the script seems to read, and will not get as it expects. */
function missingInput(draft: Draft, script: string, guestEvent: NativeEvent, hostEvent: NativeEvent): string[] {
  const given = Object.values(hostEvent.input);
  return Object.entries(guestEvent.input).flatMap(([key, fact]) => {
    if (!script.includes(key)) return [];
    if (fact === 'transcript')
      return `Its script may read the transcript, which ${draft.label} keeps in another format, or not at all.`;
    const isEmpty = ['answer', 'agent'].includes(fact) && !given.includes(fact);
    return isEmpty ? `Its script mentions ${key}, which is empty in ${draft.label}.` : [];
  });
}
