import { Module } from '@nestjs/common';
import { OrgsModule } from '#libs/orgs';
import { OutboundModule } from '#libs/outbound';
import { Repositories } from './repositories.js';
import { SourceAccess } from './source-http.js';
import { Unpacker } from './unpacker.js';

@Module({
  imports: [OrgsModule, OutboundModule],
  providers: [Repositories, SourceAccess, Unpacker],
  exports: [Repositories],
})
export class SourcesModule {}
