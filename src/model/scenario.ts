import type { ScriptStep, UserMessage } from './contract/turn.js';
import { NAMESPACE } from './settings.js';

export const SCENARIO_FOLDER = `${NAMESPACE}/scenarios`;

/** One conversation, and what has to come of it. It names parts as the plugin does. */
export interface Scenario {
  name: string;
  /** Its path in the plugin. */
  file: string;
  /** The parts that it relies on and does not name. Without `name`, all of that kind. */
  needs: { kind: string; name?: string }[];
  /** The workspace at the start. */
  files: Record<string, string>;
  user: UserMessage;
  steps: { action: ScriptStep; expect?: StepExpectation }[];
  expect: TurnExpectation;
}

export interface TextExpectation {
  contains: string[];
  lacks: string[];
  /** Regular expressions, for `patternOf`. */
  matches: string[];
}

export interface StepExpectation extends TextExpectation {
  blocked?: boolean;
  error?: boolean;
}

export interface TurnExpectation {
  seen: string[];
  unseen: string[];
  /** Whether a hook refuses what the user typed. */
  blocked?: boolean;
  /** Whether each file exists afterwards, its whole text, or what holds of its text. */
  files: Record<string, boolean | string | TextExpectation>;
}

/** `^` and `$` stand for the ends of a line, since clients put lines of their own around a result. */
export const patternOf = (source: string) => new RegExp(source, 'm');
