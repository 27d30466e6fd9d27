import { GRADING_LIMITS } from '#libs/shared/contracts';
import { Content, Field, listOf, Nested, optional, stringOf, Text } from '#libs/infra/platform';

const { assertions, assertionChars, files } = GRADING_LIMITS;

export class GradedFileRequest {
  @Text("Its path in the agent's folder.", { max: 1000 })
  path!: string;

  @Content('Its text. Leave it out for a file that is binary or large.', optional)
  content?: string;
}

export class GradingRequest {
  @Content('What the agent was asked.')
  prompt!: string;

  @Content("The agent's answer.")
  output!: string;

  @Nested(`The files that it made or changed, at most ${files}.`, GradedFileRequest, {
    list: true,
    max: files,
    ...optional,
  })
  files?: GradedFileRequest[];

  @Field(
    'What should be true of them, in words.',
    listOf(stringOf({ min: 1, max: assertionChars }), { min: 1, max: assertions }),
  )
  assertions!: string[];
}
