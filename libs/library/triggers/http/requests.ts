import { TRIGGER_LIMITS } from '#libs/shared/contracts';
import { Content, Flag, Nested, optional, Text } from '#libs/infra/platform';

const { descriptionChars, queryChars, queries, skills } = TRIGGER_LIMITS;

export class TriggerQueryRequest {
  @Text('What a user might ask.', { max: queryChars })
  query!: string;

  @Flag('Whether the skill should load for it.')
  shouldTrigger!: boolean;
}

export class DescribedSkillRequest {
  @Text("The skill's key. The served skill under this key is the one that it would replace.", { max: 200 })
  key!: string;

  @Content('Its description.', { max: descriptionChars })
  description!: string;
}

export class TriggerEstimateRequest extends DescribedSkillRequest {
  @Content('The name in its frontmatter.', { max: 1000, ...optional })
  name?: string;

  @Content('Its `when_to_use`.', { max: descriptionChars, ...optional })
  whenToUse?: string;

  @Flag('Whether only a person can invoke it.', optional)
  disableModelInvocation?: boolean;

  @Nested(`Its own queries, at most ${queries}.`, TriggerQueryRequest, {
    list: true,
    max: queries,
    ...optional,
  })
  queries?: TriggerQueryRequest[];
}

export class NearCopyRequest {
  @Nested(`At most ${skills}.`, DescribedSkillRequest, { list: true, max: skills })
  skills!: DescribedSkillRequest[];
}
