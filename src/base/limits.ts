const MIB = 2 ** 20;
const GIB = 2 ** 30;

/** Input past these is refused. The largest real plugin known has 1,919 files and 22 MB. */
export const LIMITS = {
  filesPerPlugin: 100_000,
  /** Of the files that ship. A file counts once for each link that leads to it. */
  bytesPerPlugin: 2 * GIB,
  folderDepth: 64,
  /** For a file that is parsed, such as a manifest or a skill. Other files are only copied. */
  parsedFileBytes: 16 * MIB,
  /** YAML takes far longer to parse than JSON does. The longest real frontmatter known has 15,701. */
  frontmatterCharacters: 100_000,
  /** Of lists and maps in JSON, YAML and TOML. */
  nesting: 100,
  yamlAliases: 100,
} as const;

/** An archive or download past these is refused. */
export const SOURCE_LIMITS = {
  archiveEntries: 200_000,
  unpackedBytes: 2 * GIB,
  downloadBytes: GIB,
  redirects: 10,
  /** For one download, or one git command. */
  timeLimitMs: 10 * 60_000,
};
