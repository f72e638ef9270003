const MIB = 2 ** 20;
const GIB = 2 ** 30;

/** Input past these is refused. The largest real plugin known has 1,919 files and 22 MB. */
export const LIMITS = {
  filesPerPlugin: 100_000,
  /** Of the files that ship. A file counts once for each link that leads to it. */
  bytesPerPlugin: 2 * GIB,
  folderDepth: 64,
  /** For a file that is parsed, such as a catalog or a lock file. Other files are only copied. */
  parsedFileBytes: 16 * MIB,
  /** Of a file that is searched for findings, or of a script whose imports are followed. */
  searchedBytes: 4 * MIB,
  /** For a manifest, a list of servers or hooks, a skill, command, agent or rule. The largest real one known has 63 KB. */
  definitionBytes: MIB,
  /** Of a key or value in their JSON, such as a command line or URL. Prose is exempt. Real ones are under 2,100. */
  valueCharacters: 10_000,
  /** Of the characters that can start a placeholder or an inclusion. */
  marksPerPrompt: 10_000,
  /** Of imports, of broken links, or of what looks like one kind of name, such as a tool's. The search for that kind ends there. */
  namesPerText: 5_000,
  /** YAML takes far longer to parse than JSON does. The longest real frontmatter known has 15,701. */
  frontmatterCharacters: 100_000,
  /** Where frontmatter is mended, each field is parsed by itself. */
  frontmatterLines: 5_000,
  /** Of lists and maps in JSON, YAML and TOML. */
  nesting: 100,
  yamlAliases: 100,
} as const;

/** A longer word in a text is no path: macOS opens none that is. */
export const LONGEST_PATH = 1024;

/** An archive or download past these is refused. */
export const SOURCE_LIMITS = {
  archiveEntries: 200_000,
  unpackedBytes: 2 * GIB,
  downloadBytes: GIB,
  redirects: 10,
  /** For one download, or one git command. */
  timeLimitMs: 10 * 60_000,
};
