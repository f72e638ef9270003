import { type Report, report } from '../emit/report.js';
import type { Adapter, Layout } from '../model/contract/adapter.js';
import type { Traits } from '../model/contract/traits.js';
import type { PartKind } from '../model/plugin.js';
import type { Transport } from '../model/standard.js';

export interface TargetInfo {
  id: string;
  label: string;
  aliasOf?: string;
  /** `all` leaves it out, as it does every alias. */
  onlyWhenNamed?: boolean;
  /** The client version that the traits were measured on; `null` when they come from `basis` alone. */
  measuredOn: string | null;
  basis?: string;
  layouts: LayoutInfo[];
}

export interface LayoutInfo {
  id: string;
  portable: boolean;
  transports: Transport[];
  rootPlaceholder: string | null;
  dataFolder: boolean;
  cwd: Traits['cwd'];
  /** Leaves a server's literal text alone. */
  literalText: boolean;
  keepsSymlinks: boolean;
  inputs: Traits['inputs']['environment'] | 'asked';
  parts: readonly PartKind[];
}

export interface TargetsReport extends Report {
  targets: TargetInfo[];
}

export async function targets(adapters: readonly Adapter[]): Promise<TargetsReport> {
  const infos = adapters.map(({ id, label, aliasOf, onlyWhenNamed, evidence, layouts }) => ({
    id,
    label,
    aliasOf,
    onlyWhenNamed,
    measuredOn: 'ran' in evidence ? evidence.ran : null,
    basis: 'read' in evidence ? evidence.read : undefined,
    layouts: layouts.map(layoutInfo),
  }));
  return { ...report('targets', [], []), targets: infos };
}

function layoutInfo({ id, portable, traits }: Layout): LayoutInfo {
  const { environment, asks } = traits.inputs;
  return {
    id,
    portable,
    transports: (Object.keys(traits.transports) as Transport[]).filter((transport) => traits.transports[transport]),
    rootPlaceholder: traits.root ?? null,
    dataFolder: traits.data !== undefined,
    cwd: traits.cwd,
    literalText: traits.rewrites === undefined,
    keepsSymlinks: traits.keepsSymlinks,
    inputs: environment === 'withheld' && asks ? 'asked' : environment,
    parts: traits.parts?.kinds ?? [],
  };
}
