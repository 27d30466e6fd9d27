import { setOf } from '#libs/shared/kernel';
import type { Call, Machine } from '../model/machine.js';
import type { Value } from '../model/value.js';

/** Reports what a program does and returns what it prints. */
export type Program = (call: Call, machine: Machine) => Value;

/** Table entries for programs that behave alike. */
export function each(names: string, program: Program): [string, Program][] {
  return [...setOf(names)].map((name) => [name, program]);
}
