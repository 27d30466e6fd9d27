import { MAX_BATCH_ITEMS, PLATFORMS, type Platform } from '#libs/shared/contracts';
import { Field, Integer, listOf, Nested, OneOf, optional, stringOf, Text } from '#libs/infra/platform';
import { Approval, Decision, SkillUpload } from './requests.js';

const Key = () => Text("The skill's key, or a plugin's.", { max: 200 });
const Has = (what: string) => Field(`${what} that the caller has.`, listOf(stringOf()), optional);
const ITEMS = { list: true, max: MAX_BATCH_ITEMS } as const;

export class KeyedUpload extends SkillUpload {
  @Key()
  key!: string;
}

export class UploadsRequest {
  @Nested('The skills and plugins, each as it would be uploaded alone.', KeyedUpload, ITEMS)
  items!: KeyedUpload[];
}

export class KeyedApproval extends Approval {
  @Key()
  key!: string;
}

export class ApprovalsRequest {
  @Nested('The held versions.', KeyedApproval, ITEMS)
  items!: KeyedApproval[];
}

export class KeyedDecision extends Decision {
  @Key()
  key!: string;
}

export class RejectionsRequest {
  @Nested('The held versions.', KeyedDecision, ITEMS)
  items!: KeyedDecision[];
}

export class KeyedVersion {
  @Key()
  key!: string;

  @Integer('Default: the one that waits.', { min: 1, ...optional })
  version?: number;
}

export class ReviewsRequest {
  @Nested('The versions that wait.', KeyedVersion, ITEMS)
  items!: KeyedVersion[];

  @Text('One scope of the view alone, such as `global` or `project:web`.', { max: 80, ...optional })
  scope?: string;
}

export class KeyedAbilities {
  @Key()
  key!: string;

  @OneOf("The caller's platform.", PLATFORMS, optional)
  platform?: Platform;

  @Has('The tools')
  tools?: string[];

  @Has('The programs')
  bins?: string[];

  @Has('The names of the environment variables')
  env?: string[];
}

export class SummariesRequest {
  @Nested('The skills. What an item leaves unsaid of the caller counts as met.', KeyedAbilities, ITEMS)
  items!: KeyedAbilities[];
}
