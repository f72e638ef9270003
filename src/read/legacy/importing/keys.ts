import { hasTokenShape, isSecretName, isStandIn, looksLikeCredential } from '../../../base/text/credentials.js';

// `check` only warns of a credential, so it lets doubtful ones pass. A conversion must write none, so it takes them.

const PASSWORD_NAME = /passw|secret|(?:^|[-_])(?:pass|pwd)$/i;
const NAMES_NO_KEY = /(?:id|sha\d*|hash|digest|commit|rev|ref|version|model|name|address)$/i;
const SWITCH = /^(?:true|false|yes|no|on|off|none|null)$/i;
const LOCATION = /^(?:https?:\/\/|\.{1,2}\/|~\/|[A-Z]:[\\/]|\/.*\.\w{1,5}$|\/(?:etc|run|var|home|Users|tmp)\/)/;
const REFERENCE = /\$\{|\$\(|^\$[A-Za-z_]\w*$/;

/** Text to replace that nothing else looks like, wherever it stands. */
export const PLACEHOLDER =
  /<[A-Za-z][\w -]{1,60}>|(?<!\$)\{\{ ?[\w.-]{1,60} ?\}\}|(?<![\w$]|\$\{)[[{]?(?:(?:insert|enter)[-_])?your[-_][\w-]{1,60}(?:(?<=[[{][\w-]+)[\]}])?/gi;

export const namesKey = (name: string) => isSecretName(name) || /(?:^|[-_])(?:pass|pwd)$/i.test(name);

/** A long run of letters and digits with no word in it. */
export function isOpaque(text: string): boolean {
  const isUuid = /^[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}$/i.test(text);
  const isRandom = (run: string) => run.length >= 20 && /\d.*\d/.test(run) && /[a-z]/i.test(run);
  return isUuid || (/^[\w+=-]+$/.test(text) && text.split(/[-_]/).some(isRandom));
}

/** Whether the whole of a value is text that the user is to replace. */
export function isPlaceholder(name: string, value: string): boolean {
  if (REFERENCE.test(value)) return false;
  if (value.match(PLACEHOLDER)?.[0] === value || /^(?:[A-Z]:)?[\w./\\~-]*\bpath[\\/]+to[\\/]/i.test(value)) return true;
  return (
    namesKey(name) &&
    !isOpaque(value.replace(/x{6,}/gi, '')) &&
    (isStandIn(value) || /^[A-Z]+(?:_[A-Z]+)+$/.test(value))
  );
}

/** Whether the whole of a value, under this name, looks like a real key. */
export function isKey(name: string, value: string): boolean {
  if (value === '' || REFERENCE.test(value) || isPlaceholder(name, value)) return false;
  if (hasTokenShape(value) || looksLikeCredential(name, value)) return true;
  if (!namesKey(name)) return isOpaque(value) && !NAMES_NO_KEY.test(name);
  return !SWITCH.test(value) && !LOCATION.test(value) && (value.length >= 8 || PASSWORD_NAME.test(name));
}

/** The words in any text that are keys by their shape alone. Examples in documentation are not. */
export function keysIn(text: string): string[] {
  if (!hasTokenShape(text)) return [];
  const isReal = (word: string) => hasTokenShape(word) && /\d/.test(word) && !isStandIn(word) && !/example/i.test(word);
  const armored = text.match(/-----BEGIN [A-Z ]*PRIVATE KEY-----[^-]{60,}-----END [A-Z ]*PRIVATE KEY-----/g) ?? [];
  return [...armored, ...(text.match(/\w[\w.-]{14,}\w/g) ?? []).filter(isReal)];
}
