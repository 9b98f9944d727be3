import { Module } from '@nestjs/common';
import { IntakeModule } from '../intake/intake.module';
import { LibraryEditor } from './editor';
import { LibraryController } from './library.controller';

@Module({ imports: [IntakeModule], controllers: [LibraryController], providers: [LibraryEditor] })
export class LibraryModule {}
