import { holdsSecret, labelOf } from '#libs/formats/audit';
import type { Family, Provenance, Run, TokenUsage, VersionAddress } from '#libs/shared/contracts';
import { familyOf, personOfOwner, sha256, storable } from '#libs/shared/kernel';
import { summaryOf } from './document.js';
import { outcomeOf, ratingOf, type Rating } from './outcome.js';
import { sharedColumnsOf } from './steps.js';

/** Whose a run is, whether or not its text is kept. */
interface Parties {
  /** Who may read its private text, and revise its outcome. */
  owner: string;
  /** Who counts as one, by the run's own labels and by its request alone. */
  subject: string;
  callerSubject: string;
  teams: readonly string[];
}

/** A run as it is stored. */
export interface RunRecord extends Rating, Parties {
  id: string;
  /** Epoch milliseconds. */
  finishedAt: number;
  durationMs: number | null;
  /** JSON. */
  tokens: string | null;
  totalTokens: number | null;
  /** It names its basis, and so may revise a run with its id. */
  mayRevise: boolean;
  routed: boolean;
  heldSecret: boolean;
  family: Family;
  workspace: string;
  provider: string;
  model: string;
  agentId: string;
  person: string | null;
  versions: VersionAddress[];
  document: ReturnType<typeof documentOf> | undefined;
}

/** What the server knows of a run, beside what it was told. */
export interface RunContext extends Parties {
  id: string;
  now: number;
  /** Set if the reporter's identity names its agent, whatever the run claims. */
  provenAgentId: string | undefined;
  defaultAgentId: string;
  project: string | null;
  profile: string | null;
  versions: VersionAddress[];
  keepsText: boolean;
  /** The prompt or the answer held one, and so no text is kept. */
  heldSecret: boolean;
  routes: boolean;
}

function metaOf({ meta }: Run): string | null {
  const text =
    meta &&
    JSON.stringify(meta, (_name, value: unknown) => (typeof value === 'string' ? storable(value) : value));
  // Escapes can hide a secret from the redactor, as `\n` does before a key.
  return text && !holdsSecret(`${text}\n${text.replace(/\\[nrt]/g, ' ')}`) ? text : null;
}

function provenanceOf(run: Run, { provenAgentId }: RunContext): Provenance {
  if (run.visibility === 'shared') return 'shared';
  return !provenAgentId && run.agentId ? 'unproven' : 'private';
}

/** The columns that are erased when the text goes. `tools` and `meta` are JSON. */
function documentOf(run: Run, known: RunContext) {
  const { heldSecret } = known;
  const tools = [...new Set(run.tools)].map((tool) => labelOf(tool)).filter(Boolean);
  return {
    provenance: provenanceOf(run, known),
    owner: known.owner,
    sessionKey: labelOf(run.sessionKey) || null,
    project: known.project,
    profile: known.profile,
    prompt: heldSecret ? null : storable(summaryOf(run.prompt ?? '')),
    answer: heldSecret ? null : storable(summaryOf(run.answer ?? '')),
    tools: tools.length > 0 ? JSON.stringify(tools) : null,
    meta: heldSecret ? null : metaOf(run),
    shared: run.visibility === 'shared' && !heldSecret ? sharedColumnsOf(run) : undefined,
  };
}

export const storedIdOf = (id: string): string => (holdsSecret(id) ? sha256(id) : storable(id));

const totalOf = ({ input, output, cacheRead, cacheWrite }: TokenUsage) =>
  input + output + (cacheRead ?? 0) + (cacheWrite ?? 0);

export function recordOf(run: Run, known: RunContext): RunRecord {
  // A reporter's clock may run ahead, and would keep the run in the window for longer.
  const finishedAt = run.finishedAt ? Math.min(Date.parse(run.finishedAt), known.now) : known.now;
  const at = run.ratedAt ? Math.min(Date.parse(run.ratedAt), known.now) : finishedAt;
  const { outcome, basis, ratedAt } = ratingOf(outcomeOf(run), run.basis, at);
  return {
    id: storedIdOf(known.id),
    finishedAt,
    owner: known.owner,
    subject: known.subject,
    callerSubject: known.callerSubject,
    teams: known.teams,
    durationMs: run.durationMs === undefined ? null : Math.round(run.durationMs),
    tokens: run.tokens ? JSON.stringify(run.tokens) : null,
    totalTokens: run.tokens ? totalOf(run.tokens) : null,
    routed: known.routes,
    heldSecret: known.heldSecret,
    outcome,
    basis,
    ratedAt,
    mayRevise: !!run.basis && !!basis,
    family: run.family ?? familyOf(run.prompt ?? ''),
    workspace: labelOf(run.workspace, 'workspace'),
    provider: labelOf(run.provider, 'provider'),
    model: labelOf(run.model, 'model'),
    agentId: known.provenAgentId ?? (labelOf(run.agentId) || known.defaultAgentId),
    person: labelOf(run.person) || personOfOwner(known.owner),
    versions: known.versions,
    document: known.keepsText ? documentOf(run, known) : undefined,
  };
}
