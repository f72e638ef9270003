// For a client whose agents only `install` can put in place.

export { filesUnder } from '../base/tree/file.js';
export { looseFolder } from '../emit/parts/loose-agents.js';
export type { Agent } from '../model/vocabulary.js';
export { parseToml } from '../read/parts/document.js';
export { mcpToolName } from '../read/parts/tools.js';
