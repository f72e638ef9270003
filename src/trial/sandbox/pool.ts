export type Pool = <T>(task: () => Promise<T>) => Promise<T>;

/** Runs tasks in the order given, at most `size` at a time. */
export function pool(size: number): Pool {
  const waiting: (() => void)[] = [];
  let free = size;
  return async (task) => {
    if (free > 0) free--;
    else await new Promise<void>((proceed) => waiting.push(proceed));
    try {
      return await task();
    } finally {
      const next = waiting.shift();
      if (next) next();
      else free++;
    }
  };
}
