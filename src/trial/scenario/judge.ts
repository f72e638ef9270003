import { runInNewContext } from 'node:vm';
import { own } from '../../base/text/json.js';
import { count } from '../../base/text/words.js';
import type { Played, StepResult } from '../../model/contract/turn.js';
import {
  patternOf,
  type Scenario,
  type StepExpectation,
  type TextExpectation,
  type TurnExpectation,
} from '../../model/scenario.js';
import { stepText, userText } from './script.js';

export interface ScenarioVerdict {
  result: 'ran' | 'failed' | 'untested';
  /** One line for each step, file or text whose expectations did not hold, or could not be observed. */
  detail: string;
}

/** Takes secrets out of a text. It comes before any cut, which could leave half of one. */
type Redact = (text: string) => string;

interface Miss {
  result: 'failed' | 'untested';
  line: string;
}

type Observed = Exclude<StepResult, { outcome: 'unobserved' }>;

const MOST_SHOWN = 300;
const MATCH_TIME_MS = 2000;

const CAME_BACK: Record<Observed['outcome'], string> = {
  worked: 'It returned',
  failed: 'It failed with',
  blocked: 'It was blocked with',
  absent: 'No result came:',
};

/** Only a scenario whose every expectation was seen to hold has `ran`. */
export function judgeScenario(scenario: Scenario, played: Played, redact: Redact): ScenarioVerdict {
  const misses = new Judgement(scenario, played, redact).misses();
  const failures = misses.filter(({ result }) => result === 'failed');
  // Steps that a failure kept from running add nothing to it.
  const told = failures.length > 0 ? failures : misses.slice(0, 1);
  if (told[0]) return { result: told[0].result, detail: told.map(({ line }) => line).join('\n') };
  const { length } = scenario.steps;
  return { result: 'ran', detail: `Every expectation held${length > 0 ? `, over ${count(length, 'step')}` : ''}.` };
}

class Judgement {
  constructor(
    private readonly scenario: Scenario,
    private readonly played: Played,
    private readonly redact: Redact,
  ) {}

  misses(): Miss[] {
    const { user, steps, expect } = this.scenario;
    const prompt = this.played.user;
    const wanted = expect.blocked ? { contains: [], lacks: [], matches: [], blocked: true } : undefined;
    const ofPrompt = this.#step(`The user's message (${this.#brief(userText(user))})`, prompt, wanted);
    // Nothing else is proved by a turn that did not take place.
    if (prompt.outcome === 'unobserved' || (ofPrompt.length > 0 && prompt.outcome !== 'worked')) return ofPrompt;
    return [
      ...ofPrompt,
      ...steps.flatMap(({ action, expect: checks }, index) =>
        this.#step(`Step ${index + 1} (${this.#brief(stepText(action))})`, this.played.steps[index], checks),
      ),
      ...this.#sent(expect),
      ...Object.entries(expect.files).flatMap(([path, checks]) => this.#file(path, checks)),
      ...(this.played.brokenHooks ?? []).flatMap(({ name, detail }) =>
        this.#failure(`Hook ${this.#brief(name)}`, ['to work'], this.#shown(detail)),
      ),
    ];
  }

  #step(title: string, got: StepResult | undefined, expect?: StepExpectation): Miss[] {
    if (!got || got.outcome === 'unobserved')
      return [{ result: 'untested', line: `${title} was not observed. ${this.redact(got?.why ?? '')}`.trim() }];
    const { outcome, text } = got;
    const { blocked, error, contains = [], matches = [] } = expect ?? {};
    // What a result lacks would also hold of a step that did not work.
    const saysWhatComes = blocked !== undefined || error !== undefined || contains.length + matches.length > 0;
    const unmet =
      outcome === 'absent' || (!saysWhatComes && outcome !== 'worked')
        ? [saysWhatComes ? 'to give a result' : 'to work']
        : [
            blocked !== undefined && blocked !== (outcome === 'blocked') && `${blocked ? '' : 'not '}to be blocked`,
            error !== undefined && error !== (outcome === 'failed') && `${error ? '' : 'not '}to fail`,
            ...(expect ? this.#unmet(expect, text) : []),
          ];
    return this.#failure(title, unmet, `${CAME_BACK[outcome]} ${this.#shown(text)}.`);
  }

  #sent({ seen, unseen, blocked }: TurnExpectation): Miss[] {
    const sent = this.played.sent.map(withPlainLineEnds);
    const holding = (text: string) => sent.find((each) => each.includes(withPlainLineEnds(text)));
    const { user } = this.scenario;
    const isTyped = (text: string) => user.kind === 'text' && user.text.includes(text);
    // A turn that was cut short might have sent it later.
    const isWhole = (sent.length > 0 || blocked) && this.played.steps.every(({ outcome }) => outcome !== 'unobserved');
    const unobserved = (key: string, text: string): Miss[] => [
      { result: 'untested', line: `${key}: ${this.#shown(text)} cannot be judged, since the turn did not run whole.` },
    ];
    return [
      ...seen.flatMap((text) => {
        if (holding(text) !== undefined) return [];
        return isWhole
          ? this.#failure(
              'seen',
              [`the model to get ${this.#shown(text)}`],
              `The client never sent it${isTyped(text) ? ', except as the user typed it' : ''}.`,
              '',
            )
          : unobserved('seen', text);
      }),
      ...unseen.flatMap((text) => {
        const found = holding(text);
        if (found === undefined) return isWhole ? [] : unobserved('unseen', text);
        const cameBack = `The client sent ${this.#shown(found, text)}.`;
        return this.#failure('unseen', [`the model not to get ${this.#shown(text)}`], cameBack, '');
      }),
    ];
  }

  #file(path: string, wanted: TurnExpectation['files'][string]): Miss[] {
    const [title, text] = [`File ${this.#brief(path)}`, own(this.played.files, path)];
    if (text === undefined || this.played.steps.some(({ outcome }) => outcome === 'unobserved'))
      return [{ result: 'untested', line: `${title} was not observed.` }];
    if (text === null) return this.#failure(title, [wanted !== false && 'to exist'], 'It does not.');
    // Some clients end every file that they write with a line break.
    const trimmed = (whole: string) => withPlainLineEnds(whole).replace(/\n$/, '');
    const unmet =
      typeof wanted === 'object'
        ? this.#unmet(wanted, text)
        : typeof wanted === 'string'
          ? [trimmed(wanted) !== trimmed(text) && `to hold exactly ${this.#shown(wanted)}`]
          : [!wanted && 'not to exist'];
    return this.#failure(title, unmet, `It holds ${this.#shown(text)}.`);
  }

  #unmet({ contains, lacks, matches }: TextExpectation, got: string): (string | false)[] {
    const text = withPlainLineEnds(got);
    const has = (part: string) => text.includes(withPlainLineEnds(part));
    return [
      ...contains.map((part) => !has(part) && `to contain ${this.#shown(part)}`),
      ...lacks.map((part) => has(part) && `not to contain ${this.#shown(part)}`),
      ...matches.map((pattern) => {
        const isMatch = matchesInTime(pattern, text);
        return !isMatch && `to match /${this.#brief(pattern)}/${isMatch === false ? '' : ', which ran out of time'}`;
      }),
    ];
  }

  #failure(title: string, unmet: readonly (string | false)[], cameBack: string, subject = 'it '): Miss[] {
    const wanted = unmet.filter(Boolean).join(', and ');
    return wanted ? [{ result: 'failed', line: `${title}: expected ${subject}${wanted}. ${cameBack}` }] : [];
  }

  /** In quotes on one line. Of a long text, the start and the end, or what is around `focus`. */
  #shown(whole: string, focus?: string): string {
    const text = this.redact(whole);
    if (text.trim() === '') return 'no text';
    if (text.length <= MOST_SHOWN) return JSON.stringify(text);
    const half = MOST_SHOWN / 2;
    const start = focus && Math.max(0, text.indexOf(this.redact(focus)) - half / 2);
    const kept =
      typeof start === 'number'
        ? `…${text.slice(start, start + half)}…`
        : `${text.slice(0, half)}…${text.slice(-half)}`;
    return JSON.stringify(kept.toWellFormed());
  }

  #brief(whole: string): string {
    const text = this.redact(whole)
      .trim()
      .replace(/\s*\n\s*/g, ' ');
    return text.length > 80 ? `${text.slice(0, 79).toWellFormed()}…` : text;
  }
}

const withPlainLineEnds = (text: string) => text.replaceAll('\r\n', '\n');

/** `undefined` for a pattern that would backtrack for ever. */
function matchesInTime(source: string, text: string): boolean | undefined {
  try {
    return runInNewContext('pattern.test(text)', { pattern: patternOf(source), text }, { timeout: MATCH_TIME_MS });
  } catch {
    return undefined;
  }
}
