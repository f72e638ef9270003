import { unique, uniqueBy } from '../../base/lists.js';
import { shellWord } from '../../base/text/words.js';
import type { FetchedPackage, Reach } from './model.js';
import { packagesIn } from './packages.js';

const URL_IN_TEXT = /\b(?:https?|wss?):\/\/[^\s"'`<>|;,)]+/gi;

/** A URL's host and any port that is not the default. Where a placeholder could decide it, the text as written; where it is no host, that text in braces. */
function hostOf(url: string): string {
  const authority = /^(?:[a-z+]+:\/\/)?((?:\$\{[^}]*\}|\$\{(?=[^}]*$)[^/?#]*|[^/?#])*)/i.exec(url)?.[1] ?? url;
  const parsed = /[${]/.test(authority) ? null : URL.parse(url);
  if (parsed?.host && !parsed.host.includes('*')) return parsed.host.replace(/\.(?=:\d+$|$)/, '');
  return /^$|[${]/.test(authority) ? authority : `{${authority}}`;
}

/** The hosts of a URL as written, and with its placeholders at their defaults. */
export function hostsOf(url: string): string[] {
  const settled = withDefaults(url);
  return unique([replaceClosed(url, /(\$\{\w+):-[^}]*\}/g, '$1}'), settled].map(hostOf)).filter(Boolean);
}

function withDefaults(text: string): string {
  return replaceClosed(text, /\$\{\w+:-([^}]+)\}/g, '$1');
}

/** Leaves out what follows the last `}`, where each `${` would be followed to the end in vain. */
function replaceClosed(text: string, placeholder: RegExp, replacement: string): string {
  const end = text.lastIndexOf('}') + 1;
  return text.slice(0, end).replace(placeholder, replacement) + text.slice(end);
}

/** A program and its arguments as one line, quoted only where it could be misread. */
export function commandLine(words: readonly string[]): string {
  return words.map((word) => (/^[^\s'"\\;&|<>()`]+$/.test(word) ? word : shellWord(word))).join(' ');
}

/** What command lines and the values of their variables name. */
export function reachOf(commands: readonly string[], values: readonly string[] = []): Reach {
  // Quotes are passed over, so that `sh -c "npx x"` is read like `npx x`.
  const simpleCommands = commands.flatMap((line) => withDefaults(line).split(/[;&|()`\n]+/));
  const packages = unique(simpleCommands).flatMap((text) => packagesIn(text.match(/[^\s"']+/g) ?? []));
  const urls = [...commands, ...values].flatMap((text) => withDefaults(text).match(URL_IN_TEXT) ?? []);
  return { packages: uniqueBy(packages, packageName), hosts: unique(unique(urls).flatMap(hostsOf)) };
}

export function packageName({ registry, spec }: FetchedPackage): string {
  return `${registry} ${spec}`;
}
