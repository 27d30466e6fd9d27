import { Controller, Get, Param, Post, Query } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import { MAX_ACTOR_IDS, type ActorNames, type Member, type MemberPage, type Receipt } from '#libs/contracts';
import { compareText, Refusal } from '#libs/kernel';
import { Acting, Keys, Members, type Caller } from '#libs/orgs';
import { CommaList, Endpoint, pageOf, PageParams } from '#libs/platform';
import { MemberCommands } from './member-commands.js';

class ActorParams {
  @CommaList(`At most ${MAX_ACTOR_IDS} ids of keys and members.`)
  ids?: string[];
}

const order = ({ joinedAt, id }: Member) => `${joinedAt} ${id}`;

@ApiTags('Members')
@Controller('v1/orgs/:org')
export class MembersController {
  constructor(
    private readonly members: Members,
    private readonly commands: MemberCommands,
    private readonly keys: Keys,
  ) {}

  @Get('members')
  @Endpoint({
    summary: 'List the people who have signed in',
    needs: 'org.admin',
    answers: { 200: 'MemberPage' },
  })
  async list(@Acting() { head }: Caller, @Query() page: PageParams): Promise<MemberPage> {
    const members = (await this.members.at(head)).all();
    return pageOf(
      members.sort((left, right) => compareText(order(left), order(right))),
      page,
      order,
    );
  }

  @Post('members/:id/suspend')
  @Endpoint({
    summary: 'Keep a member out, and end their sessions',
    lane: 'safety',
    needs: 'org.admin',
    answers: { 200: 'Receipt' },
    refuses: ['conflict'],
  })
  suspend(@Acting() caller: Caller, @Param('id') id: string): Promise<Receipt> {
    return this.commands.change(caller, id, 'suspend');
  }

  @Post('members/:id/restore')
  @Endpoint({
    summary: 'Let a suspended member sign in again',
    needs: 'org.admin',
    answers: { 200: 'Receipt' },
  })
  restore(@Acting() caller: Caller, @Param('id') id: string): Promise<Receipt> {
    return this.commands.change(caller, id, 'restore');
  }

  @Get('actors')
  @Endpoint({
    summary: "Give the names for events' actors",
    needs: 'history.read',
    scoped: true,
    answers: { 200: 'ActorNames' },
  })
  async names(@Acting() { head }: Caller, @Query() { ids = [] }: ActorParams): Promise<ActorNames> {
    if (ids.length > MAX_ACTOR_IDS)
      throw new Refusal('invalid_request', `ids must name at most ${MAX_ACTOR_IDS} actors.`);
    const actorOf = await this.keys.actorsAt(head);
    return { items: ids.flatMap((id) => actorOf(id) ?? []).map(({ id, name }) => ({ id, name })) };
  }
}
