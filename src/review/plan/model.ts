import type { JsonPath } from '../../base/text/json.js';
import type { Diagnostic } from '../../model/diagnostics/diagnostic.js';
import type { RuleScope } from '../../model/vocabulary.js';
import type { SourceOrigin } from '../../source/open.js';

/** What a plugin can do, read without running anything. It covers every target at once. */
export interface CapabilityPlan {
  name: string;
  version?: string;
  license?: string;
  digest: string;
  source?: SourceOrigin;
  skills: PlannedSkill[];
  servers: PlannedServer[];
  inputs: PlannedInput[];
  commands: PlannedPrompt[];
  agents: PlannedAgent[];
  hooks: PlannedHook[];
  rules: PlannedRule[];
  /** Code, and other files that decide what code does. */
  executables: PlannedExecutable[];
  /** The extension namespaces of its manifest and folders. */
  namespaces: string[];
  /** What only one client understands. It could mean anything, so it counts as a capability. */
  extensions: PlannedExtension[];
  /** Lines worth a reviewer's look. They are hints, not a verdict. */
  findings: Diagnostic[];
}

export interface Planned {
  name: string;
  /** Where it is written. */
  file: string;
  at?: JsonPath;
  /** The target or namespace that it is written for, unless it is portable. */
  target?: string;
}

/** What the text of a command line or a URL reaches out to. */
export interface Reach {
  packages: FetchedPackage[];
  hosts: string[];
}

export interface FetchedPackage {
  registry: 'npm' | 'pypi' | 'container' | 'go' | 'nuget' | 'jsr';
  /** As written, with its version. */
  spec: string;
  /** It names one version, commit or image digest. Its own dependencies may still move. */
  pinned: boolean;
}

/** A skill or a command. */
export interface PlannedPrompt extends Planned, Reach {
  /** The tools that it may use without asking. */
  allowedTools: string[];
  /** The shell commands that a client runs on loading it. */
  shellCommands: string[];
  /** Only the user can invoke it. */
  userOnly: boolean;
}

export interface PlannedSkill extends PlannedPrompt {
  scripts: string[];
}

export interface PlannedServer extends Planned, Reach {
  /** `stdio`, `streamable-http`, `sse`, `lsp`, or a client's own word. */
  transport: string;
  command?: string;
  args: string[];
  cwd?: string;
  env: Record<string, string>;
  url?: string;
  headers: Record<string, string>;
  disabled: boolean;
  /** The targets in which it starts in the user's project rather than in the plugin's folder. */
  startsInProject?: string[];
  /** With a matrix: the tools that it listed. */
  tools?: string[];
}

export interface PlannedInput extends Planned {
  /** `false` for a variable that a server's text or a client's own setting names, and that some clients fill from the user's environment. */
  declared: boolean;
  secret: boolean;
  required: boolean;
  default?: string;
  sentTo: Destination[];
}

export interface Destination {
  server: string;
  /** Such as `header Authorization`, `variable TOKEN` or `arguments`. */
  as: string;
  /** The host that gets it, for a remote server. */
  host?: string;
}

export interface PlannedAgent extends Planned {
  /** Missing when it may use every tool of the session. */
  tools?: string[];
  deniedTools: string[];
  readOnly: boolean;
}

/** Its name is its event and matcher, such as `PreToolUse(Bash)`. */
export interface PlannedHook extends Planned, Reach {
  event: string;
  /** `command`, or another type of handler. */
  type: string;
  /** Its command line, and the one for Windows where that differs. */
  commands: string[];
  /** What a handler of another type calls or asks. */
  calls?: string;
  cwd?: string;
  env: Record<string, string>;
  canBlock: boolean;
}

export interface PlannedRule extends Planned {
  scope: RuleScope;
}

export interface PlannedExecutable {
  path: string;
  /** A SHA-256 of what in it can change behaviour. */
  fingerprint: string;
}

export interface PlannedExtension extends Planned, Reach {
  target: string;
  /** Its JSON without descriptions, or a digest of that or of its file. */
  value: string;
  /** The command lines that stand in it. */
  commands: string[];
}
