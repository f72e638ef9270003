import { Document, visit } from 'yaml';
import { groupBy, unique } from '../../base/lists.js';
import { unlessEmpty } from '../../base/text/json.js';
import { printable } from '../../base/text/printable.js';
import { type Capability, capabilitiesOf, GRANTS } from '../capabilities.js';
import type { CapabilityPlan } from '../plan/model.js';
import { literalPattern } from '../wildcards.js';
import type { PolicyDocument } from './model.js';
import { sourceRule } from './sources.js';

/** The narrowest rule that grants the capability. */
export function leastRule({ kind, value }: Capability): string {
  // A host is matched as one, and a `*` in a tool is a wildcard to its client too.
  return kind === 'hosts' || kind === 'tools' ? value : literalPattern(value);
}

/** The text of the policy that grants these plugins what they need, and nothing else. */
export function leastPolicy(plans: readonly CapabilityPlan[]): string {
  const byKind = groupBy(plans.flatMap(capabilitiesOf), ({ kind }) => kind);
  const allow = Object.fromEntries(
    GRANTS.map((kind) => [kind, unique((byKind.get(kind) ?? []).map(leastRule)).sort()]),
  );
  const sources = unique(plans.flatMap(({ source }) => (source && sourceRule(source)) ?? []));
  const policy: PolicyDocument = { formatVersion: 1, sources: unlessEmpty(sources), allow };
  const approvals = plans.map(({ name, digest }) => ({ plugin: name, digest, reviewer: 'YOUR NAME' }));
  return [
    '# The least that this content needs. Whatever is not granted is denied.',
    yamlLines(policy),
    '# To pin the content as well:',
    yamlLines({ approvals }).replace(/^/gm, '# '),
    '',
  ].join('\n');
}

/** One line for each rule, with whatever a terminal would act on escaped inside double quotes. */
function yamlLines(value: unknown): string {
  const document = new Document(value);
  visit(document, {
    Scalar(_key, node) {
      if (typeof node.value === 'string' && printable(node.value) !== node.value) node.type = 'QUOTE_DOUBLE';
    },
  });
  const text = document.toString({ lineWidth: 0, doubleQuotedAsJSON: true });
  return text.trimEnd().split('\n').map(printable).join('\n');
}
