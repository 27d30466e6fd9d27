import { Module } from '@nestjs/common';
import { SkillsModule } from '#libs/skills';
import { FoldersController } from './folders.controller.js';
import { Folders } from './folders.js';

@Module({ imports: [SkillsModule], controllers: [FoldersController], providers: [Folders] })
export class FoldersModule {}
