import { Controller, Get, Res } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import type { FastifyReply } from 'fastify';
import { CLIENT_FILE, type ClientRelease } from '#libs/shared/contracts';
import { Endpoint, sendDownload } from '#libs/infra/platform';
import { CLIENT_PATH, ClientFile } from '../client-file.js';

@ApiTags('Devices')
@Controller()
export class ClientController {
  constructor(private readonly file: ClientFile) {}

  @Get('v1/client')
  @Endpoint({ name: 'clientRelease', summary: 'Describe the one-file client', needs: 'public' })
  release(): Promise<ClientRelease> {
    return this.file.release();
  }

  @Get(CLIENT_PATH)
  @Endpoint({
    name: 'downloadClient',
    summary: 'Download the one-file client',
    needs: 'public',
    produces: 'application/octet-stream',
  })
  async download(@Res() reply: FastifyReply): Promise<void> {
    await sendDownload(reply, await this.file.bytes());
  }

  @Get(`${CLIENT_PATH}.sha256`)
  @Endpoint({
    summary: "Get the client's checksum, as `shasum -c` reads it",
    needs: 'public',
    produces: 'text/plain',
  })
  async checksum(@Res() reply: FastifyReply): Promise<void> {
    await reply.type('text/plain').send(`${(await this.file.release()).sha256}  ${CLIENT_FILE}\n`);
  }
}
