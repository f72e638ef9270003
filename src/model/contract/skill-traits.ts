/** How one of a client's loaders treats skills. */
export interface SkillTraits {
  /** Skips a skill whose optional fields are not the strings that the standard asks for. */
  strictFields?: boolean;
  /** Frontmatter keys that must be strings although YAML reads `[x]` as a list. */
  stringFields?: readonly string[];
  /** Reads YAML 1.1, where a bare `2026-01-05` is a date and `no` is false. */
  olderYaml?: boolean;
  asciiNames?: boolean;
  /** Also loads a `SKILL.md` found deeper: anywhere under `skills/`, or only inside a loaded skill. */
  nested?: 'anywhere' | 'inside-skills';
  /** How a skill's body names the plugin's folder, if it can. */
  root?: string;
  /** The client cuts a `SKILL.md` short past this size. */
  maxBytes?: number;
}
