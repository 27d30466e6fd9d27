import { PickType } from '@nestjs/swagger';
import { SkillPageQuery } from '#libs/library/skills';

export class RolloutReportQuery extends PickType(SkillPageQuery, ['scope']) {}
