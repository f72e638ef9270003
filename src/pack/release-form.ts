/** The archives in which one client takes a bundle. */
export type ReleaseForm = Record<string, never>;
