const MIB = 1024 * 1024;

/** Input past these is refused. The largest real plugin known has 1,919 files and 22 MB. */
export const LIMITS = {
  filesPerPlugin: 100_000,
  folderDepth: 64,
  /** For a file that is parsed, such as a manifest or a skill. Other files are only copied. */
  parsedFileBytes: 16 * MIB,
  jsonDepth: 100,
  yamlAliases: 100,
} as const;
