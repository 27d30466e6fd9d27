// What each thread of a ThreadPool runs first.
import { noteStart, type CpuMeter } from './thread-cpu.js';

export interface ThreadTask {
  /** The URL of the module that exports the task. */
  module: string;
  name: string;
  input: unknown;
  meter: CpuMeter | undefined;
}

type Tasks = Record<string, (input: unknown) => unknown>;

const modules = new Map<string, Tasks>();

export default async function run({ module, name, input, meter }: ThreadTask): Promise<unknown> {
  const tasks = modules.get(module) ?? ((await import(module)) as Tasks);
  modules.set(module, tasks);
  if (meter) noteStart(meter);
  return tasks[name]?.(input);
}
