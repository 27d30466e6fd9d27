import { IN_TRIAL } from '../../host.js';
import { inheritedFrom } from '../../runner/environment.js';

/** These lead to the folder that holds the suite, or would make git work in the user's repository. */
const LEADS_BACK =
  /^(_|OLDPWD|INIT_CWD|npm_(lifecycle|package)_\w+|npm_config_local_prefix|GITHUB_WORKSPACE|CI_PROJECT_DIR|CLAUDE_PROJECT_DIR|GIT_(DIR|WORK_TREE|INDEX_FILE|PREFIX))$/;
const MIN_KEY_CHARACTERS = 16;

/** What the runner passes on, less any copy of a Skillhive key under another name. */
export function trialEnvironment(own: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
  const keys = Object.entries(own).flatMap(([name, value = '']) =>
    /^SKILLHIVE_\w*TOKEN$/.test(name) && value.trim().length >= MIN_KEY_CHARACTERS ? value.trim() : [],
  );
  const kept = Object.entries(inheritedFrom(own)).filter(
    ([name, value]) => !LEADS_BACK.test(name) && !keys.some((key) => value?.includes(key)),
  );
  return { ...Object.fromEntries(kept), [IN_TRIAL]: '1' };
}
