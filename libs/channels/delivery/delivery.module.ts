import { Aggregates } from '#libs/infra/event-store';
import { extend, Feature } from '#libs/infra/platform';
import { dependant, ProfileDependants, TeamDependants } from '#libs/tenancy/orgs';
import { linkAggregate, publicationAggregate } from './aggregates.js';
import { Archives } from './archives.js';
import { atEveryBase } from './bases.js';
import { CopyStatuses } from './folders/copy-statuses.js';
import { FolderArchives } from './folders/folder-archives.js';
import { Folders } from './folders/folders.js';
import { CommitStore } from './git/commit-store.js';
import { FetchesUnderWay } from './git/fetches-under-way.js';
import { FolderTrees } from './git/folder-trees.js';
import { Marketplace } from './git/marketplace.js';
import { Packs } from './git/packs.js';
import { ServedCommits } from './git/served-commits.js';
import { SlowPacks } from './git/slow-packs.js';
import { UploadPack } from './git/upload-pack.js';
import { FoldersController } from './http/folders.controller.js';
import { gitControllerAt } from './http/git.controller.js';
import { LinksController } from './http/links.controller.js';
import { PublicationsController } from './http/publications.controller.js';
import { RegistryController } from './http/registry.controller.js';
import { wellKnownControllerAt } from './http/well-known.controller.js';
import { CommitExpiry } from './jobs/commit-expiry.js';
import { LinkGuard } from './links/link-guard.js';
import { Links } from './links/links.js';
import { Publications } from './registry/publications.js';
import { Registry } from './registry/registry.js';
import { Discovery } from './well-known/discovery.js';

@Feature({
  controllers: [
    LinksController,
    PublicationsController,
    RegistryController,
    ...atEveryBase(gitControllerAt),
    ...atEveryBase(wellKnownControllerAt),
    FoldersController,
  ],
  providers: [
    Archives,
    CommitExpiry,
    CommitStore,
    CopyStatuses,
    Discovery,
    FetchesUnderWay,
    FolderArchives,
    Folders,
    FolderTrees,
    LinkGuard,
    Links,
    Marketplace,
    Packs,
    Publications,
    Registry,
    ServedCommits,
    SlowPacks,
    UploadPack,
    extend(Aggregates, linkAggregate, publicationAggregate),
    extend(
      TeamDependants,
      dependant('link', linkAggregate, ({ team }, id) => team === id),
    ),
    extend(
      ProfileDependants,
      dependant('link', linkAggregate, ({ profile }, id) => profile === id),
    ),
  ],
})
export class DeliveryModule {}
