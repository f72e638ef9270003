// A namespace does not hide the kernel's keyring, so a filter refuses its three system calls.

/** The kernel's number for each processor, and those of `add_key`, `request_key` and `keyctl` on it. */
export const PROCESSORS: Partial<Record<NodeJS.Architecture, { id: number; calls: number[] }>> = {
  x64: { id: 0xc000003e, calls: [248, 249, 250] },
  arm64: { id: 0xc00000b7, calls: [217, 218, 219] },
};

const [LOAD, IF_EQUAL, IF_AT_LEAST, RETURN] = [0x20, 0x15, 0x35, 0x06];
const [CALL_OFFSET, PROCESSOR_OFFSET] = [0, 4];
const [ALLOW, NOT_PERMITTED] = [0x7fff0000, 0x00050001];
/** From here on, the same calls have other numbers. */
const X32_CALLS = 0x40000000;

/** The filter, in classic BPF. Each instruction is a code, the steps to skip if true and if false, and a value. */
export function keyringFilter(): Buffer {
  const { id, calls } = PROCESSORS[process.arch] as { id: number; calls: number[] };
  const instructions = [
    [LOAD, 0, 0, PROCESSOR_OFFSET],
    [IF_EQUAL, 0, calls.length + 3, id],
    [LOAD, 0, 0, CALL_OFFSET],
    [IF_AT_LEAST, calls.length + 1, 0, X32_CALLS],
    ...calls.map((call, index) => [IF_EQUAL, calls.length - index, 0, call]),
    [RETURN, 0, 0, ALLOW],
    [RETURN, 0, 0, NOT_PERMITTED],
  ] as [number, number, number, number][];
  const words = instructions.flatMap(([code, ifTrue, ifFalse, value]) => [
    code | (ifTrue << 16) | (ifFalse << 24),
    value,
  ]);
  return Buffer.from(Uint32Array.from(words).buffer);
}
