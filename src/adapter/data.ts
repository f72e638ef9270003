// JSON, text and files.

export { hasTokenShape, isSecretName } from '../base/text/credentials.js';
export {
  asObject,
  asString,
  asStrings,
  asText,
  filterEntries,
  formatJson,
  hasOnlyKeys,
  isObject,
  isSameJson,
  type Json,
  type JsonObject,
  mapValues,
  own,
  unlessEmpty,
} from '../base/text/json.js';
export { eventsIn, findEvent, parseObject, trailingDocument } from '../base/text/json-output.js';
export { isLoopback } from '../base/text/links.js';
export { parseJson } from '../base/text/parse-json.js';
export { printable } from '../base/text/printable.js';
export { escapeRegExp, quote, sentenceList, shellWord, slug, unusedName } from '../base/text/words.js';
export { pathWithin } from '../base/tree/disk.js';
export { jsonFile, textOf } from '../base/tree/file.js';
export { memoryTree } from '../base/tree/tree.js';
export { peekJson } from '../read/formats.js';
