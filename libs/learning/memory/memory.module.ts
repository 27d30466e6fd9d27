import { extend, Feature } from '#libs/infra/platform';
import { Meters } from '#libs/tenancy/limits';
import { DocumentCopiers } from './document-copiers.js';
import { MemoryController } from './http/memory.controller.js';
import { RunSharingController } from './http/run-sharing.controller.js';
import { MemoryMaintenance } from './jobs/memory-maintenance.js';
import { LearnedMemory } from './learned-memory.js';
import { MemoryDocuments } from './memory-documents.js';
import { MemoryErasure } from './memory-erasure.js';
import { MemorySearch } from './memory-search.js';
import { MemoryStore } from './memory-store.js';
import { MemoryTopicTool } from './memory-topic.tool.js';
import { SearchMemoryTool } from './search-memory.tool.js';
import { NOTE_METER } from './note-meter.js';
import { RunSharing } from './run-sharing.js';
import { SessionRuns } from './session-runs.js';
import { Topics } from './topics.js';

@Feature({
  controllers: [MemoryController, RunSharingController],
  providers: [
    DocumentCopiers,
    LearnedMemory,
    MemoryDocuments,
    MemoryErasure,
    MemoryMaintenance,
    MemorySearch,
    MemoryStore,
    RunSharing,
    SearchMemoryTool,
    MemoryTopicTool,
    SessionRuns,
    Topics,
    extend(Meters, NOTE_METER),
  ],
})
export class MemoryModule {}
