import { Module } from '@nestjs/common';
import { LibraryEditor } from './library-editor';
import { LibraryController } from './library.controller';

@Module({ controllers: [LibraryController], providers: [LibraryEditor] })
export class LibraryModule {}
