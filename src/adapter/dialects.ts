// For describing a client's own formats.

export {
  anything,
  entries,
  flag,
  listOf,
  mapOf,
  matching,
  number,
  object,
  oneOf,
  paths,
  refused,
  type Shape,
  type Shapes,
  someText,
  text,
  url,
  where,
  wholeNumber,
  words,
} from '../base/text/shape.js';
export { fitted, warnOfRefusals } from '../emit/parts/own-fields.js';
export type { Dialect, DialectShapes } from '../model/contract/dialect.js';
export type {
  AnswerShape,
  Answers,
  Fact,
  HookDocument,
  HookFormat,
  NativeEvent,
  Verb,
} from '../model/contract/hook-format.js';
export { BY_EXIT } from '../model/contract/hook-format.js';
export type { LegacyFormat } from '../model/contract/legacy-format.js';
export type { ClientNames } from '../model/contract/names.js';
export type { OwnKeys } from '../model/contract/own-keys.js';
export type {
  Inclusion,
  PartFormats,
  Positions,
  PromptSyntax,
  RuleFormat,
  Tools,
} from '../model/contract/part-formats.js';
export type { HookEvent, HookScript, NeutralPart, Tool } from '../model/vocabulary.js';
export { partsByRules } from '../read/parts/find.js';
export { VALUE } from '../read/parts/hook-faults.js';
export { positiveNumber, stringMap } from '../read/parts/read-hooks.js';
export { builtInTools } from '../read/parts/tools.js';
