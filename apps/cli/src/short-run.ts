import { setFlagsFromString } from 'node:v8';

/**
 * V8 spends more on optimising an audit's code than a command lives to gain from it: half a second for the scripts'
 * grammars alone. With these settings it optimises a grammar only after much use, and each function by itself.
 * They hold for the whole process, so a server must not use them.
 */
export function compileForShortRun(): void {
  setFlagsFromString('--wasm-tiering-budget=2000000000');
  setFlagsFromString('--no-turbo-inlining');
}
