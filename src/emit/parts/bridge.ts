import bridgeSource from '../../../runtime/hooks/bridge.mjs?raw';
import mainSource from '../../../runtime/hooks/main.mjs?raw';
import messagesSource from '../../../runtime/hooks/messages.mjs?raw';
import platformSource from '../../../runtime/hooks/platform.mjs?raw';
import scriptSource from '../../../runtime/hooks/script.mjs?raw';
import toolsSource from '../../../runtime/hooks/tools.mjs?raw';
import type { JsonObject } from '../../base/text/json.js';
import { slug, unusedName } from '../../base/text/words.js';
import { textFile } from '../../base/tree/file.js';
import type { DeclaredHook, HookFormat, NativeEvent } from '../../model/contract/hook-format.js';
import { type Change, dropped, translated } from '../../model/ledger.js';
import { GENERATED_FOLDER } from '../../model/settings.js';
import type { Hook, HookEvent } from '../../model/vocabulary.js';
import { neutralParts } from '../../read/parts/read.js';
import { isGuard } from '../../read/parts/read-hooks.js';
import { THROUGH_WRAPPER } from '../confined.js';
import { confineHook } from './confine-hooks.js';
import { declareHooks } from './hook-file.js';
import { scriptOf } from './hook-script.js';
import type { PartOutput } from './part-output.js';
import { formatProtocols } from './protocols.js';

const RUNTIME = {
  'bridge.mjs': bridgeSource,
  'messages.mjs': messagesSource,
  'platform.mjs': platformSource,
  'script.mjs': scriptSource,
  'tools.mjs': toolsSource,
};
const CONTEXT_TIMEOUT_SECONDS = 30;
const KEPT_CONTEXT = 'kept-context';

/** Time for the bridge to deny, after the script's own has run out. */
const GRACE_SECONDS = 5;

/** The client's name and description of an event. */
export function eventFor({ events }: HookFormat, event: HookEvent): [string, NativeEvent] | undefined {
  return Object.entries(events).find(([, { is }]) => is === event);
}

export function bridgeFolder(target: string): string {
  return `${GENERATED_FOLDER}/${target}/hooks`;
}

/** The translated hooks of one bundle: the client's hook file, and the runtime and tables that it starts. */
export class Bridge {
  readonly #handlers = new Map<string, JsonObject>();
  readonly #declared: DeclaredHook[] = [];
  readonly #hooks: Hook[] = [];
  readonly #folder: string;

  constructor(private readonly output: PartOutput) {
    this.#folder = bridgeFolder(output.draft.context.owner.id);
  }

  get #host(): HookFormat {
    return this.output.formats.hook as HookFormat;
  }

  /** What holds for everything that goes through the bridge. */
  conditions(): Change[] {
    const { document, note } = this.#host;
    const { plugin, context, parts, label } = this.output.draft;
    const isVoid = neutralParts(plugin, context.adapters).hooks.some(
      ({ source, faults }) =>
        faults[0]?.effect === 'voids' &&
        parts.some((part) => part.dialect === source.dialect && part.file === source.file && part.name === source.name),
    );
    return [
      ...(isVoid ? [dropped(`It would stand among the hooks written for ${label}, which that client refuses.`)] : []),
      translated(
        document ? 'It goes through a generated bridge, which needs Node.' : 'It goes through the generated module.',
      ),
      ...(note ? [translated(note)] : []),
    ];
  }

  addScript(hook: Hook, guest: HookFormat, event: string, matcher: string | undefined): Change[] {
    const { draft } = this.output;
    const { script, changes } = scriptOf(draft, hook, guest);
    const isConfined = draft.context.confinedAt !== undefined && hook.command !== undefined;
    const start = isConfined
      ? { command: '/bin/sh', args: [confineHook(draft, hook, guest, true)], background: hook.background }
      : script;
    const seconds = hook.timeoutSeconds ?? guest.defaultTimeoutSeconds;
    const { name, nativeEvent, pattern, condition, failsClosed, loopLimit } = hook;
    const handler = {
      name,
      event,
      nativeEvent,
      pattern,
      condition,
      failsClosed,
      loopLimit,
      timeoutSeconds: seconds,
      ...start,
    };
    this.#add(name, handler, {
      event,
      matcher,
      guards: isGuard(hook),
      timeoutSeconds: Math.ceil(seconds) + (failsClosed ? GRACE_SECONDS : 0),
    });
    this.#hooks.push(hook);
    const later = this.#host.events[event]?.contextWaitsFor;
    if (later && !this.#handlers.has(KEPT_CONTEXT)) {
      const declared = { event: later, timeoutSeconds: CONTEXT_TIMEOUT_SECONDS };
      this.#add(KEPT_CONTEXT, { name: KEPT_CONTEXT, event: later, givesKeptContext: true }, declared);
    }
    return isConfined ? [THROUGH_WRAPPER, ...changes] : changes;
  }

  addContext(name: string, context: string): void {
    const [event = ''] = eventFor(this.#host, 'session-start') ?? [];
    this.#add(`rule ${name}`, { name, event, context }, { event, timeoutSeconds: CONTEXT_TIMEOUT_SECONDS });
  }

  #add(name: string, handler: JsonObject, declared: Omit<DeclaredHook, 'command'>): void {
    // Only this key, and none of the plugin's own text, goes into the client's shell command.
    const key = unusedName(slug(name, 'hook'), (candidate) => this.#handlers.has(candidate));
    this.#handlers.set(key, handler);
    this.#declared.push({
      ...declared,
      command: `node "${this.#host.document?.root}/${this.#folder}/main.mjs" ${key}`,
    });
  }

  write(): void {
    if (this.#handlers.size === 0) return;
    const { draft } = this.output;
    const host = this.#host;
    const sources = { ...RUNTIME, ...(host.document && { 'main.mjs': mainSource }) };
    for (const [name, source] of Object.entries(sources)) draft.files.set(`${this.#folder}/${name}`, textFile(source));

    const events = this.#declared.map(({ event }) => event);
    draft.putJson(`${this.#folder}/handlers.json`, Object.fromEntries(this.#handlers));
    draft.files.set(`${this.#folder}/protocols.mjs`, textFile(formatProtocols(draft, host, events, this.#hooks)));
    if (host.document) declareHooks(this.output, host, host.document, this.#declared);
  }
}
