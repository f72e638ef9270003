import { assertNoEscapes } from '../../../confine/account.js';
import { explainRefusals } from '../../../confine/advice.js';
import { entryKey, grantInTest } from '../../../confine/grant.js';
import type { Engine } from '../../../model/confinement.js';
import { type Diagnostic, diagnostic } from '../../../model/diagnostics/diagnostic.js';
import { explainError } from '../../../model/diagnostics/error.js';
import type { LauncherChoice } from '../../../model/settings.js';
import type { Policy } from '../../../review/policy/model.js';
import { ConfinedTrial } from '../confined.js';
import type { Laboratory } from '../laboratory.js';
import type { Subject } from './run.js';

/** Stands for the bundle's folder until there is a sandbox. */
const SOMEWHERE = '/plugin';

/** The subject as `install` would confine it. A client in which `install` would refuse fails the run. */
export function underGrant(
  subject: Subject,
  { policy, engine }: { policy?: Policy; engine: Engine },
  lab: Laboratory,
  launcher?: LauncherChoice,
): Subject {
  const { plugin } = subject;
  const { name } = plugin.manifest;
  if (policy && !entryKey(policy, name)) {
    const message = `${policy.path} has no entry for ${name} under "confine", so it is granted only its inputs.`;
    lab.diagnostics.push(diagnostic('grant-missing', message));
  }
  const confined = new ConfinedTrial(plugin, grantInTest(policy, name), engine, lab.adapters, launcher);
  const offers = subject.offers.flatMap((offer) => {
    const bundle = confined.bundleAt(offer.adapter, { folder: SOMEWHERE }, SOMEWHERE);
    try {
      assertNoEscapes(bundle, SOMEWHERE, plugin, lab.adapters);
      return { ...offer, bundle };
    } catch (error) {
      lab.diagnostics.push({ ...explainError(error), target: offer.adapter.id });
      return [];
    }
  });
  // The untouched package has no wrapper.
  return { ...subject, offers, confined, skipsNative: true };
}

export function refusalsOf(subject: Subject | undefined): Diagnostic[] {
  if (!subject?.confined) return [];
  const { refusals, grant } = subject.confined;
  return explainRefusals(subject.plugin.manifest.name, refusals, grant);
}
