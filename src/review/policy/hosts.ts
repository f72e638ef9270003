interface Host {
  name: string;
  port?: string;
}

/** Lowercase, in punycode, and with an IP address in its one spelling, as a URL's host is. */
function parseHost(text: string): Host | undefined {
  if (/[\s/\\?#@*${}]/.test(text)) return undefined;
  const url = URL.parse(`http://${text}`);
  return url ? { name: url.hostname.replace(/\.$/, ''), port: /:0*(\d+)$/.exec(text)?.[1] } : undefined;
}

/** A host that a placeholder decides is known only by its text. */
function isUnresolved(text: string): boolean {
  return /[${]/.test(text);
}

/** A host and port, unless it is a later step of a path. */
const HOST_WORD = /(?<![\p{L}\d_.-]|(?<!\/)\/)(?:[\p{L}\d_.-]+|\[[\da-f:.]+\])(?::\d+)?/giu;

/** The word of a command line or value that a denial hits. Programs take hosts without a scheme, so any word may be one. */
export function deniedWord(rule: string, line: string): string | undefined {
  const text = line.replace(/["']/g, '').replaceAll(':-', ' ');
  const isAddress = ({ index }: RegExpExecArray) =>
    text.endsWith('://', index) || (text[index - 1] === '@' && /^[\w-]+\.[\w.-]+:/.test(text.slice(index)));
  // `*` would hit every word, and a URL takes a small number for an IP address.
  const couldBeHost = (word: RegExpExecArray) => (rule === '*' ? isAddress(word) : !/^\d{1,5}$/.test(word[0]));
  return [...text.matchAll(HOST_WORD)].find((word) => couldBeHost(word) && hostFits(rule, word[0]))?.[0];
}

export function isHostRule(rule: string): boolean {
  return rule === '*' || isUnresolved(rule) || parseHost(rule.replace(/^\*\./, '')) !== undefined;
}

/** `example.com` is that host on any port, and `*.example.com` is every host below it. */
export function hostFits(rule: string, host: string): boolean {
  if (rule === '*') return true;
  if (isUnresolved(rule)) return rule === host;
  const isParent = rule.startsWith('*.');
  const [wanted, actual] = [parseHost(isParent ? rule.slice(2) : rule), parseHost(host)];
  if (!wanted || !actual) return false;
  // A URL's host leaves out the default port of its scheme.
  const hasPort =
    wanted.port === undefined || (actual.port ? wanted.port === actual.port : /^(?:80|443)$/.test(wanted.port));
  return hasPort && (isParent ? actual.name.endsWith(`.${wanted.name}`) : actual.name === wanted.name);
}
