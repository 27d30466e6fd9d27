import { addAutomations } from './automations.js';
import { addBlueprints } from './blueprints.js';
import { searchInVain } from './demand.js';
import { setUpDevices, syncDevices } from './devices.js';
import { evaluateSkills } from './evals.js';
import { authorAsAgent, curate, draftFromRuns, learnFromRunbook } from './learning.js';
import { holdForReview, installSkills, publishUpdates, refuseSome, retireSome } from './library.js';
import { hirePeople } from './people.js';
import { rollOutABetterVersion, rollOutAWorseVersion } from './rollouts.js';
import type { Stage } from './stage.js';
import { formTeams, handOutSkills, proposeChange } from './teams.js';
import { loadSkills, reportRuns } from './traffic.js';

/** In order: each builds on what the earlier ones made. */
export const STEPS: ((stage: Stage) => Promise<void>)[] = [
  installSkills,
  authorAsAgent,
  loadSkills,
  publishUpdates,
  loadSkills,
  formTeams,
  hirePeople,
  reportRuns,
  searchInVain,
  rollOutAWorseVersion,
  addBlueprints,
  addAutomations,
  draftFromRuns,
  learnFromRunbook,
  curate,
  refuseSome,
  setUpDevices,
  retireSome,
  holdForReview,
  evaluateSkills,
  handOutSkills,
  proposeChange,
  rollOutABetterVersion,
  syncDevices,
];
