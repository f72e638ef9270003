const GIB = 2 ** 30;

/** An archive or download past these is refused. */
export const SOURCE_LIMITS = {
  archiveEntries: 200_000,
  unpackedBytes: 2 * GIB,
  downloadBytes: GIB,
  redirects: 10,
  /** For one download, or one git command. */
  timeLimitMs: 10 * 60_000,
};
