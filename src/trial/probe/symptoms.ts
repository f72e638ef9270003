// What a program's stderr says about why it ended.

const NETWORK_FAULTS = [
  /\b(?:ENOTFOUND|EAI_AGAIN|ENETUNREACH|ENOTCACHED|ERR_PNPM_NO_OFFLINE_\w+)\b/,
  /failure in name resolution|network is unreachable|could not resolve host|dns error|no such host/i,
  /network (?:was|connectivity is) disabled|offline mode|failed to establish a new connection|docker daemon/i,
];

const CODE_FAULTS = [
  /\b(?:ERR_)?MODULE_NOT_FOUND\b|^(?:Syntax|Reference|Name|Import|ModuleNotFound|Indentation|Tab)Error\b/m,
  // Python and the shells say these with exit code 2, which for a hook also means "block".
  /: can't open file '|: No module named |^\S*sh: .*(?:syntax error|unexpected EOF|cannot open |can't open )/im,
  // A script's path may hold spaces. With CRLF line ends, `set` and `exit` are the ones to object.
  /: (?:line )?\d+: (?:syntax error|unexpected EOF|set: |exit: |\$'\\r')|^error: Failed to spawn: /im,
];

const UNCAUGHT_ERROR = /^Traceback \(most recent call last\):|^Node\.js v\d|^panic: /m;
/** As argparse and click say it, with exit code 2. */
const USAGE_ERROR = /^usage: .*\n(?:.*\n){0,20}?(?:.+: )?error: /im;

export const lacksNetwork = (stderr = '') => NETWORK_FAULTS.some((fault) => fault.test(stderr));

/** Its code is missing or does not load, which no input mends. Text that is not JSON is a fault of the data. */
export function hasBrokenCode(stderr = ''): boolean {
  const apartFromData = stderr.replace(/^SyntaxError: .*\bJSON\b.*/gm, '');
  return CODE_FAULTS.some((fault) => fault.test(apartFromData));
}

export const hasCrashed = (stderr = '') =>
  hasBrokenCode(stderr) || UNCAUGHT_ERROR.test(stderr) || USAGE_ERROR.test(stderr);

const MOST_KEPT = 4000;

/** The end of a long text, from the start of a word, so that no part of a secret escapes its redaction. */
export function lastWords(text: string): string {
  return text.length > MOST_KEPT ? text.slice(-MOST_KEPT).replace(/^\S*/, '…') : text;
}
