import type { Draft } from '../emit/draft.js';
import { degraded, translated } from '../model/ledger.js';
import { own } from '../text/json.js';
import { quote } from '../text/words.js';
import type { Fate } from './account.js';
import { adapterOf, isLost, lost } from './account.js';
import { type Bridge, eventFor } from './bridge.js';
import type { HookFormat, NativeEvent, Verb } from './hook-format.js';
import { translateMatcher } from './matcher.js';
import type { PartOutput } from './output.js';
import { canBlock } from './read-hooks.js';
import { scriptText } from './support-files.js';
import type { Hook } from './vocabulary.js';

const LOST_ANSWERS: Partial<Record<Verb, string>> = {
  ask: 'where its script would ask the user, it denies',
  rewrite: "where its script would change a tool's arguments, it denies",
  context: 'context that its script adds does not reach the model',
};

export function writeHook({ draft, formats }: PartOutput, bridge: Bridge, hook: Hook): Fate {
  const { label } = draft;
  const host = formats.hook;
  if (!host) return lost(`${label} runs no hooks of a plugin here.`);
  const guest = adapterOf(draft, hook.dialect).dialect?.formats?.hook as HookFormat;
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

  const disarmed = hook.canBlock && !canBlock(hostEvent);
  const caveats = [
    disarmed && `It cannot block in ${label}.`,
    hook.command === undefined && 'It has a command for Windows only.',
    guestEvent.elsewhere,
    ...missingInput(draft, hook, guestEvent, hostEvent),
    hostEvent.caveat,
  ];
  for (const caveat of caveats) if (caveat) changes.push(degraded(caveat));
  const lostAnswers = Object.entries(LOST_ANSWERS).flatMap(([verb, effect]) =>
    guestEvent.answers?.[verb as Verb] && !hostEvent.answers?.[verb as Verb] ? [effect] : [],
  );
  if (lostAnswers.length > 0) changes.push(translated(`In ${label}, ${lostAnswers.join('; ')}.`));
  return { changes, disarmed };
}

/** Input that the script seems to read, and will not get as it expects. */
function missingInput(draft: Draft, hook: Hook, guestEvent: NativeEvent, hostEvent: NativeEvent): string[] {
  const text = scriptText(draft, hook);
  const given = Object.values(hostEvent.input);
  return Object.entries(guestEvent.input).flatMap(([key, fact]) => {
    if (!text.includes(key)) return [];
    if (fact === 'transcript')
      return `Its script may read the transcript, which ${draft.label} keeps in another format, or not at all.`;
    const isEmpty = ['answer', 'agent'].includes(fact) && !given.includes(fact);
    return isEmpty ? `Its script mentions ${key}, which is empty in ${draft.label}.` : [];
  });
}
