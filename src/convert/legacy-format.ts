/** How to read one client's own plugin format. */
export type LegacyFormat = Record<string, never>;
