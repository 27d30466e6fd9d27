import { IntersectionType, PickType } from '@nestjs/swagger';
import {
  DIGEST,
  Field,
  Flag,
  Integer,
  Name,
  Nested,
  OneOf,
  optional,
  PageQuery,
  ScopeQuery,
  SomeOf,
  Text,
  type Rule,
} from '#libs/infra/platform';
import { SkillPageQuery } from '#libs/library/skills';
import {
  COPY_PLACES,
  DEVICE_AGENTS,
  DEVICE_STATES,
  MAX_COPIES_PER_REPORT,
  type DeviceAgent,
  type DeviceStatus,
  type ReportedCopy,
} from '#libs/shared/contracts';
import { isObject } from '#libs/shared/kernel';

const WORD = { pattern: /^[\w.+ -]{1,64}$/, expects: '1 to 64 letters, digits, spaces and ._+-' };
const COUNT = { min: 0, max: 2 ** 31 - 1 };

const isAmong = (values: readonly unknown[], value: unknown) => values.includes(value);

const isCopy = (copy: unknown) =>
  isObject(copy) &&
  isAmong(DEVICE_AGENTS, copy.agent) &&
  isAmong(COPY_PLACES, copy.place) &&
  typeof copy.digest === 'string' &&
  DIGEST.pattern.test(copy.digest) &&
  typeof (copy.key ?? '') === 'string' &&
  typeof (copy.edited ?? false) === 'boolean';

/** One rule for the whole list: a request class for each of its thousands of items would take most of a report's time. */
const COPIES: Rule<ReportedCopy[]> = {
  test: (value): value is ReportedCopy[] =>
    Array.isArray(value) && value.length <= MAX_COPIES_PER_REPORT && value.every(isCopy),
  schema: {
    type: 'array',
    maxItems: MAX_COPIES_PER_REPORT,
    items: {
      type: 'object',
      required: ['agent', 'place', 'digest'],
      properties: {
        agent: { type: 'string', enum: DEVICE_AGENTS },
        place: { type: 'string', enum: COPY_PLACES },
        digest: { type: 'string', pattern: DIGEST.pattern.source },
        key: { type: 'string' },
        edited: { type: 'boolean' },
      },
    },
  },
  expects: `a list of at most ${MAX_COPIES_PER_REPORT} copies, each with an agent (${DEVICE_AGENTS.join(', ')}), a place (${COPY_PLACES.join(', ')}), a digest of ${DIGEST.expects}, and perhaps a key and edited (true or false)`,
};

export class ReportedClient {
  @Name("The client's version.", WORD)
  version!: string;

  @Name('The checksum of the one-file client.', DIGEST, optional)
  sha256?: string;
}

export class ReportedSpool {
  @Integer('The runs that have yet to be delivered.', COUNT)
  waiting!: number;

  @Integer('The runs that the spool had no room for.', COUNT)
  dropped!: number;
}

export class DeviceReportRequest {
  @SomeOf('The agents that are set up.', DEVICE_AGENTS)
  agents!: DeviceAgent[];

  @Name('Such as `darwin` or `linux-x64`.', WORD)
  platform!: string;

  @Nested('The program that reports.', ReportedClient)
  client!: ReportedClient;

  @Field(
    'Every copy that the device has. Digests that the library does not know are dropped. Required unless `copiesDigest` is given.',
    COPIES,
    optional,
  )
  copies?: ReportedCopy[];

  @Name(
    "The client's own hash of its copies. Without `copies`, it says that they are those last sent with this hash.",
    DIGEST,
    optional,
  )
  copiesDigest?: string;

  @Nested('The runs that wait on the device.', ReportedSpool)
  spool!: ReportedSpool;
}

export class DeviceListQuery extends PageQuery {
  @Text('Only the devices of the member or key with this id.', { max: 200, ...optional })
  person?: string;

  @Text("Only those that have this text in their name or their person's.", { max: 200, ...optional })
  search?: string;

  @OneOf('Only those in this state.', DEVICE_STATES, optional)
  state?: DeviceStatus;

  @Flag('Only those on which something is behind, or with false nothing.', optional)
  behind?: boolean;

  @Flag('Only those that a recall waits for, or with false the others.', optional)
  outstanding?: boolean;
}

export class WriteOffRequest {
  @Text('Why. It shows in the activity feed and in incident reports.', { max: 2000 })
  reason!: string;
}

export class ExposureQuery extends IntersectionType(SkillPageQuery, ScopeQuery) {
  @Integer("Only this version's bytes, under whichever key and scope they were served.", {
    min: 1,
    ...optional,
  })
  version?: number;
}

export class IncidentQuery extends IntersectionType(PickType(SkillPageQuery, ['scope']), ScopeQuery) {
  @Integer('The version, counted from 1.', { min: 1 })
  version!: number;
}
