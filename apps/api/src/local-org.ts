import type { INestApplicationContext } from '@nestjs/common';
import { readLocalCredentials, saveLocalCredentials } from '#libs/local';
import { Refusal } from '#libs/kernel';
import { Authenticator, Orgs } from '#libs/orgs';

const LOCAL_ORG = 'default';

/**
 * Makes sure that the data folder holds a working owner's key. Whoever can read that folder has the
 * operator's token too, so replacing a lost or revoked key gives away nothing.
 */
export async function prepareLocalOrg(app: INestApplicationContext, dataDir: string): Promise<string> {
  const authenticator = app.get(Authenticator);
  const { apiKey } = readLocalCredentials(dataDir);
  try {
    if (apiKey) return (await authenticator.holderOf(apiKey)).head.slug;
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
  }
  const orgs = app.get(Orgs);
  const head = await authenticator.headOf(LOCAL_ORG);
  const issued = await (head ? orgs.issueOwnerKey(head.orgId) : orgs.create(LOCAL_ORG));
  saveLocalCredentials(dataDir, { org: LOCAL_ORG, apiKey: issued.apiKey });
  return LOCAL_ORG;
}
