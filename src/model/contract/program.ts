/** A command-line program that is published on npm, at the version that plugport is tested against. */
export interface Program {
  readonly package: string;
  readonly version: string;
  readonly command: string;
  /** The package's version for a version of the client, where the two differ. */
  packageVersion?(version: string): string;
  /** Folders in the package with dependencies of their own. Installing these takes the place of its scripts. */
  readonly innerProjects?: readonly string[];
  /** How much writable memory it reserves, if that is past the sandbox's usual limit. */
  readonly memoryGb?: number;
  /** Another program that its probe needs on `PATH`, under any of these commands. */
  readonly companion?: Companion;
}

export interface Companion {
  readonly label: string;
  readonly commands: readonly string[];
}

/** Some clients need a newer Node than plugport does, so all of them run on this one. */
export const nodeRuntime: Program = { package: 'node', version: '24.24.0', command: 'node' };
