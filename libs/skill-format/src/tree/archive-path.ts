import { escapeFault, invalidPath } from '../bundle/paths.js';

/** An entry's name as a path in the tree. A name that points outside refuses the whole archive. */
export function toTreePath(name: string): string {
  const slashed = name.replaceAll('\\', '/');
  const fault = escapeFault(slashed);
  if (fault) throw invalidPath(name, fault);
  return slashed
    .split('/')
    .filter((step) => step !== '' && step !== '.')
    .join('/');
}
