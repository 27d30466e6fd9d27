import { Feature } from '#libs/infra/platform';
import { ClientFile } from './client-file.js';
import { ClientController } from './http/client.controller.js';

@Feature({ controllers: [ClientController], providers: [ClientFile] })
export class ClientReleaseModule {}
