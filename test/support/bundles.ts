import { skillText } from './skills.js';

export interface BundleOptions {
  /** Each skill's body, by key. */
  skills?: Record<string, string>;
  /** Fields that replace those of bundle.json, and of its automation. */
  manifest?: object;
  automation?: object;
  /** More files, or other content, by path. */
  files?: Record<string, string>;
}

/** A blueprint's files by path. Without options it is valid, and its one skill has the bundle's id as key. */
export function bundleFiles(id: string, options: BundleOptions = {}): Record<string, string> {
  const skills = Object.entries(options.skills ?? { [id]: 'Sort by date.' });
  const automation = {
    id: 'job',
    kind: 'cron',
    name: 'Job',
    schedule: '0 0 1 1 *',
    prompt: 'Sort the logs.',
  };
  const manifest = {
    format: 'lemon-skill-automation-bundle',
    version: 1,
    id,
    skills: skills.map(([key]) => ({ key, path: `skills/${key}` })),
    automations: [{ ...automation, ...options.automation }],
    ...options.manifest,
  };
  return {
    'bundle.json': JSON.stringify(manifest, null, 2),
    ...Object.fromEntries(skills.map(([key, body]) => [`skills/${key}/SKILL.md`, skillText(body)])),
    ...options.files,
  };
}

/** The body of `PUT /blueprints/:id`. */
export const bundle = (id: string, options?: BundleOptions) => ({
  files: Object.entries(bundleFiles(id, options)).map(([path, content]) => ({ path, content })),
});
