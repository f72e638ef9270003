import { homedir } from 'node:os';
import { posix, resolve, sep } from 'node:path';
import { unescape as unescapeUrl } from 'node:querystring';
import { fileURLToPath } from 'node:url';
import { realPathOf } from '../../emit/output/output-folder.js';
import type { SourceOrigin } from '../../source/open.js';
import { fits, literalPattern } from '../wildcards.js';
import { hostFits, isHostRule } from './hosts.js';

interface Location {
  /** Missing for a place on this machine. */
  host?: string;
  steps: string[];
}

const LOCAL = /^(?:\.{1,2}(?:[/\\]|$)|[/\\]|~(?:[/\\]|$)|[A-Za-z]:[/\\]|file:)/;

function parseLocation(text: string, base: string): Location | undefined {
  if (LOCAL.test(text)) {
    const path = text.startsWith('file:') ? fileURLToPath(text) : resolve(base, text.replace(/^~/, homedir));
    return { steps: realPathOf(path).split(sep).filter(Boolean) };
  }
  // `git@host:path` and a bare `host/path` are read as URLs.
  const url = text.includes('://') ? text : `ssh://${text.replace(/^([^/:[]+):(?!\d+(?:\/|$))/, '$1/')}`;
  const [, host, path = ''] = /^[a-z+]+:\/\/(?:[^/\\?#]*@)?([^/\\?#]+)([^?#]*)/i.exec(url) ?? [];
  if (host === undefined) return undefined;
  // Forges ignore case and a `.git` ending, and servers resolve escaped dots and slashes.
  const steps = posix
    .normalize(`/${unescapeUrl(path).replaceAll('\\', '/')}`)
    .toLowerCase()
    .split('/')
    .filter(Boolean);
  return { host, steps: steps.map((step) => step.replace(/\.git$/, '')) };
}

export function isSourceRule(rule: string): boolean {
  if (rule === '*' || LOCAL.test(rule)) return true;
  const host = parseLocation(rule, '.')?.host ?? '';
  // A bare `owner/repo` could be a folder too, and refs are not matched.
  return isHostRule(host) && /[.:]|^localhost$/.test(host) && !/[#?]/.test(rule);
}

/** A rule admits its place and all below it, over any protocol. A `*` stands for part of one step. */
export function sourceFits(rule: string, { location, subfolder = '' }: SourceOrigin, policyFolder: string): boolean {
  if (rule === '*') return true;
  const [wanted, actual] = [parseLocation(rule, policyFolder), parseLocation(location, '.')];
  if (!wanted || !actual) return false;
  const below = subfolder.split('/').filter((step) => step !== '' && step !== '.');
  const steps = [...actual.steps, ...below.map((step) => (actual.host ? step.toLowerCase() : step))];
  const isSameHost = wanted.host && actual.host ? hostFits(wanted.host, actual.host) : wanted.host === actual.host;
  return isSameHost && wanted.steps.every((step, index) => index < steps.length && fits(step, steps[index] as string));
}

/** The rule for a remote source alone. A place on this machine has none that would hold on another. */
export function sourceRule({ location }: SourceOrigin): string | undefined {
  const { host, steps = [] } = parseLocation(location, '.') ?? {};
  const rule = host && [host, ...steps.map(literalPattern)].join('/');
  return rule && isSourceRule(rule) ? rule : undefined;
}
