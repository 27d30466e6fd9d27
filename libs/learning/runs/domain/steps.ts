import { redact } from '#libs/formats/audit';
import { textOfStep, type ReportedStep, type Run, type RunStep } from '#libs/shared/contracts';
import { storable } from '#libs/shared/kernel';
import { summaryOf } from './document.js';

function keptStep(step: ReportedStep): RunStep {
  const { text } = redact(storable(textOfStep(step)));
  if (step.kind === 'edit') return { kind: 'edit', path: text };
  if (step.kind === 'load') return { kind: 'load', key: text };
  const title = step.title && redact(storable(step.title)).text;
  return { kind: 'command', command: text, ...(step.check && { check: true }), ...(title && { title }) };
}

/** The columns that only a shared run has. `steps` is JSON. Any program may report, so they are redacted here too. */
export function sharedColumnsOf({ steps, task }: Pick<Run, 'steps' | 'task'>) {
  return {
    steps: steps?.length ? JSON.stringify(steps.map(keptStep)) : null,
    task: task ? storable(summaryOf(task)) : null,
  };
}
