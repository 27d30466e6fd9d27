import { MEMORY_KINDS, type MemoryKind } from '#libs/shared/contracts';
import { AGENT_ID } from '#libs/tenancy/orgs';
import { Content, Name, Nested, OneOf, optional, PageQuery, Text } from '#libs/infra/platform';
import { FitsRun, ReportedStep } from '#libs/learning/runs';

export class MemoryQuery extends PageQuery {
  @OneOf('Only documents of this kind.', MEMORY_KINDS, optional)
  kind?: MemoryKind;

  @Name("Only this agent's.", AGENT_ID, optional)
  agentId?: string;

  @Text("Only this session's.", { max: 4096, ...optional })
  sessionKey?: string;
}

export class OwnRunQuery {
  @Text("The run's id.", { max: 200 })
  id!: string;
}

export class UnshareRunRequest extends OwnRunQuery {}

export class ShareRunRequest extends OwnRunQuery {
  @Content('The first 2,000 bytes are kept. Text that holds a secret is refused.')
  prompt!: string;

  @Content('Kept as the prompt is.', optional)
  answer?: string;

  @Nested('What it did, in order.', ReportedStep, { ...optional, list: true })
  @FitsRun()
  steps?: ReportedStep[];

  @Content('The prompt that began the task, if this run went on with it.', optional)
  task?: string;
}
